"""Lines of handwriting as input."""
