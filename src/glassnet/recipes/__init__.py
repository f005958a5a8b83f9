"""Ready-made datasets and recipes, and the defaults for what users bring."""
