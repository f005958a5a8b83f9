"""`glassnet piet`."""
