"""Models from weights that were learned elsewhere. Nothing is ever unpickled."""
