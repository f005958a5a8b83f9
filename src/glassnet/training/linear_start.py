"""A shortcut from the inputs to the outputs, made of a network's own first few neurons.

A network is slow to find a straight line through few rows and many inputs, which ridge regression
gives at once. Started from that line, it has only the bends left to learn.
"""

import numpy as np

from glassnet.nn import Array, Dense, Dropout, Examples, Network
from glassnet.nn.examples import wanted_outputs

_PENALTIES = np.logspace(-2, 4, 13)
_SHARPNESSES = np.array([0, 1, 2, 3, 4, 6, 8, 12, 16, 24])
_MOST_WORK = 150_000_000  # multiplications, as the lab cannot pause among them


def has_room(network: Network, examples: Examples) -> bool:
    """It takes dense ReLU layers, with two neurons to spare for each output."""
    x, (*hidden, last) = examples.inputs, network.weighted
    return (
        isinstance(x, np.ndarray)
        and x.dtype.kind == "f"
        and x.size * min(x.shape) <= _MOST_WORK
        and all(type(layer) in (Dense, Dropout) for layer in network.layers)
        and all(network.layers[i].activation == "relu" for i in hidden)
        and all(len(network.biases[i]) >= 4 * len(network.biases[last]) for i in hidden)
        and network.layers[last].activation in ("linear", "softmax")
    )


def with_linear_start(network: Network, examples: Examples) -> Network:
    """The other neurons keep their random weights, and at first add nothing to the outputs."""
    x, (*hidden, last) = np.asarray(examples.inputs), network.weighted
    pairs = len(network.biases[last])
    weights, at_middle = _line(x.astype(np.float64), np.asarray(examples.targets), pairs)
    # relu(z) - relu(-z) is z. Each layer has the same gain, so that none has tiny weights.
    gain = max(float((x @ weights).std()), 1e-3) ** (1 / (len(hidden) + 1))
    w = weights / gain ** len(hidden)
    b, started = -x.mean(axis=0) @ w, network.copy()
    for i in hidden:
        started.weights[i][:, : 2 * pairs] = 0
        started.weights[i][: len(w), : 2 * pairs] = np.c_[w, -w]
        started.biases[i][: 2 * pairs] = np.r_[b, -b]
        w, b = gain * np.r_[np.eye(pairs), -np.eye(pairs)], np.zeros(pairs)
    started.weights[last][:] = 0
    started.weights[last][: len(w)], started.biases[last][:] = w, b + at_middle
    return started


def _line(x: Array, targets: Array, outputs: int) -> tuple[Array, Array]:
    """Its weights, and its outputs at the mean of the inputs."""
    y = wanted_outputs(targets, outputs).astype(np.float64)
    mean, spread = y.mean(axis=0), np.sqrt(np.maximum(x.std(axis=0), 1e-6))
    weights, held_out = _ridge((x - x.mean(axis=0)) / spread, y - mean)
    weights /= spread[:, None]
    if targets.ndim > 1:
        return weights, mean
    # For classes the line must give log-odds: so it is scaled, and laid over each class's share.
    scales = np.tile(_SHARPNESSES, 2)
    middles = np.r_[np.outer(_SHARPNESSES, mean), np.log([mean + 1e-3] * len(_SHARPNESSES))]
    logits = scales[:, None, None] * held_out.clip(-3, 3) + middles[:, None]
    costs = np.log(np.exp(logits).sum(axis=2)) - (logits * y).sum(axis=2)
    best = costs.sum(axis=1).argmin()
    return weights * scales[best], middles[best]


def _ridge(x: Array, y: Array) -> tuple[Array, Array]:
    """The weights whose penalty best predicts each row from the others, and those predictions."""
    u, sizes, directions = np.linalg.svd(x, full_matrices=False)
    along, shrinking = u.T @ y, sizes**2 / (sizes**2 + _PENALTIES[:, None])
    leverages = shrinking @ np.square(u).T + 1 / len(x)
    errors = (y - u @ (shrinking[..., None] * along)) / (1 - leverages[..., None])
    best = np.square(errors).sum(axis=(1, 2)).argmin()
    weights = directions.T @ ((sizes / (sizes**2 + _PENALTIES[best]))[:, None] * along)
    return weights, y - errors[best]
