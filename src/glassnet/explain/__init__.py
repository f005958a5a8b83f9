"""What is inside a model. `figures` and `report` draw it; the other modules are NumPy only.

Inputs here are encoded ones, as `model.encoder.encode` gives them. `x` is one example, and
`inputs` is a batch. A layer is named by its position in `network.layers`.
"""
