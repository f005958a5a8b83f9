"""`glassnet microbit`."""
