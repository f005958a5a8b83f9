"""Reading cells as numbers, dates or labels."""
