"""Running text, and lists of short items, learned a letter at a time."""
