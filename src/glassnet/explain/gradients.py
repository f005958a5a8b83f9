"""Checking hand-written derivatives: against finite differences, or against glassnet's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from glassnet.data.encoder import finite_numbers
from glassnet.data.targets.arrays import encode_answers
from glassnet.errors import GlassnetError, check_choice
from glassnet.explain.passes import input_gradient
from glassnet.model import Model
from glassnet.model.own_parts import is_own
from glassnet.model.recipe import Recipe
from glassnet.nn import ANY_WIDTH, BUILT_IN_LAYERS, Add, Array, Conv, Dense, Layer, Network, Shape
from glassnet.nn.arrays import as_floats
from glassnet.nn.examples import wanted_outputs
from glassnet.nn.losses import LOSSES, loss_named
from glassnet.nn.own import Activation, Loss, try_out

_STEP = 1e-6
_CLOSE = 1e-3  # as a part of the largest gradient. It leaves room for a program in float32
_EXAMPLES, _OUTPUTS = 7, 3
_MOST_NUDGES = 200  # of one array


@dataclass(frozen=True, repr=False)
class GradientCheck:
    """It is true if all is right. Each finding is about one array of gradients."""

    findings: tuple[str, ...]
    faults: tuple[str, ...]  # the findings that say what is wrong

    @property
    def ok(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "\n".join(self.findings)


Finding = tuple[bool, str]


def check_gradients(
    part: Activation | Loss | Layer, input_shape: Shape | None = None
) -> GradientCheck:
    """Compare a part's derivative with what a small nudge really does.

    A layer is tried on `input_shape`, or else on a row of 5 numbers or a small picture.
    """
    with np.errstate(all="ignore"):
        if isinstance(part, Activation):
            return _report([_check_activation(part)])
        if isinstance(part, Loss):
            return _report([_check_loss(part)])
        if isinstance(part, Layer):
            own = [_check_activation(a) for a in [part.activation] if isinstance(a, Activation)]
            if own and type(part) in BUILT_IN_LAYERS:
                return _report(own)
            check = _check_shortcut if type(part) is Add else _check_layer
            return _report([*check(part, input_shape or _shape_for(part)), *own])
    raise GlassnetError("check_gradients takes an Activation, a Loss, or a layer as Scale() is.")


def doubts_about(recipe: Recipe, network: Network) -> list[str]:
    """What is wrong with the derivatives of any own parts. It may be meant, so it stops nothing."""
    places = zip(network.layers, network.shapes, strict=False)
    checks = [check_gradients(x, s) for x, s in places if is_own(x) and ANY_WIDTH not in s]
    checks += [check_gradients(recipe.loss)] if isinstance(recipe.loss, Loss) else []
    return [*dict.fromkeys(text for check in checks for text in check.faults)]


def compare_gradients(
    model: Model,
    x: object,
    y: object,
    weights: Sequence[Any],
    biases: Sequence[Any] | None = None,
    *,
    loss: str | None = None,
) -> GradientCheck:
    """Compare your program's gradients with glassnet's, for the example x with the answer y.

    `weights` and `biases` have the gradients of each layer that has neurons, first to last.
    """
    loss = loss or model.recipe.loss_for(model.decoder)
    if not isinstance(loss, Loss):
        check_choice("loss", loss, [name for name in LOSSES if name != "ctc"])
    network, (inputs, wanted) = model.network.copy(), _example(model, x, y)
    if (last := network.layers[-1].activation) not in loss_named(loss).activations:
        raise GlassnetError(f"The loss {loss} does not go with a last layer of {last}.")
    theirs = {"weights": weights, "biases": biases}
    found = {what: _arrays(what, v, network) for what, v in theirs.items() if v is not None}

    def findings(loss: str) -> list[Finding]:
        gradients = network.backpropagate(inputs, wanted, loss, 1 / len(inputs)).gradients
        ours = [gradients[i] for i in network.weighted]
        right = {"weights": [g.w for g in ours], "biases": [g.b for g in ours]}
        return _compare(found, right, {"examples": len(inputs), "outputs": wanted.shape[1]})

    result = findings(loss)
    others = [name for name in LOSSES if name != "ctc" and last in LOSSES[name].activations]
    if not all(ok for ok, _ in result):
        for other in (name for name in others if all(ok for ok, _ in findings(name))):
            slip = f"These are the gradients of {other}, and not of {loss}."
            return _report([(False, f"{slip} If that is meant, pass loss={other!r}.")])
        first = next(text for ok, text in result if not ok).partition(":")[0]
        result.append((False, f"Errors flow backwards, so look first at: {first.lower()}."))
        if any(isinstance(layer, Add) for layer in network.layers):
            result.append((False, "A shortcut hands its whole delta to both of its inputs."))
    return _report(result)


def _check_activation(part: Activation) -> Finding:
    f, z = part.definition, np.random.default_rng(0).uniform(-6, 6, (200, _OUTPUTS))
    a = f.function(z)
    if not np.allclose(f.function(z[:1, :1]), a[:1, :1], equal_nan=True):
        return False, f"{part} mixes its inputs, and an activation acts on each alone. Use a Layer."
    right = (f.function(z + _STEP) - f.function(z - _STEP)) / (2 * _STEP)
    ok, verdict = _verdict(f.slope(z, a), right, {}, lambda at: f"z = {z[at]:.3g}")
    if not ok and _agree(f.slope(a, z), right):
        verdict = "wrong. It is right if it is given a in place of z, so write it as slope(z, a)."
    return ok, f"The slope of {part}: {verdict}"


def _check_loss(part: Loss) -> Finding:
    rng, shape = np.random.default_rng(0), (10 * _EXAMPLES, _OUTPUTS)
    probabilities = rng.uniform(0.05, 0.95, shape), np.eye(_OUTPUTS)[rng.integers(3, size=shape[0])]
    for a, y in (probabilities, 2 * rng.normal(size=(2, *shape))):
        nudges = _STEP * np.eye(_OUTPUTS)
        changes = [part.costs(a + nudge, y) - part.costs(a - nudge, y) for nudge in nudges]
        right = np.stack(changes, axis=1) / (2 * _STEP)
        if a is not probabilities[0] and not _is_for_amounts(part, a, y):
            break
        counts = {"outputs": _OUTPUTS, "examples": len(a)}

        def place(at: Shape, a: Array = a, y: Array = y) -> str:
            return f"a = {a[at]:.3g} and y = {y[at]:.3g}"

        ok, verdict = _verdict(part.slopes(a, y), right, counts, place)
        if not ok:
            break
    return ok, f"The slope of {part}: {verdict}"


def _is_for_amounts(part: Loss, a: Array, y: Array) -> bool:
    """A loss for probabilities is not defined below 0, or is clipped flat there."""
    below = -np.abs(a) - 1
    costs = part.costs(below, y)
    return bool(np.isfinite(costs).all() and (costs != part.costs(below - 1, y)).any())


def _check_layer(layer: Layer, input_shape: Shape) -> list[Finding]:
    try:
        try_out(layer, input_shape)
    except GlassnetError as error:
        return [(False, str(error))]
    rng, size = np.random.default_rng(0), layer.weight_shape(input_shape)
    shapes = {"x": (_EXAMPLES, *input_shape), "w": size, "b": size[-1:]}
    arrays = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    delta = rng.normal(size=(_EXAMPLES, *layer.output_shape(input_shape)))

    def cost() -> float:
        return float((layer.forward(*arrays.values()) * delta).sum())

    cost()  # for a layer that remembers its last pass
    gradient, findings = layer.backward(arrays["x"], arrays["w"], delta)._asdict(), []
    for name, array in arrays.items():
        if array.size:
            ok, verdict = _by_nudging(gradient[name], cost, array)
            findings.append((ok, f"The gradient of {type(layer).__name__} for {name}: {verdict}"))
    return findings


def _check_shortcut(add: Any, input_shape: Shape) -> list[Finding]:
    """The network does the adding, so it is tried in one, around layers that keep the shape."""
    size, rng = input_shape[-1], np.random.default_rng(0)
    inner = Dense(size, "tanh") if len(input_shape) == 1 else Conv(size, 1, "tanh")
    network = Network.random(input_shape, [*[inner] * add.back, add, inner])
    x, delta = rng.normal(size=(2, _EXAMPLES, *input_shape))
    found = input_gradient(network, network.forward(x), delta)
    ok, verdict = _by_nudging(found, lambda: (network.forward(x)[-1].z * delta).sum(), x)
    return [(ok, f"The gradient of Add for x: {verdict}")]


def _by_nudging(gradient: Array, cost: Callable[[], float], array: Array) -> Finding:
    """Whether it is how the cost changes with the array, at some places chosen at random."""
    found, right = np.zeros((2, *array.shape))
    for place in np.random.default_rng(0).permutation(array.size)[:_MOST_NUDGES]:
        value, costs = array.flat[place], []
        for step in (_STEP, -_STEP):
            array.flat[place] = value + step
            costs.append(cost())
        array.flat[place] = value
        found.flat[place] = np.asarray(gradient).flat[place]
        right.flat[place] = (costs[0] - costs[1]) / (2 * _STEP)
    return _verdict(found, right, {"examples": _EXAMPLES})


def _shape_for(layer: Layer) -> Shape:
    for shape in ((5,), (8, 8, 2)):
        try:
            size = layer.weight_shape(shape)
            layer.forward(np.ones((2, *shape)), np.ones(size), np.ones(size[-1:]))
            layer.output_shape(shape)
        except Exception:  # if no shape suits it, trying it out says why
            continue
        return shape
    return (5,)


def _example(model: Model, x: Any, y: Any) -> tuple[Array, Array]:
    """In float64. A column, as Nielsen's book has it, is one example too."""
    if isinstance(x, np.ndarray) and x.shape[1:] == (1,) != model.encoder.shape:
        x = x.ravel()
    inputs, size = model.encoder.encode(x), model.decoder.size
    if not isinstance(inputs, np.ndarray):
        raise GlassnetError("This model reads strips, whose gradients cannot be compared.")
    answers = np.array(y, dtype=object)
    if not len(inputs) or not answers.size or answers.size % len(inputs):
        raise GlassnetError(f"x has {len(inputs):,} examples, but y has the shape {answers.shape}.")
    answers = answers.reshape(len(inputs), -1)
    if model.decoder.kind == "class" and answers.shape[1] == size > 1:
        wanted = finite_numbers(answers)  # the wanted outputs themselves
    else:
        wanted = wanted_outputs(encode_answers(model.decoder, answers), size)
    return as_floats(inputs).astype(np.float64), wanted.astype(np.float64)


def _arrays(what: str, values: Any, network: Network) -> list[Array]:
    if not isinstance(values, Sequence | np.ndarray) or len(values) != len(network.weighted):
        raise GlassnetError(
            f"Give the gradients of the {what} as a list, with an array for each of the"
            f" {len(network.weighted)} layers that have neurons."
        )
    try:
        arrays = [np.asarray(value, np.float64) for value in values]
    except (TypeError, ValueError):
        raise GlassnetError(f"The gradients of the {what} must be arrays of numbers.") from None
    return [array.ravel() for array in arrays] if what == "biases" else arrays


def _compare(
    found: dict[str, list[Array]], right: dict[str, list[Array]], counts: dict[str, int]
) -> list[Finding]:
    """Last layer first, in the order in which backpropagation finds them."""
    pairs = [*zip(found["weights"], right["weights"], strict=True)]
    oblong = [a.shape == b.T.shape for a, b in pairs if b.ndim == 2 and b.shape != b.T.shape]
    findings = []
    if oblong and all(oblong):
        findings.append((True, "Your matrices are (neurons, inputs), so they are compared so."))
        right = right | {"weights": [w.T if w.ndim == 2 else w for w in right["weights"]]}
    for layer in reversed(range(len(pairs))):
        for what in found:
            ok, verdict = _verdict(found[what][layer], right[what][layer], counts)
            findings.append((ok, f"Layer {layer + 1}, {what}: {verdict}"))
    return findings


def _verdict(
    found: Array,
    right: Array,
    counts: dict[str, int],
    place: Callable[[Shape], str] = lambda at: str(list(at)),
) -> Finding:
    """`counts` are the sizes of whatever a program might add up, where it should take a mean."""
    if _agree(found, right):
        return True, "right."
    if found.ndim == 2 and _agree(found.T, right):
        return False, "transposed. The numbers are right, but rows and columns are swapped."
    if found.shape != right.shape:
        return False, f"wrong. The shape is {found.shape}, and should be {right.shape}."
    factor = float((found * right).sum() / max((right * right).sum(), 1e-300))
    if factor and _agree(found, factor * right):
        return False, _explain_factor(factor, counts)
    errors = np.nan_to_num(np.abs(found - right), nan=np.inf) * np.isfinite(right)
    at = tuple(int(i) for i in np.unravel_index(np.nanargmax(errors), right.shape))
    return False, f"wrong. At {place(at)} it is {found[at]:.4g}, and should be {right[at]:.4g}."


def _explain_factor(factor: float, counts: dict[str, int]) -> str:
    slips = [
        (-1, "the sign is wrong. A gradient points uphill: a - y, and not y - a."),
        (2, "a factor of 2 too large. Half of (a - y)² has the slope a - y, and the whole, twice."),
        (0.5, "a factor of 2 too small. The slope of (a - y)² is 2 (a - y)."),
    ]
    for what, count in counts.items():
        slips += [
            (count, f"{count} times too large: a sum over the {what}, where a mean is needed."),
            (1 / count, f"{count} times too small: a mean over the {what}, where a sum is needed."),
            (2 / count, f"2/{count} of the right size: a factor of 2, and a mean over the {what}."),
        ]
    fitting = [text for ratio, text in slips if abs(factor / ratio - 1) < _CLOSE]
    return " Or ".join(fitting[:2]) or (
        f"{factor:.4g} times the right size. Is a learning rate or a batch size in it?"
    )


def _agree(found: Array, right: Array) -> bool:
    if found.shape != right.shape or not (is_defined := np.isfinite(right)).any():
        return False
    found, right = found[is_defined], right[is_defined]
    allowed = _CLOSE * (np.abs(right) + 0.1 * np.abs(right).mean()) + 1e-9
    return bool((np.abs(found - right) <= allowed).all())


def _report(findings: list[Finding]) -> GradientCheck:
    return GradientCheck(
        tuple(text for _, text in findings), tuple(text for ok, text in findings if not ok)
    )
