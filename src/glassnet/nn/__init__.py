"""The mathematics, in plain NumPy. docs/guide/backpropagation.md derives it in this notation.

Read in this order: activations, dense, losses, network, optimizers, learner. The rest can wait.
"""

from glassnet.nn.arrays import ANY_WIDTH, Array, Shape
from glassnet.nn.convolution import AvgPool, Conv, Flatten, MaxPool
from glassnet.nn.dense import Dense
from glassnet.nn.dropout import Dropout
from glassnet.nn.examples import Examples
from glassnet.nn.layer import Layer
from glassnet.nn.network import Network
from glassnet.nn.own import SavedLayer
from glassnet.nn.ragged import Ragged
from glassnet.nn.shortcut import Add

BUILT_IN_LAYERS = (Dense, Conv, MaxPool, AvgPool, Flatten, Dropout, Add)
# Those that a model file can name.
AnyLayer = Dense | Conv | MaxPool | AvgPool | Flatten | Dropout | Add | SavedLayer

__all__ = [
    "ANY_WIDTH",
    "BUILT_IN_LAYERS",
    "Add",
    "AnyLayer",
    "Array",
    "AvgPool",
    "Conv",
    "Dense",
    "Dropout",
    "Examples",
    "Flatten",
    "Layer",
    "MaxPool",
    "Network",
    "Ragged",
    "Shape",
]
