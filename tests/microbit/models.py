"""Models of any shape, with random weights, and the engine's own way to learn XOR."""

import numpy as np

from glassnet.data.columns import CategoryColumn, NumberColumn
from glassnet.data.targets.decoders import BitsDecoder, ClassDecoder, NumberDecoder, NumbersDecoder
from glassnet.kinds.numbers import logic
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.microbit import learning
from glassnet.model import SHIPPED_MODELS, Model, load
from glassnet.model.recipe import Recipe
from glassnet.nn import Add, Dense, Flatten, Network
from glassnet.tasks.recipes.defaults import train

_LAST_ACTIVATION = {"bits": "sigmoid", "class": "softmax", "number": "linear", "numbers": "linear"}


def random_model(encoder, hidden, decoder, activation="sigmoid", last=None):
    layers = [Flatten()] if encoder.kind == "pixels" else []
    layers += [size if isinstance(size, Add) else Dense(size, activation) for size in hidden]
    layers.append(Dense(decoder.size, last or _LAST_ACTIVATION[decoder.kind]))
    network = Network.random(encoder.shape, layers, seed=1)
    for weights, biases in zip(network.weights, network.biases, strict=True):
        weights *= 2
        biases += np.random.default_rng(2).normal(0, 0.3, biases.shape).astype(np.float32)
    return Model(encoder, network, decoder, Recipe())


def switch_model(sizes, activation="sigmoid"):
    encoder = NumbersEncoder(names=tuple(f"x{i}" for i in range(sizes[0])), switches=True)
    decoder = BitsDecoder(names=tuple(f"y{i}" for i in range(sizes[-1])))
    return random_model(encoder, sizes[1:-1], decoder, activation)


def table_model(sizes, activation="relu", names=None, last=None):
    """One output is a number, and more are classes."""
    columns = [
        NumberColumn(name=name, fill=0.2, centre=0.3 + i / 7, scale=0.7 + i / 3)
        for i, name in enumerate(names or [f"column {i}" for i in range(sizes[0])])
    ]
    decoder = ClassDecoder(names=tuple(f"class {i}" for i in range(sizes[-1])))
    if sizes[-1] == 1:
        decoder = NumberDecoder(centre=20, scale=3)
    return random_model(TableEncoder(columns=columns), sizes[1:-1], decoder, activation, last)


def amounts_model(count):
    parts = [NumberDecoder(name=f"y{i}", centre=10.5 * i, scale=i + 0.5) for i in range(count)]
    parts[0] = NumberDecoder(name="capped", centre=5, limits=(0, 1))
    return random_model(table_model((2, 1)).encoder, (3,), NumbersDecoder(parts=parts))


def picture_model(side, hidden, classes=10):
    decoder = ClassDecoder(names=tuple(range(classes)))
    return random_model(PixelsEncoder(height=side, width=side), hidden, decoder, "relu")


def settings_of(files):
    names = {}
    exec(files["settings.py"], names)
    return names


def starting_weights(kit):
    """Of each hidden neuron, and then of the output."""
    neurons = [files for name, files in kit.boards.items() if not name.startswith("input")]
    return [settings_of(files)["WEIGHTS"] for files in neurons]


def engine_after(model, hidden, output, steps):
    """The engine's neurons after these steps of XOR. A neuron is its weights, then its bias."""
    layers = [np.array(neurons, np.float32).T for neurons in (hidden, [output])]
    weights, biases = [layer[:-1] for layer in layers], [layer[-1] for layer in layers]
    network = Network((2,), model.network.layers, weights, biases)
    for step in range(steps):
        a, b = step & 1, step >> 1 & 1
        x, y = np.array([[a, b]], np.float32), np.array([[a ^ b]], np.float32)
        gradients = network.backpropagate(x, y, "binary-cross-entropy").gradients
        for w, bias, gradient in zip(weights, biases, gradients, strict=True):
            w -= learning.RATE * gradient.w
            bias -= learning.RATE * gradient.b
    return layers[0].T, layers[1].T[0]


def trained_xor():
    return train(logic.xor())


def trained_counter():
    return train(logic.counter())


def textbook():
    return load(SHIPPED_MODELS / "textbook.safetensors")


def penguin_model():
    """Numbers and categories together, with names that would break careless source code."""
    columns = (
        NumberColumn(name="bill\tlength", fill=44, centre=43.9, scale=5.5),
        CategoryColumn(name="island", categories=("Biscoe", "Dream  Isle", "Tórgersen")),
        NumberColumn(name="mass", fill=4050, centre=4200, scale=800),
    )
    decoder = ClassDecoder(names=("Adélie", 'Chin"strap\\', "<b>'Gentoo"))
    return random_model(TableEncoder(columns=columns), (8,), decoder, "tanh")
