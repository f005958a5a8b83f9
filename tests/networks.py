"""Random networks with examples to match, for the property tests of both engines."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from glassnet.nn import (
    ANY_WIDTH,
    Add,
    Attention,
    AvgPool,
    Conv,
    Dense,
    Dropout,
    Embedding,
    Examples,
    Flatten,
    MaxPool,
    Network,
    Ragged,
    RMSNorm,
)
from glassnet.nn.activations import HIDDEN_ACTIVATIONS

activations = st.sampled_from(HIDDEN_ACTIVATIONS)
widths = st.one_of(st.integers(1, 40), st.sampled_from([16, 32, 48, 64, 128, 300]))
filters = st.sampled_from([1, 2, 3, 5, 16, 17, 32, 64])
dropouts = st.lists(st.builds(Dropout, st.sampled_from([0.1, 0.5])), max_size=1)
heads = st.sampled_from(
    [
        ("cross-entropy", "softmax"),
        ("binary-cross-entropy", "sigmoid"),
        *(("squared-error", name) for name in HIDDEN_ACTIVATIONS),
    ]
)


@dataclass
class Problem:
    network: Network
    loss: str
    examples: Examples


def pairs(low, high):
    return st.tuples(st.integers(low, high), st.integers(low, high))


def blocks(conv, tiles, padding):
    """Plain 3x3 convolutions and those before pooling have kernels of their own."""
    plain = st.builds(Conv, filters, st.just(3), activations, padding=padding)
    pool = st.builds(MaxPool, tiles) | st.builds(MaxPool, tiles) | st.builds(AvgPool, tiles)
    return st.tuples(plain | conv, pool) | st.tuples(conv | pool) | st.tuples(plain, plain)


def with_shortcuts(draw, shape, layers):
    """Half of the time, shortcuts from anywhere to anywhere, so that they nest and overlap."""
    if draw(st.booleans()):
        return layers
    shapes, result = [shape], []

    def append(*more):
        for layer in more:
            result.append(layer)
            shapes.append(layer.output_shape(shapes[-1]))

    for layer in (*layers, None):
        for _ in range(draw(st.integers(0, 2))):
            start = draw(st.integers(0, len(result)))
            is_narrower = any(each.stride_across > 1 for each in result[start:])
            if shapes[start] == shapes[-1] and start < len(result) and draw(st.booleans()):
                way_back = []
            else:
                way_back = _restoring(shapes[-1], shapes[start], draw(activations))
            if way_back is not None and not (ANY_WIDTH in shape and is_narrower):
                append(*way_back)
                append(Add(len(result) - start, draw(st.just("linear") | activations)))
        append(*filter(None, [layer]))
    return result


def _restoring(shape, wanted, activation):
    """Layers that turn one shape into the other, if there are any small ones."""
    if len(shape) == len(wanted) == 1:
        return [Dense(wanted[0], activation)] if shape[0] * wanted[0] < 400_000 else None
    down, across = np.subtract(wanted[:2], shape[:2]) if len(shape) == 3 else (-1, -1)
    if min(down, across) < 0 or (down and ANY_WIDTH in shape):
        return None
    size = (3 - down % 2, 3 - across % 2)
    return [Conv(wanted[2], size, activation, padding=(down // 2 + 1, across // 2 + 1))]


@st.composite
def dense_problems(draw):
    layers = draw(dropouts) if draw(st.integers(0, 4)) == 4 else []
    for _ in range(draw(st.integers(0, 3))):
        layers += [Dense(draw(widths), draw(activations)), *draw(dropouts)]
    return _finish(draw, (draw(st.one_of(widths, st.integers(64, 600))),), layers)


@st.composite
def sparse_problems(draw):
    layers = []
    for _ in range(draw(st.integers(0, 2))):
        layers += [Dense(draw(widths), draw(activations)), *draw(dropouts)]
    density = draw(st.sampled_from([0.2, 0.02, 0.0005]))
    return _finish(draw, (draw(st.integers(64, 1000)),), layers, density)


@st.composite
def picture_problems(draw):
    shape = start = (*draw(pairs(3, 12)), draw(st.sampled_from([1, 3, 16])))
    layers = []
    for _ in range(draw(st.integers(1, 3))):
        conv = st.builds(
            Conv,
            filters,
            kernel=pairs(1, 4),
            activation=activations,
            stride=pairs(1, 3),
            padding=st.one_of(pairs(0, 4), st.just("same")),
            dilation=pairs(1, 3),
        )
        for layer in draw(blocks(conv, pairs(1, 3), st.sampled_from(["same", 0, 2]))):
            window = layer.window()
            if all(shape[i] + window.before[i] + window.after[i] >= window.span(i) for i in (0, 1)):
                layers.append(layer)
                shape = layer.output_shape(shape)
        layers += draw(dropouts)
    if draw(st.integers(0, 2)) == 2:  # an answer at each place
        return _finish(draw, start, layers)
    return _finish(draw, start, [*layers, Flatten(), *draw(dropouts)])


@st.composite
def drawing_problems(draw):
    """One channel, mostly blank, under a convolution and 2x2 pooling: that has its own kernel."""
    size, padding = draw(pairs(2, 6)), draw(st.sampled_from([0, 1, "same"]))
    conv = Conv(draw(filters), size, draw(activations), padding=padding)
    density = draw(st.sampled_from([0.2, 0.02, 1]))
    return _finish(draw, (*draw(pairs(7, 14)), 1), [conv, MaxPool(), Flatten()], density)


@st.composite
def strip_problems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    channels, symbols, layers = draw(widths), draw(st.integers(2, 20)), []
    shape = start = (draw(st.sampled_from([1, 2, 5, 8])), ANY_WIDTH, channels)
    for _ in range(draw(st.integers(0, 3))):
        conv = st.builds(
            Conv, filters, pairs(1, 5), activations, pairs(1, 3), st.just("same"), pairs(1, 4)
        )
        tiles = st.tuples(st.integers(1, -(-shape[0] // 3)), st.integers(1, 3))
        for layer in draw(blocks(conv, tiles, st.just("same"))):
            layers.append(layer)
            shape = layer.output_shape(shape)
        layers += draw(dropouts)
    layers = with_shortcuts(draw, start, layers)
    network = _network(start, [*layers, Conv(symbols, (shape[0], 1), "softmax")], rng)
    stride = network.strides[-1]
    lengths = rng.integers(1, max(60 // stride, 1) + 1, draw(st.integers(1, 8)))
    sizes = [(n * stride, start[0] * channels) for n in lengths]
    inputs = Ragged.of(rng.normal(size=size).astype(np.float32) for size in sizes)
    if draw(st.booleans()):
        inputs = Ragged((inputs.values > 0).astype(np.uint8) * 255, inputs.starts)
    labels = Ragged.of(rng.integers(1, symbols, rng.integers(0, n * 0.7 + 2)) for n in lengths)
    return Problem(network, "ctc", Examples(inputs, labels, _weights(draw, rng, len(lengths))))


@st.composite
def text_problems(draw):
    """Heads of any size, and texts that end anywhere in a tile."""
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    tokens, shape = draw(st.integers(2, 70)), (1, draw(st.integers(1, 50) | st.just(64)), 1)
    layers = [Embedding(tokens, draw(filters), draw(st.integers(1, 3)))]
    for _ in range(draw(st.integers(1, 2))):
        heads, size = draw(st.integers(1, 4)), draw(st.sampled_from([2, 6, 16, 24]))
        layers += [RMSNorm()] * (layers[0].width > 3)  # fewer numbers magnify rounding
        layers += [Conv(3 * heads * size, 1, "linear"), Attention(heads), *draw(dropouts)]
        layers += [Conv(layers[0].width, 1, draw(activations))]
        layers += [Add(len(layers) - 1)] * draw(st.booleans())
    network = _network(shape, [*layers, Conv(tokens, 1, "softmax")], rng)
    count = int(rng.integers(1, 20))
    inputs = rng.integers(0, tokens, (count, *shape)).astype(draw(st.sampled_from(["u1", "f4"])))
    targets = rng.integers(0, tokens, (count, *shape[:2]))
    return Problem(network, "cross-entropy", Examples(inputs, targets, _weights(draw, rng, count)))


def _finish(draw, shape, layers, density=1):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    (loss, activation), outputs, count = draw(heads), draw(widths), int(rng.integers(1, 200))
    layers = with_shortcuts(draw, shape, layers)
    is_flat = len(shape) == 1 or Flatten() in layers
    last = Dense(outputs, activation) if is_flat else Conv(outputs, 1, activation)
    network = _network(shape, [*layers, last], rng)
    answers = (count, *network.shapes[-1][:-1])
    if draw(st.booleans()):
        inputs = rng.integers(0, 256, (count, *shape), np.uint8)
    else:
        inputs = rng.normal(size=(count, *shape)).astype(np.float32)
    inputs *= rng.random(inputs.shape) < density
    if len(shape) == 3 and draw(st.booleans()):  # a blank background, which ties in pooling
        inputs[:, : shape[0] * 2 // 3] = inputs[::2, :, : shape[1] // 2] = 0
    if draw(st.booleans()):
        targets = rng.integers(0, outputs, answers)
    else:
        targets = rng.dirichlet(np.ones(outputs), answers).astype(np.float32)
    return Problem(network, loss, Examples(inputs, targets, _weights(draw, rng, count)))


def _network(shape, layers, rng):
    network = Network.random(shape, layers, int(rng.integers(2**16)))
    network.biases = [rng.normal(0, 0.1, b.shape).astype(np.float32) for b in network.biases]
    return network


def _weights(draw, rng, count):
    return rng.uniform(0, 2, count).astype(np.float32) if draw(st.booleans()) else None


problems = st.one_of(dense_problems(), picture_problems(), strip_problems())
