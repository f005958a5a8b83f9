"""What recordings and sounds share."""
