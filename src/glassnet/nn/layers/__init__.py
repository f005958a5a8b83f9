"""The layers that glassnet comes with. Each has its derivative beside its forward pass."""
