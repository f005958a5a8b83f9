"""What a name or a path means, and the defaults that suit it."""
