"""The mathematics, in plain NumPy. docs/guide/backpropagation.md derives it in this notation.

Read in this order: activations, layers/dense, losses, network, optimizers, learner.
"""

from typing import get_args

from glassnet.nn.arrays import ANY_WIDTH as ANY_WIDTH
from glassnet.nn.arrays import Array as Array
from glassnet.nn.arrays import Shape as Shape
from glassnet.nn.examples import Examples as Examples
from glassnet.nn.layer import Layer as Layer
from glassnet.nn.layers.attention import Attention as Attention
from glassnet.nn.layers.convolution import AvgPool as AvgPool
from glassnet.nn.layers.convolution import Conv as Conv
from glassnet.nn.layers.convolution import Flatten as Flatten
from glassnet.nn.layers.convolution import MaxPool as MaxPool
from glassnet.nn.layers.dense import Dense as Dense
from glassnet.nn.layers.depthwise import Depthwise as Depthwise
from glassnet.nn.layers.dropout import Dropout as Dropout
from glassnet.nn.layers.embedding import Embedding as Embedding
from glassnet.nn.layers.normalisation import RMSNorm as RMSNorm
from glassnet.nn.layers.shortcut import Add as Add
from glassnet.nn.network import Network as Network
from glassnet.nn.own import SavedLayer
from glassnet.nn.ragged import Ragged as Ragged

_BuiltIn = (
    Dense | Conv | MaxPool | AvgPool | Flatten | Dropout | Add | Embedding | RMSNorm | Attention
)
BUILT_IN_LAYERS = get_args(_BuiltIn)
AnyLayer = _BuiltIn | SavedLayer  # those that a model file can name
