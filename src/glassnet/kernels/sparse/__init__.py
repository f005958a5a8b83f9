"""A first layer that visits only the inputs that are not zero."""
