"""Every ready-made recipe. `defaults` says which suits which data."""
