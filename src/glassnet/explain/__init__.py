"""What is inside a model. Only `figures` and `report` import Matplotlib; the rest is numbers.

Inputs here are encoded ones, as `model.encoder.encode` gives them. `x` is one example, and
`inputs` is a batch. A layer is named by its position in `network.layers`.
"""
