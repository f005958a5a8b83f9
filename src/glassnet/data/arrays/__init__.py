"""Plain arrays and .npz files, and the encoder for a row of named numbers."""
