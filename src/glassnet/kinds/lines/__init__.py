"""Pictures of one line of handwriting, of any width."""
