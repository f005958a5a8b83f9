"""The mathematics, in plain NumPy. docs/guide/backpropagation.md derives it in this notation.

Read in this order: activations, layers/dense, losses, network, optimizers, learner.
"""

from typing import get_args

from glassnet.nn.arrays import ANY_WIDTH, Array, Shape
from glassnet.nn.examples import Examples
from glassnet.nn.layer import Layer
from glassnet.nn.layers.attention import Attention
from glassnet.nn.layers.convolution import AvgPool, Conv, Flatten, MaxPool
from glassnet.nn.layers.dense import Dense
from glassnet.nn.layers.depthwise import Depthwise
from glassnet.nn.layers.dropout import Dropout
from glassnet.nn.layers.embedding import Embedding
from glassnet.nn.layers.normalisation import RMSNorm
from glassnet.nn.layers.shortcut import Add
from glassnet.nn.network import Network
from glassnet.nn.own import SavedLayer
from glassnet.nn.ragged import Ragged

_BuiltIn = (
    Dense | Conv | MaxPool | AvgPool | Flatten | Dropout | Add | Embedding | RMSNorm | Attention
)
BUILT_IN_LAYERS = get_args(_BuiltIn)
AnyLayer = _BuiltIn | SavedLayer  # those that a model file can name

__all__ = [
    "ANY_WIDTH",
    "BUILT_IN_LAYERS",
    "Add",
    "AnyLayer",
    "Array",
    "Attention",
    "AvgPool",
    "Conv",
    "Dense",
    "Depthwise",
    "Dropout",
    "Embedding",
    "Examples",
    "Flatten",
    "Layer",
    "MaxPool",
    "Network",
    "RMSNorm",
    "Ragged",
    "Shape",
]
