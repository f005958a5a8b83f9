"""The lab as static files, which run in a browser with no install."""
