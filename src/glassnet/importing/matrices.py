"""Dense layers from bare matrices, which say neither their order nor which way round they are."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.importing.layers import ImportedLayer, Layers
from glassnet.importing.options import ImportOptions, Layout, activation_of, as_list
from glassnet.nn import Array, Dense
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from glassnet.nn.limits import MAX_LAYERS
from glassnet.notes import Option
from glassnet.wording import counted, listed, quoted

Pair = tuple[Array, Array | None]  # a layer's weights, and its biases if it has any

_WEIGHT_WORDS = {"w", "weight", "weights", "kernel", "coef", "coefs"}
_BIAS_WORDS = {"b", "bias", "biases", "intercept", "intercepts"}
_MOST_TO_REORDER = 7
_USE_ONNX = "Export the network as ONNX, which says what each layer does, and import that."


def dense_layers(pairs: Sequence[Pair], options: ImportOptions) -> tuple[Layers, str | None]:
    """Also gives the last layer's activation, if the options have one. That layer is linear."""
    layouts = [layout for layout in _layouts(options) if _fits(pairs, layout)]
    if len(layouts) > 1 and not all(np.array_equal(w, w.T, equal_nan=True) for w, _ in pairs):
        raise GlassnetError(
            "These matrices fit together either way round. Say ",
            Option("layout", "inputs-first"),
            " if your program computes x @ w, or ",
            Option("layout", "neurons-first"),
            " if it computes w @ x.",
        )
    if not layouts:  # explain it in the layout that comes nearer to fitting
        problem, *_ = min(([*_misfits(pairs, layout)] for layout in _layouts(options)), key=len)
        shapes = listed([f"{w.shape[0]}x{w.shape[1]}" for w, _ in pairs])
        raise GlassnetError(
            f"The layers do not fit together: {problem}. The matrices are {shapes}."
        )

    hidden, last = _activations(options, len(pairs))
    layers = []
    for (w, b), activation in zip(pairs, [*hidden, "linear"], strict=True):
        w = w if layouts[0] == "inputs-first" else w.T
        biases = np.zeros(w.shape[1]) if b is None else b
        layers.append(ImportedLayer(Dense(w.shape[1], activation), w, biases))
    return tuple(layers), last


def listed_pairs(weights: Any, biases: Any) -> list[Pair]:
    """From a list of matrices, and a list of vectors or None."""
    is_list = isinstance(weights, Sequence | np.ndarray) and not isinstance(weights, str)
    if not is_list or not len(weights):
        raise GlassnetError("The weights are a list with a matrix for each layer: [w1, w2].")
    if len(weights) > MAX_LAYERS:
        raise GlassnetError(f"The limit is {MAX_LAYERS:,} layers, not {len(weights):,}.")
    biases = [None] * len(weights) if biases is None else biases
    if not isinstance(biases, Sequence | np.ndarray) or len(biases) != len(weights):
        raise GlassnetError(
            f"There are weights for {counted(len(weights), 'layer')}, so the biases must be a list"
            f" of {len(weights)} too."
        )
    return [
        (_matrix(f"layer {n}", w), None if b is None else _vector(f"layer {n}", b))
        for n, (w, b) in enumerate(zip(weights, biases, strict=True), 1)
    ]


def named_pairs(
    named: Mapping[str, Any], options: ImportOptions
) -> tuple[list[Pair], ImportOptions]:
    """From names such as W1 and b1, fc1.weight and fc1.bias, or arr_0 and arr_1."""
    if len(named) > 2 * MAX_LAYERS:
        raise GlassnetError(
            f"The limit is {MAX_LAYERS:,} layers, and it has {len(named):,} arrays."
        )
    arrays = {name: _numbers(quoted(name), named[name]) for name in sorted(named, key=_natural)}
    for name, array in arrays.items():
        if array.ndim > 2:
            raise GlassnetError(
                f"{quoted(name)} has the shape {array.shape}. If it is a convolution, the file does"
                f" not give its stride, padding or pooling. {_USE_ONNX}"
            )
    vectors = _biases_among(arrays)
    matrices = [name for name in arrays if name not in vectors]
    if not matrices:
        raise GlassnetError(f"It holds no matrix of weights. It has: {listed([*named]) or 'none'}.")
    by_key = {_key(name): name for name in matrices}
    if all(_words(n) & _BIAS_WORDS and _key(n) in by_key for n in vectors):
        partners = {by_key[_key(name)]: name for name in vectors}
    else:
        are_biases = all(_words(name) & {*_BIAS_WORDS, "arr"} for name in vectors)
        is_even = are_biases and len(vectors) == len(matrices)
        as_saved = ([name for name in named if name in group] for group in (matrices, vectors))
        partners = dict(zip(*as_saved, strict=True)) if is_even else {}
    if len(partners) < len(vectors):
        strays = [name for name in vectors if not _words(name) & _BIAS_WORDS] or vectors
        raise GlassnetError(
            f"These arrays are not the weights or biases of a dense layer: {listed(strays)}."
            f" Leave them out if the network has no need of them. If it has: {_USE_ONNX}"
        )
    pairs: dict[str, Pair] = {}
    is_state_dict = not any(isinstance(value, list) for value in named.values())
    for name in matrices:
        b = partners.get(name)
        biases = None if b is None else _vector(quoted(b), arrays[b])
        pairs[name] = _matrix(quoted(name), arrays[name]), biases
    if is_state_dict and all(name.endswith(".weight") for name in matrices):  # PyTorch's names
        options = options.or_else(layout="neurons-first")
    return [pairs[name] for name in _ordered(pairs, [*named], options)], options


def _ordered(pairs: dict[str, Pair], as_saved: list[str], options: ImportOptions) -> Sequence[str]:
    names = [*pairs]
    if options.order is not None:
        short = {name.removesuffix(".weight"): name for name in names}
        chosen = [short.get(name, name) for name in as_list(options.order)]
        if sorted(chosen) != sorted(names):
            raise GlassnetError(Option("order"), f" must name each of these once: {listed(names)}.")
        return chosen
    if len({re.sub(r"\d+", "", name) for name in names}) == 1:  # they are numbered
        is_each = all(re.search(r"\d", name) for name in names)  # unlike fc and fc2
        return names if is_each else sorted(names, key=as_saved.index)
    layouts = _layouts(options)
    orders = itertools.permutations(names) if len(names) <= _MOST_TO_REORDER else ()
    fitting = [o for o in orders if any(_fits([pairs[n] for n in o], way) for way in layouts)]
    # Layers that share a name but for a number, as fc1 and fc2 do, go by that number.
    fitting = [order for order in fitting if _keeps_numbering(order)]
    if len(fitting) > 1 or len(names) > _MOST_TO_REORDER:
        raise GlassnetError(
            "The names do not say in which order the layers come. Give it, as in ",
            Option("order", ",".join(fitting[0] if fitting else names)),
            ".",
        )
    return fitting[0] if fitting else names


def _keeps_numbering(order: Sequence[str]) -> bool:
    return not any(
        re.sub(r"\d+", "", a) == re.sub(r"\d+", "", b) and _natural(a) > _natural(b)
        for a, b in itertools.combinations(order, 2)
    )


def _layouts(options: ImportOptions) -> tuple[str, ...]:
    return (options.layout,) if options.layout else get_args(Layout)


def _fits(pairs: Sequence[Pair], layout: str) -> bool:
    return not any(_misfits(pairs, layout))


def _misfits(pairs: Sequence[Pair], layout: str) -> Iterator[str]:
    before = None
    for number, (w, b) in enumerate(pairs, 1):
        inputs, neurons = w.shape if layout == "inputs-first" else w.shape[::-1]
        if before not in (None, inputs):
            yield f"layer {number - 1} gives {before} numbers, but layer {number} takes {inputs}"
        if b is not None and len(b) != neurons:
            yield f"layer {number} has {counted(neurons, 'neuron')} but {counted(len(b), 'bias')}"
        before = neurons


def _activations(options: ImportOptions, layers: int) -> tuple[list[str], str | None]:
    given, last = options.activation, options.output_activation
    if given is None and layers > 1:
        raise GlassnetError(
            "Weights do not say which activation the hidden layers have. Give it, as in ",
            Option("activation", "relu"),
            f". The choices are {', '.join(HIDDEN_ACTIVATIONS)}.",
        )
    names = as_list(given)
    if len(names) == layers:
        *names, final = names
        last = last or final
    elif len(names) == 1:
        names *= layers - 1
    if len(names) != layers - 1:
        raise GlassnetError(
            Option("activation"),
            f" names {len(names)} activations, for {counted(layers, 'layer')}.",
        )
    return [*map(activation_of, names)], last and activation_of(last)


def _biases_among(arrays: dict[str, Array]) -> list[str]:
    names = [name for name, a in arrays.items() if a.ndim < 2 or _words(name) & _BIAS_WORDS]
    if names or any(_words(name) & _WEIGHT_WORDS for name in arrays):
        return names
    # Unnamed biases that are kept as columns: after each matrix, or all after the last.
    choices = ([*arrays][1::2], [*arrays][len(arrays) // 2 :]) if len(arrays) % 2 == 0 else ()
    return next((c for c in choices if all(1 in arrays[name].shape for name in c)), [])


def _words(name: str) -> set[str]:
    return set(_split(name))


def _split(name: str) -> list[str]:
    name = re.sub(r"^([WwBb])(?=([xhoiy]{2}|[a-z])\d*$)", r"\1_", name)  # as in Wxh and bh
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def _key(name: str) -> tuple[str, ...]:
    return tuple(word for word in _split(name) if word not in _WEIGHT_WORDS | _BIAS_WORDS)


def _natural(name: str) -> list[str]:
    return [word.zfill(12) if word.isdigit() else word for word in _split(name)]


def _numbers(what: str, value: Any) -> Array:
    try:
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)
        if array.dtype.kind not in "biuf":
            raise TypeError
    except (TypeError, ValueError):
        raise GlassnetError(f"{what} must be a regular array of numbers.") from None
    return array


def _matrix(what: str, value: Any) -> Array:
    w = _numbers(f"The weights of {what}", value)
    if w.ndim != 2 or not w.size:
        raise GlassnetError(
            f"The weights of {what} have the shape {w.shape}, where a matrix is needed. Give a"
            " list with a matrix for each layer."
        )
    return w


def _vector(what: str, value: Any) -> Array:
    b = _numbers(f"The biases of {what}", value)
    if b.size != max(b.shape, default=1):
        raise GlassnetError(f"The biases of {what} have the shape {b.shape}. Give one a neuron.")
    return b.ravel()
