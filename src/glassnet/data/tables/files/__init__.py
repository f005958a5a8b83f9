"""From a file or a frame to a table of cells as they were written, and back."""
