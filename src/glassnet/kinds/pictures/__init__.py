"""Pictures of one size, learned from their pixels."""
