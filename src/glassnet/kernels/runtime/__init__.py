"""What kernels are written with, and what loads and runs them."""
