"""What each column is for: an input, the target, or something to leave out."""
