"""What a split must respect to give an honest score: duplicates, time order and groups."""
