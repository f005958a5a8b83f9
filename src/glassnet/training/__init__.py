"""The training loop, its schedules, and evaluation. Nothing here prints."""
