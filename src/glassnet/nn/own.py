"""A user's own activations, losses and layers.

An own activation or loss is a name that carries its code. No back end has that name in its
table, so each refuses it by name, and training falls back on NumPy.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn import activations, losses
from glassnet.nn.arrays import ANY_WIDTH, Array, Shape
from glassnet.nn.layer import Gradient, Layer


class Activation(str):
    """`function(z)` acts on each sum by itself. Its `slope` takes z, or z and a = function(z).

    `gain` sizes the first weights: 2 suits a function that loses half of the signal, as ReLU does.
    """

    function: Callable[..., Any]
    slope: Callable[..., Any]
    gain: float

    def __new__(
        cls, name: str, function: Callable[..., Any], slope: Callable[..., Any], gain: float = 1
    ) -> Self:
        _check_definition("Activation(name, function, slope)", name, function, slope)
        self = super().__new__(cls, f"own-{name}" if name in activations.ACTIVATIONS else name)
        self.function, self.slope, self.gain = function, slope, gain
        self._takes_a = _required_arguments(slope) > 1
        return self

    _takes_a: bool

    @property
    def definition(self) -> activations.Activation:
        return activations.Activation(self, self._a, self._slope, self.gain, never_falls=False)

    def _a(self, z: Array) -> Array:
        return _shaped_like(z, f"The activation {self}", self.function, z)

    def _slope(self, z: Array, a: Array) -> Array:
        return _shaped_like(z, f"The slope of {self}", self.slope, *(z, a)[: 1 + self._takes_a])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.function, self.slope, self.gain)


class Loss(str):
    """`cost(a, y)` of the outputs a, where y is wanted, and its `slope(a, y)`: d(cost)/da.

    Both get arrays of (examples, outputs). The cost is one number for each example, or one for
    each output, and those are added up.
    """

    cost: Callable[..., Any]
    slope: Callable[..., Any]

    def __new__(cls, name: str, cost: Callable[..., Any], slope: Callable[..., Any]) -> Self:
        _check_definition("Loss(name, cost, slope)", name, cost, slope)
        self = super().__new__(cls, f"own-{name}" if name in losses.LOSSES else name)
        self.cost, self.slope = cost, slope
        return self

    @property
    def definition(self) -> losses.Loss:
        return losses.Loss(self._cost_and_delta, tuple(activations.ACTIVATIONS))

    def costs(self, a: Array, y: Array) -> Array:
        costs = _call(f"The loss {self}", self.cost, a, y)
        if costs.shape not in (a.shape, a.shape[:1]):
            raise GlassnetError(
                f"The loss {self} gives the shape {costs.shape} for outputs of {a.shape}. Give a"
                " cost for each example, or for each output: glassnet takes the batch's mean."
            )
        return costs if costs.ndim == 1 else costs.sum(axis=1)

    def slopes(self, a: Array, y: Array) -> Array:
        return _shaped_like(a, f"The slope of {self}", self.slope, a, y)

    def _cost_and_delta(self, z: Array, y: Array, f: activations.Activation) -> tuple[Array, Array]:
        a = f.function(z)
        slopes = self.slopes(a, y)
        if f.name == "softmax":  # each sum moves every output
            return self.costs(a, y), a * (slopes - (slopes * a).sum(axis=1, keepdims=True))
        return self.costs(a, y), slopes * f.slope(z, a)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.cost, self.slope)


@dataclass(frozen=True)
class SavedLayer(Layer):
    """What a model file keeps of a layer with a user's code in it: names and settings."""

    name: str  # of its class
    settings: dict[str, Any] | None  # that make it again, if they are plain numbers and texts
    own_activation: str | None = None
    kind: Literal["own"] = field(default="own", repr=False)

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        raise GlassnetError(f"The code of the layer {self.name} is not loaded.")

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        raise GlassnetError(f"The code of the layer {self.name} is not loaded.")


def try_out(layer: Layer, input_shape: Shape) -> None:
    """Run a layer once each way, and say by name what it does that a layer must not."""
    name, rng = f"The layer {type(layer).__name__}", np.random.default_rng(0)
    size = layer.weight_shape(input_shape)
    shapes = [(3, *shape) for shape in (input_shape, layer.output_shape(input_shape))]
    if any(ANY_WIDTH in shape for shape in shapes):
        return
    x, delta, w, b = (rng.random(shape, np.float32) for shape in (*shapes, size, size[-1:]))
    given = {"x": x, "w": w, "b": b, "delta": delta}
    before = {key: array.copy() for key, array in given.items()}
    try:
        method, z = "forward(x, w, b)", None
        z = layer.forward(x, w, b)
        method = "backward(x, w, delta)"
        gradient = layer.backward(x, w, delta)
    except Exception as error:
        raise GlassnetError(f"{name} fails in {method}: {_described(error)}") from error
    if not isinstance(z, np.ndarray) or z.shape != delta.shape:
        raise GlassnetError(
            f"{name} turns a batch of shape {x.shape} into {np.shape(z)}, but its output_shape"
            f" method promises {delta.shape}."
        )
    if not isinstance(gradient, Gradient):
        raise GlassnetError(f"{name} must return glassnet.Gradient(x, w, b) from backward.")
    for key, found in gradient._asdict().items():
        if given[key].size and np.shape(found) != (wanted := given[key].shape):
            hint = " It is transposed." * (np.shape(found) == wanted[::-1])
            raise GlassnetError(
                f"{name} gives a gradient of shape {np.shape(found)} for {key}, which has the"
                f" shape {wanted}.{hint}"
            )
    for key, array in given.items():
        if not np.array_equal(array, before[key]):
            raise GlassnetError(f"{name} changes the array {key} that it is given. Use a copy.")


def _check_definition(form: str, name: object, *functions: object) -> None:
    if not (isinstance(name, str) and name and all(map(callable, functions))):
        raise GlassnetError(f"Give a name and two functions: {form}.")


def _required_arguments(function: Callable[..., Any]) -> int:
    if isinstance(function, np.ufunc):
        return function.nin
    parameters = inspect.signature(function).parameters.values()
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)


def _call(who: str, function: Callable[..., Any], *arrays: Array) -> Array:
    """On copies, since `z[z < 0] = 0` is a common way to write a ReLU."""
    try:
        result = function(*(array.copy() for array in arrays))
        if result is None:
            raise TypeError("it returns nothing")
        return np.asarray(result, arrays[0].dtype)
    except Exception as error:
        raise GlassnetError(
            f"{who} fails on an array of shape {arrays[0].shape}: {_described(error)}"
        ) from error


def _shaped_like(z: Array, who: str, function: Callable[..., Any], *arrays: Array) -> Array:
    result = _call(who, function, *arrays)
    if result.shape not in (z.shape, ()):
        raise GlassnetError(f"{who} must keep the shape {z.shape}, but gives {result.shape}.")
    return result if result.ndim else np.full_like(z, result)


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).rstrip('.')}."
