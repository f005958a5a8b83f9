"""From a phrase's picture to its text, and how sure that is."""
