"""What a network is to answer, and the decoders that put its outputs in the user's terms."""
