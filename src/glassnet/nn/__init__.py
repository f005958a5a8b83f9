"""The mathematics, in plain NumPy. docs/backpropagation.md derives it in the same notation.

Read in this order: activations, dense, losses, network, optimizers, learner.
"""

from glassnet.nn.arrays import ANY_WIDTH, Array, Ragged, Shape
from glassnet.nn.convolution import Conv, Flatten, MaxPool
from glassnet.nn.dense import Dense
from glassnet.nn.dropout import Dropout
from glassnet.nn.examples import Examples
from glassnet.nn.network import AnyLayer, Network

__all__ = [
    "ANY_WIDTH",
    "AnyLayer",
    "Array",
    "Conv",
    "Dense",
    "Dropout",
    "Examples",
    "Flatten",
    "MaxPool",
    "Network",
    "Ragged",
    "Shape",
]
