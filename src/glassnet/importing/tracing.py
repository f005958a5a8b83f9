"""Tracing the input through a graph of small operations, and gathering them into layers.

Other tools spell one layer as many operations. So a tensor of their graph is held here as the
layers so far, and what has happened since: a scaling, a rearranging, and then a curve.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.importing.layers import MAX_IDENTITY, ImportedLayer, Layers, after_scaling, identity
from glassnet.nn import Add, Array, AvgPool, Conv, Dense, MaxPool, Shape
from glassnet.nn.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS
from glassnet.nn.limits import MAX_LAYERS

_MOST_VALUES = 10_000_000
# A curve, which is any function of one number, is known by its values at these points.
POINTS = np.r_[-np.geomspace(1e4, 0.01, 90), 0, np.geomspace(0.01, 1e4, 90)]


@dataclass(frozen=True, eq=False)
class PartialNetwork:
    """The output of `layers`, of `shape`, times `scale` plus `shift`: each flat, in that order."""

    layers: Layers
    shape: Shape
    scale: Any = 1.0
    shift: Any = 0.0
    input_scaling: tuple[Array, Array] | None = None  # known once a layer or a shortcut starts
    fixed: int = 0  # the layers before the latest shortcut's start, which must stay as they are

    @property
    def is_scaled(self) -> bool:
        return bool(np.any(self.scale != 1) or np.any(self.shift))

    def scaled(self, scale: Any, shift: Any) -> Self:
        return replace(self, scale=self.scale * scale, shift=self.shift * scale + shift)

    def then(self, layer: ImportedLayer) -> Self:
        """With one more layer, which takes in the scaling."""
        is_dense, before = isinstance(layer.layer, Dense), self._started().folded()
        shape = layer.layer.output_shape((math.prod(self.shape),) if is_dense else self.shape)
        if len(before.layers) >= MAX_LAYERS or math.prod(shape) > _MOST_VALUES:
            raise GlassnetError(
                f"it is past the limit of {MAX_LAYERS:,} layers, or {_MOST_VALUES:,} outputs each"
            )
        scaling = before._flat_scaling() if is_dense else before._by_channel()
        if scaling is None:
            raise GlassnetError("it follows a scaling that differs from pixel to pixel")
        return before.with_layers((*before.layers, *after_scaling((layer,), *scaling)), shape)

    def with_layers(self, layers: Layers, shape: Shape) -> Self:
        return replace(self, layers=layers, shape=shape, scale=1.0, shift=0.0)

    def activated(self, name: str) -> Self:
        network, pools = self.folded(), (MaxPool,) * ACTIVATIONS[name].never_falls
        i = network.last_linear((Dense, Conv, Add), pools)
        if i is None or network.is_scaled:
            network = network.then(identity(self.shape[-1], len(self.shape) == 1))
            i = len(network.layers) - 1
        return network._replacing(i, network.layers[i].with_activation(name))

    def folded(self) -> Self:
        """With the scaling taken into the layer before it, where that can be done."""
        if not self.is_scaled or (scaling := self._by_channel()) is None:
            return self
        scale, shift = scaling
        pools = (AvgPool, MaxPool) if (scale > 0).all() else (AvgPool,)  # else another would win
        if (i := self.last_linear((Dense, Conv), pools)) is None:
            return self
        layer, weights, biases = self.layers[i]
        return self._replacing(i, ImportedLayer(layer, weights * scale, biases * scale + shift))

    def last_linear(self, kinds: tuple[type, ...], skipped: tuple[type, ...] = ()) -> int | None:
        """The last layer but for `skipped` ones, if it is of these kinds and has no activation."""
        for i in reversed(range(self.fixed, len(self.layers))):
            if not isinstance(layer := self.layers[i].layer, skipped):
                return i if layer.activation == "linear" and isinstance(layer, kinds) else None
        return None

    def forked(self) -> Self:
        """As the start of a shortcut, which takes the layers' own output."""
        network = self._started().folded()
        if network.is_scaled:
            network = network.then(identity(self.shape[-1], len(self.shape) == 1))
        return replace(network, fixed=len(network.layers))

    def continues(self, other: Self) -> bool:
        """Whether it is the other with more layers."""
        are_same = all(a is b for a, b in zip(self.layers, other.layers, strict=False))
        is_longer = len(self.layers) > len(other.layers)
        return are_same and is_longer and self.input_scaling is other.input_scaling

    def _started(self) -> Self:
        if self.input_scaling is not None:
            return self
        return replace(self.with_layers((), self.shape), input_scaling=self._flat_scaling())

    def _replacing(self, i: int, layer: ImportedLayer) -> Self:
        return self.with_layers((*self.layers[:i], layer, *self.layers[i + 1 :]), self.shape)

    def _flat_scaling(self) -> tuple[Array, Array]:
        zeros = np.zeros(math.prod(self.shape))
        return self.scale + zeros, self.shift + zeros

    def _by_channel(self) -> tuple[Array, Array] | None:
        scale, shift = (part.reshape(-1, self.shape[-1]) for part in self._flat_scaling())
        is_even = not (np.ptp(scale, axis=0) > 0).any() and not (np.ptp(shift, axis=0) > 0).any()
        return (scale[0], shift[0]) if is_even else None


@dataclass(frozen=True, eq=False)
class Traced:
    """A tensor of the graph, for a batch of one: curve(the network's flat output[indices])."""

    network: PartialNetwork
    indices: Array
    curve: Array = field(default_factory=lambda: POINTS)
    operators: tuple[str, ...] = ()  # that made the curve

    def rearranged(self, change: Callable[[Array], Array]) -> "Traced":
        return replace(self, indices=change(self.indices))

    def with_curve(self, operator: str, curve: Array) -> "Traced":
        return replace(self, curve=curve, operators=(*self.operators, operator))

    def scaled(self, scale: Any, shift: Any) -> "Traced":
        x, flat = self.resolved(), []
        for part in (scale, shift):
            spread = part + np.zeros(x.indices.shape)
            if spread.size != x.indices.size:
                shape = np.shape(part)
                raise GlassnetError(f"its constant of shape {shape} does not fit its input")
            flat.append(spread.ravel()[x.indices.argsort(None)])
        return Traced(x.network.scaled(*flat), x.indices)

    def resolved(self) -> "Traced":
        """With the curve recognised as one of glassnet's activations, and put into the layers."""
        if self.curve is POINTS:
            return self
        for name in ("linear", *HIDDEN_ACTIVATIONS):
            if fit := self.fit(ACTIVATIONS[name].function(POINTS)):
                network = self.network if name == "linear" else self.network.activated(name)
                return Traced(network.scaled(*fit), self.indices)
        names = ", ".join(dict.fromkeys(self.operators))
        raise UnknownCurveError(
            f"The activation made by {names} is none of glassnet's:"
            f" {', '.join(HIDDEN_ACTIVATIONS)}. Its leaky-relu has the slope 0.01."
        )

    def fit(self, shape: Array) -> tuple[float, float] | None:
        """The scale and shift that turn `shape` into the curve, if any do."""
        zero = len(POINTS) // 2
        scale = (self.curve[-1] - self.curve[zero]) / (shape[-1] - shape[zero])
        shift = self.curve[zero] - scale * shape[zero]
        errors = np.abs(scale * shape + shift - self.curve)
        is_close = errors <= 1e-6 * abs(scale) * (1 + np.abs(shape))
        return (float(scale), float(shift)) if is_close.all() else None

    def dense(self, weights: Array) -> "Traced":
        x = self.resolved()
        if weights.ndim != 2 or not x.indices.size == x.indices.shape[-1] == len(weights):
            raise GlassnetError(
                f"the layers do not fit together: weights of shape {weights.shape} get an input of"
                f" shape {x.indices.shape}"
            )
        size = weights.shape[1]
        layer = ImportedLayer(
            Dense(size, "linear"), weights[x.indices.argsort(None)], np.zeros(size)
        )
        return Traced(x.network.then(layer), np.arange(size).reshape(*x.indices.shape[:-1], size))

    def over_picture(self, layer: ImportedLayer) -> "Traced":
        """A convolution or a pooling, of a picture whose channels come first."""
        x = self.resolved()
        shape = x.network.shape
        if len(shape) != 3 or not np.array_equal(x.indices, channels_first(shape)):
            raise GlassnetError("its input is not laid out as the picture before it was")
        if layer.weights.size and layer.weights.shape[2] != shape[2]:
            raise GlassnetError(
                f"the layers do not fit together: it takes {layer.weights.shape[2]} channels, and"
                f" gets {shape[2]}"
            )
        network = x.network.then(layer)
        return Traced(network, channels_first(network.shape))

    def forked(self) -> "Traced":
        return Traced(self.resolved().network.forked(), self.indices)

    def plus(self, shortcut: "Traced") -> "Traced":
        """The sum of a branch and the tensor that it started from."""
        x, start = self.resolved(), shortcut.resolved().network
        if start.is_scaled or not x.network.continues(start):
            raise GlassnetError(
                "both of its branches change their input, and glassnet's shortcuts carry theirs"
                " unchanged. Change the size or the channels between the blocks, not inside one"
            )
        order = shortcut.indices.argsort(None)
        is_row = len(x.network.shape) == 1 and len(order) <= MAX_IDENTITY
        if is_row and not np.array_equal(x.indices, shortcut.indices):  # a flattened picture
            x = replace(x.dense(np.eye(len(order))[:, order]), indices=shortcut.indices)
        if not np.array_equal(x.indices, shortcut.indices):
            raise GlassnetError("its two inputs differ in shape or in order")
        network = x.network.forked()
        add = ImportedLayer(Add(len(network.layers) - len(start.layers)))
        return Traced(network.then(add), x.indices)

    def in_order(self) -> PartialNetwork:
        """As the output of a last, dense layer."""
        x = self.resolved()
        network, size = x.network.folded(), x.indices.size
        is_dense = bool(network.layers) and isinstance(network.layers[-1].layer, Dense)
        if is_dense and not network.is_scaled and (x.indices.ravel() == np.arange(size)).all():
            return network
        if size > MAX_IDENTITY or not network.layers:
            raise GlassnetError("it does not end in a dense layer")
        return x.rearranged(np.ravel).dense(np.eye(size)).network


class UnknownCurveError(GlassnetError):
    """It is noticed only at the next layer, which is not to blame."""


def channels_first(shape: Shape) -> Array:
    return np.arange(math.prod(shape)).reshape(1, *shape).transpose(0, 3, 1, 2)
