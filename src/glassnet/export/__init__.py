"""Models for other programs: an ONNX graph or a C header, in floats or in 8-bit integers."""
