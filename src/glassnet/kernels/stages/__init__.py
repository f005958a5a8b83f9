"""From a layer to its kernel calls, with the buffers and tables that those need."""
