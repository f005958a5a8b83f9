"""The lab: a local web server, and the pages that it shows."""
