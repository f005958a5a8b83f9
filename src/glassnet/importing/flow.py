"""Following the input through a graph of small operations, and gathering them into layers.

Other tools spell one layer as many operations. So a value in their graph is held here as the
layers so far, and what has happened since: a rearranging, a scaling, and then a curve.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.importing.stages import Stage, Stages, after_scaling
from glassnet.nn import Array, Conv, Dense, Flatten, MaxPool, Shape
from glassnet.nn.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS

# A curve is known by its values at these sums.
GRID = np.r_[-np.geomspace(1e4, 0.01, 90), 0, np.geomspace(0.01, 1e4, 90)]


@dataclass(frozen=True, eq=False)
class Sums:
    """The output of `stages`, of `shape`, times `scale` plus `shift`: each flat, in that order."""

    stages: Stages
    shape: Shape
    scale: Array
    shift: Array
    entry: tuple[Array, Array] | None = None  # the scale and shift before the first stage

    @classmethod
    def of(cls, stages: Stages, shape: Shape, entry: tuple[Array, Array] | None) -> Self:
        size = math.prod(shape)
        return cls(stages, shape, np.ones(size), np.zeros(size), entry)

    @property
    def is_scaled(self) -> bool:
        return bool((self.scale != 1).any() or self.shift.any())

    def scaled(self, scale: Any, shift: Any) -> Self:
        return replace(self, scale=self.scale * scale, shift=self.shift * scale + shift)

    def then(self, stage: Stage) -> Self:
        """With one more layer, which takes in the scaling."""
        is_dense, sums = isinstance(stage.layer, Dense), self.folded()
        flatten = (Stage(Flatten()),) * (is_dense and len(self.shape) > 1 and bool(self.stages))
        shape = stage.layer.output_shape((len(self.scale),) if is_dense else self.shape)
        if not self.stages:
            return self.of((stage,), shape, (self.scale, self.shift))
        scaling = (sums.scale, sums.shift) if is_dense else sums.by_channel()
        if scaling is None:
            raise GlassnetError("it follows a scaling that differs from pixel to pixel")
        return self.of((*sums.stages, *flatten, *after_scaling(stage, *scaling)), shape, self.entry)

    def activated(self, name: str) -> Self:
        sums = self.folded()
        place = sums.last_linear()
        is_pooled = place != len(sums.stages) - 1
        if place is None or sums.is_scaled or (is_pooled and not ACTIVATIONS[name].never_falls):
            sums = sums.then(self.identity())
            place = len(sums.stages) - 1
        stages = [*sums.stages]
        stages[place] = stages[place].with_activation(name)
        return replace(sums, stages=tuple(stages))

    def folded(self) -> Self:
        """With the scaling taken into the layer before it, where that can be done."""
        place, scaling = self.last_linear(), self.by_channel()
        if place is None or scaling is None or not self.is_scaled:
            return self
        (scale, shift), stages = scaling, [*self.stages]
        if place < len(stages) - 1 and not (scale > 0).all():  # pooling would pick other values
            return self
        layer, weights, biases = stages[place]
        stages[place] = Stage(layer, weights * scale, biases * scale + shift)
        return self.of(tuple(stages), self.shape, self.entry)

    def last_linear(self) -> int | None:
        """The last layer with neurons, if it has no activation yet."""
        places = [i for i, stage in enumerate(self.stages) if stage.weights.size]
        return (
            places[-1] if places and self.stages[places[-1]].layer.activation == "linear" else None
        )

    def by_channel(self) -> tuple[Array, Array] | None:
        scale, shift = (part.reshape(-1, self.shape[-1]) for part in (self.scale, self.shift))
        is_even = not (np.ptp(scale, axis=0) > 0).any() and not (np.ptp(shift, axis=0) > 0).any()
        return (scale[0], shift[0]) if is_even else None

    def identity(self) -> Stage:
        size = self.shape[-1]
        if size > 4096:
            raise GlassnetError("it does not follow a layer of neurons")
        if len(self.shape) == 1:
            return Stage(Dense(size, "linear"), np.eye(size), np.zeros(size))
        return Stage(Conv(size, 1, "linear"), np.eye(size)[None, None], np.zeros(size))


@dataclass(frozen=True, eq=False)
class Flow:
    """A value of the graph, for a batch of one: curve(sums[places])."""

    sums: Sums
    places: Array
    curve: Array = field(default_factory=lambda: GRID)
    operators: tuple[str, ...] = ()  # that made the curve

    def rearranged(self, change: Callable[[Array], Array]) -> "Flow":
        return replace(self, places=change(self.places))

    def bent(self, operator: str, curve: Array) -> "Flow":
        return replace(self, curve=curve, operators=(*self.operators, operator))

    def scaled(self, scale: Any, shift: Any) -> "Flow":
        flow, flat = self.settled(), []
        for part in (scale, shift):
            if (
                np.broadcast_shapes(np.shape(part), flow.places.shape)[-flow.places.ndim :]
                != (flow.places.shape)
                or np.size(part) > flow.places.size
            ):
                raise GlassnetError(
                    f"its constant of shape {np.shape(part)} does not fit its input"
                )
            flat.append(np.empty(flow.places.size))
            flat[-1][flow.places.ravel()] = (part + np.zeros(flow.places.shape)).ravel()
        return Flow(flow.sums.scaled(*flat), flow.places)

    def settled(self) -> "Flow":
        """With the curve recognised as one of glassnet's activations."""
        if self.curve is GRID:
            return self
        for name in ("linear", *HIDDEN_ACTIVATIONS):
            if fit := self.fit(ACTIVATIONS[name].function(GRID)):
                sums = self.sums if name == "linear" else self.sums.activated(name)
                return Flow(sums.scaled(*fit), self.places)
        names = ", ".join(dict.fromkeys(self.operators))
        raise UnknownCurveError(
            f"The activation made by {names} is none of glassnet's:"
            f" {', '.join(HIDDEN_ACTIVATIONS)}. Its leaky-relu has the slope 0.01."
        )

    def fit(self, shape: Array) -> tuple[float, float] | None:
        """The scale and shift that turn `shape` into the curve, if any do."""
        zero = len(GRID) // 2
        scale = (self.curve[-1] - self.curve[zero]) / (shape[-1] - shape[zero])
        shift = self.curve[zero] - scale * shape[zero]
        errors = np.abs(scale * shape + shift - self.curve)
        is_close = errors <= 1e-6 * abs(scale) * (1 + np.abs(shape))
        return (float(scale), float(shift)) if is_close.all() else None

    def dense(self, weights: Array) -> "Flow":
        flow = self.settled()
        if weights.ndim != 2 or not flow.places.size == flow.places.shape[-1] == len(weights):
            raise GlassnetError(
                f"the layers do not fit together: weights of shape {weights.shape} get an input of"
                f" shape {flow.places.shape}"
            )
        size = weights.shape[1]
        stage = Stage(Dense(size, "linear"), weights[flow.places.argsort(None)], np.zeros(size))
        return Flow(flow.sums.then(stage), np.arange(size).reshape(*flow.places.shape[:-1], size))

    def over_picture(self, stage: Stage) -> "Flow":
        """A convolution or a pooling, of a picture whose channels come first."""
        flow = self.settled()
        shape = flow.sums.shape
        if len(shape) != 3 or not np.array_equal(flow.places, channels_first(shape)):
            raise GlassnetError("its input is not laid out as the picture before it was")
        if not isinstance(stage.layer, MaxPool) and stage.weights.shape[2] != shape[2]:
            raise GlassnetError(
                f"the layers do not fit together: it takes {stage.weights.shape[2]} channels, and"
                f" gets {shape[2]}"
            )
        sums = flow.sums.then(stage)
        return Flow(sums, channels_first(sums.shape))

    def in_order(self) -> Sums:
        """As the output of a last, dense layer."""
        flow = self.settled()
        sums, size = flow.sums.folded(), flow.places.size
        is_dense = bool(sums.stages) and isinstance(sums.stages[-1].layer, Dense)
        if is_dense and not sums.is_scaled and (flow.places.ravel() == np.arange(size)).all():
            return sums
        if size > 4096 or not sums.stages:
            raise GlassnetError("it does not end in a dense layer")
        return flow.rearranged(np.ravel).dense(np.eye(size)).sums


class UnknownCurveError(GlassnetError):
    """It is noticed only at the next layer, which is not to blame."""


def channels_first(shape: Shape) -> Array:
    return np.arange(math.prod(shape)).reshape(1, *shape).transpose(0, 3, 1, 2)
