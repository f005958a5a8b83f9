"""What each ONNX operator does to a traced tensor. Each takes a node's inputs and attributes."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.importing.layers import ImportedLayer, as_two_classes
from glassnet.importing.tracing import POINTS, Traced
from glassnet.nn import Array, AvgPool, Conv, Dense, MaxPool
from glassnet.nn.activations import gelu, sigmoid

_FLOAT_TYPES = (1, 11)  # ONNX's numbers for float32 and float64


class Answer(NamedTuple):
    """What is made of the network's outputs: the best class, or bits."""

    outputs: Traced
    task: str = "classification"
    names: list[Any] | None = None


def _erf(z: Array) -> Array:
    return np.array([math.erf(value) for value in z])


def exact_gelu(z: Array) -> Array:
    a: Array = z * (1 + _erf(z / math.sqrt(2))) / 2
    return a


def _clip(z: Array, low: Any = None, high: Any = None, min: Any = None, max: Any = None) -> Array:
    low, high = min if low is None else low, max if high is None else high
    return np.clip(z, -np.inf if low is None else low, np.inf if high is None else high)


_CURVES: dict[str, Callable[..., Array]] = {
    "Relu": lambda z: np.maximum(z, 0),
    "Sigmoid": sigmoid,
    "Tanh": np.tanh,
    "LeakyRelu": lambda z, alpha=0.01: np.where(z > 0, z, alpha * z),
    "Gelu": lambda z, approximate="none": gelu(z) if approximate == "tanh" else exact_gelu(z),
    "Clip": _clip,
}
# These are only ever steps on the way to an activation.
_STEPS: dict[str, Callable[..., Array]] = {
    "Neg": np.negative,
    "Exp": np.exp,
    "Reciprocal": np.reciprocal,
    "Erf": _erf,
    "Softplus": lambda z: np.logaddexp(0, z),
}
_PAIRS = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Div": np.divide}
_PAIRS |= {"Max": np.maximum, "Pow": np.power}


def _activate(name: str, x: Traced, *constants: Any, **attributes: Any) -> Traced:
    x = x.resolved() if x.fit(POINTS) else x
    return x.with_curve(name, _CURVES[name](x.curve, *constants, **attributes))


def _step(name: str, x: Traced) -> Traced:
    return x.with_curve(name, _STEPS[name](x.curve))


def _pair(name: str, left: Any, right: Any) -> Traced:
    x, other = (left, right) if isinstance(left, Traced) else (right, left)
    if isinstance(other, Traced):
        if name == "Add" and other.network is not x.network:
            shortcut, branch = sorted((x, other), key=lambda each: len(each.network.layers))
            return branch.plus(shortcut)
        if other.network is not x.network or not np.array_equal(other.indices, x.indices):
            raise GlassnetError("it joins two branches, which glassnet does only by adding them")
        longer = max(x, other, key=lambda each: len(each.operators))
        return longer.with_curve(name, _PAIRS[name](x.curve, other.curve))
    other = np.asarray(other, np.float64)
    if not np.isfinite(other).all():
        raise GlassnetError("its constant holds NaN or infinity")
    if other.size == 1:
        operands = (x.curve, other.item()) if x is left else (other.item(), x.curve)
        return x.with_curve(name, _PAIRS[name](*operands))
    if name in ("Add", "Sub"):
        signs = (1, 1) if name == "Add" else (1, -1) if x is left else (-1, 1)
        return x.scaled(signs[0], signs[1] * other)
    if name == "Mul" or (name == "Div" and x is left):
        return x.scaled(other if name == "Mul" else 1 / other, 0)
    raise GlassnetError("glassnet has no layer that does that")


def _matmul(left: Any, right: Any) -> Traced:
    if isinstance(left, Traced):
        if isinstance(right, Traced):
            raise GlassnetError("it multiplies two branches, where one should be weights")
        return left.dense(right[:, None] if right.ndim == 1 else right)
    product: Traced = right.rearranged(np.transpose).dense(left.T)
    return product.rearranged(np.transpose)


def _gemm(
    a: Any, b: Any, c: Any = None, alpha: float = 1, beta: float = 1, **transposed: int
) -> Traced:
    a, b = (
        (x.rearranged(np.transpose) if isinstance(x, Traced) else x.T) if transposed.get(key) else x
        for x, key in ((a, "transA"), (b, "transB"))
    )
    if isinstance(c, Traced):
        return _matmul(a, b).scaled(alpha, 0).plus(c.scaled(beta, 0))
    return _matmul(a, b).scaled(alpha, 0 if c is None else beta * c)


def _batch_norm(
    x: Traced, *constants: Array, epsilon: float = 1e-5, training_mode: int = 0, **unused: Any
) -> Traced:
    if training_mode:
        raise GlassnetError("it was exported in training mode. Call eval() first")
    shape = (-1, *[1] * (x.indices.ndim - 2))
    gain, bias, mean, variance = (np.float64(1) * part.reshape(shape) for part in constants)
    scale = gain / np.sqrt(variance + epsilon)
    return x.scaled(scale, bias - mean * scale)


def _padding(x: Traced, size: Any, settings: dict[str, Any]) -> Array:
    """Before and after, each down and across."""
    if x.indices.ndim != 4 or len(size) != 2:
        raise GlassnetError("glassnet has only the kind that goes over a picture")
    mode = settings.get("auto_pad", "NOTSET")
    if not mode.startswith("SAME"):
        return np.array(settings.get("pads", [0] * 4)).reshape(2, 2)
    lengths, strides = np.array(x.indices.shape[2:]), np.array(settings.get("strides", [1, 1]))
    spans = (np.array(size) - 1) * settings.get("dilations", 1) + 1
    total = np.maximum((-(-lengths // strides) - 1) * strides + spans - lengths, 0)
    halves = np.array([total // 2, total - total // 2])
    return halves if mode == "SAME_UPPER" else halves[::-1]


def _conv(x: Traced, w: Array, b: Array | None = None, **settings: Any) -> Traced:
    before, after = _padding(x, w.shape[2:], settings)
    if settings.get("group", 1) != 1:
        raise GlassnetError("glassnet has no grouped convolution")
    stride, dilation = (tuple(settings.get(name, (1, 1))) for name in ("strides", "dilations"))
    weights, most = w.transpose(2, 3, 1, 0), np.maximum(before, after)
    layer = Conv(len(w), weights.shape[:2], "linear", stride, "same", dilation)
    window = layer.window()
    is_same = np.array_equal((window.before, window.after), (before, after))
    if (before == after).all() or not is_same:
        if dilation != (1, 1) and (before != after).any():
            raise GlassnetError("glassnet cannot pad a dilated convolution unevenly")
        if (most > 2 * np.array(w.shape[2:])).any():
            raise GlassnetError("its uneven padding is past the limit of twice its kernel")
        # Uneven padding is even padding, under a kernel with zeros along one edge.
        weights = np.pad(weights, [*zip(most - before, most - after, strict=True), (0, 0), (0, 0)])
        layer = Conv(len(w), weights.shape[:2], "linear", stride, tuple(most.tolist()), dilation)
    if b is not None and b.shape != (len(w),):
        raise GlassnetError(f"it has {len(w)} filters but biases of shape {b.shape}")
    return x.over_picture(ImportedLayer(layer, weights, np.zeros(len(w)) if b is None else b))


def _pool(kind: type, x: Traced, kernel_shape: list[int], **settings: Any) -> Traced:
    is_padded, lengths = _padding(x, kernel_shape, settings).any(), np.array(x.indices.shape[2:])
    has_remainder = settings.get("ceil_mode") and (lengths % kernel_shape).any()
    strides = np.where(lengths == kernel_shape, lengths, settings.get("strides", 1)).tolist()
    steps = strides, settings.get("dilations", [1, 1])
    if is_padded or has_remainder or steps != (kernel_shape, [1, 1]):
        raise GlassnetError("glassnet pools only whole tiles, with no overlap and no padding")
    return x.over_picture(ImportedLayer(kind(tuple(kernel_shape))))


def _reduce(kind: type, x: Traced, axes: Any = (), keepdims: int = 1, **unused: int) -> Traced:
    """Pooling of all a picture's rows, all its columns or both, however its axes are arranged."""
    x, axes = x.resolved(), _axes(axes)
    if len(shape := x.network.shape) == 3 and axes:
        row, column, channel = np.unravel_index(x.indices, shape)
        for tile in (shape[:2], (shape[0], 1), (1, shape[1])):
            network = x.network.then(ImportedLayer(kind(tile)))
            tiles = np.ravel_multi_index(
                (row // tile[0], column // tile[1], channel), network.shape
            )
            indices = tiles.max(axes, keepdims=bool(keepdims))
            if indices.size == math.prod(network.shape) and not np.ptp(tiles, axes).any():
                return Traced(network, indices)
    raise GlassnetError("glassnet pools only over a picture's rows and columns")


def _softmax(x: Traced, axis: int = -1) -> Traced:
    if x.indices.shape[axis] != x.indices.size:
        raise GlassnetError("it must go over all of one example's outputs")
    name = "softmax"
    if np.allclose(x.curve, np.log(sigmoid(POINTS))):  # glassnet's sigmoids, divided by their total
        x, name = Traced(x.network, x.indices), "sigmoid"
    indices = np.arange(x.indices.size).reshape(x.indices.shape)
    return Traced(x.in_order().activated(name), indices)


def _concat(*parts: Any, axis: int) -> Traced:
    """scikit-learn's two classes: 1 - p, and p."""
    no, yes = parts[0], parts[-1]
    if len(parts) == 1:
        return yes  # type: ignore[no-any-return]
    if len(parts) == 2 and all(isinstance(p, Traced) and p.indices.size == 1 for p in parts):
        curves = [no.curve, yes.curve], [sigmoid(-POINTS), sigmoid(POINTS)]
        if no.network is yes.network and np.allclose(*curves):
            network = Traced(yes.network, yes.indices).in_order()
            if network.last_linear((Dense,)) is not None:
                layers = (*network.layers[:-1], as_two_classes(network.layers[-1]))
                return Traced(network.with_layers(layers, (2,)), np.array([[0, 1]]))
    raise GlassnetError("it joins branches, which glassnet does only by adding them")


def _reshape(x: Traced, shape: Array, allowzero: int = 0) -> Traced:
    lengths = [int(n or x.indices.shape[i]) for i, n in enumerate(shape)]
    if len(lengths) > 1 and lengths[0] > 1 and x.indices.shape[0] == 1:
        rest = math.prod(lengths[1:])
        lengths[0] = 1 if rest < 0 or rest == x.indices.size else lengths[0]  # a fixed batch size
    return x.rearranged(lambda indices: indices.reshape(lengths))


def _cast(x: Traced, to: int, **unused: Any) -> Traced:
    if to not in _FLOAT_TYPES:
        raise GlassnetError("it rounds the network's numbers")
    return x


def _above(x: Traced, threshold: Any = 0) -> Answer:
    if np.ravel(threshold).tolist() != [0.5]:
        raise GlassnetError("glassnet takes a bit to be 1 above 0.5, and has no other threshold")
    return Answer(x, "bits")


def _named(names: Any, answer: Any, axis: int = 0) -> Answer:
    if not isinstance(answer, Answer) or isinstance(names, Traced):
        raise GlassnetError("it picks out some values, and glassnet has no layer that does that")
    return answer._replace(names=names.ravel().tolist())


def _axes(given: Any) -> Any:
    return None if given is None else tuple(np.ravel(given).tolist())


# Each of these becomes a layer of its own.
LAYER_OPERATORS: dict[str, Callable[..., Traced]] = {
    "MatMul": _matmul,
    "Gemm": _gemm,
    "Conv": _conv,
    "MaxPool": partial(_pool, MaxPool),
    "AveragePool": partial(_pool, AvgPool),
    "GlobalMaxPool": partial(_reduce, MaxPool, axes=(2, 3)),
    "GlobalAveragePool": partial(_reduce, AvgPool, axes=(2, 3)),
    "ReduceMax": partial(_reduce, MaxPool),
    "ReduceMean": partial(_reduce, AvgPool),
}
OPERATORS: dict[str, Callable[..., Any]] = {
    **LAYER_OPERATORS,
    **{name: partial(_activate, name) for name in _CURVES},
    **{name: partial(_step, name) for name in _STEPS},
    **{name: partial(_pair, name) for name in _PAIRS},
    "BatchNormalization": _batch_norm,
    "Scaler": lambda x, offset=0, scale=1: x.scaled(np.array(scale), -np.multiply(offset, scale)),
    "Softmax": _softmax,
    "LogSoftmax": _softmax,  # glassnet gives the probabilities themselves
    "Identity": lambda x: x,
    "Dropout": lambda x, *constants, **unused: x,
    "Cast": _cast,
    "Concat": _concat,
    "Shape": lambda x, start=0, end=None: np.array(x.indices.shape[start:end], np.int64),
    "Reshape": _reshape,
    "Flatten": lambda x, axis=1: x.rearranged(lambda p: p.reshape(math.prod(p.shape[:axis]), -1)),
    "Transpose": lambda x, perm=None: x.rearranged(lambda p: p.transpose(perm)),
    "Squeeze": lambda x, axes=None: x.rearranged(lambda p: np.atleast_1d(p.squeeze(_axes(axes)))),
    "Unsqueeze": lambda x, axes: x.rearranged(lambda p: np.expand_dims(p, _axes(axes))),
    "ArgMax": lambda x, **unused: Answer(x),
    "Greater": _above,
    "Binarizer": _above,
    "ZipMap": lambda x, **names: Answer(x, names=next(iter(names.values()))),
    "Gather": _named,
    "ArrayFeatureExtractor": _named,
}
# These leave an answer as it is.
FOR_ANSWERS = ("Identity", "Cast", "Reshape", "Squeeze", "Flatten")
# These may work out a constant, such as a shape, from other constants.
FOR_CONSTANTS = (
    *("Identity", "Cast", "Reshape", "Squeeze", "Unsqueeze", "Transpose", "Concat", "Gather"),
    *("Slice", "Shape", "Add", "Sub", "Mul", "Div", "Neg", "Sqrt", "Reciprocal", "Constant"),
)
