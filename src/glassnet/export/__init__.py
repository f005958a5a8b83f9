"""Models for other programs: ONNX, C, JSON, JavaScript, Python, MakeCode and Scratch."""
