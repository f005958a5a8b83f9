"""Photos, seen through a pretrained base."""
