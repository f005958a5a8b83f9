"""Pictures of Piet programs, of any size."""
