"""What the boards start from when they learn XOR themselves."""

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.microbit.layers import DenseLayer, layer_sizes, shape_in_words, shortcuts
from glassnet.microbit.sources import Setting
from glassnet.notes import Option

MAX_HIDDEN = 6
RATE = 1.5
SPREAD = 2
CLOSE_ENOUGH = 0.1
# With two hidden neurons, about half of all starts stall for good. Most others are done by now.
MOST_STEPS = 800

STEP_SETTINGS = [
    Setting("RATE", RATE, "the learning rate"),
    Setting("SPREAD", SPREAD, "fresh weights lie between minus and plus this"),
]
STOP_SETTINGS = [
    Setting("CLOSE_ENOUGH", CLOSE_ENOUGH, "learned, once four rows running are this near"),
    Setting("MOST_STEPS", MOST_STEPS, "stalled, if not learned after this many"),
]


def untrained(layers: list[DenseLayer], rng: np.random.Generator) -> list[DenseLayer]:
    """The same shape with the first weights that come up: nothing checks that they will learn."""
    _check_shape(layers)

    def fresh(shape: tuple[int, ...]) -> np.ndarray:
        return rng.uniform(-SPREAD, SPREAD, shape).astype(np.float32)

    return [DenseLayer(fresh(w.shape), fresh(b.shape), name) for w, b, name, _ in layers]


def _check_shape(layers: list[DenseLayer]) -> None:
    activations = [layer.activation for layer in layers]
    shapes = [(2, hidden, 1) for hidden in range(2, MAX_HIDDEN + 1)]
    usable = (["sigmoid", "sigmoid"], ["tanh", "sigmoid"])
    if layer_sizes(layers) not in shapes or activations not in usable or shortcuts(layers):
        raise GlassnetError(
            "With ",
            Option("learn"),
            f" the boards learn XOR, on a network from 2-2-1 to 2-{MAX_HIDDEN}-1 with"
            " sigmoid or tanh hidden neurons and a sigmoid output. This model is"
            f" {shape_in_words(layers)} ({', '.join(activations)}). `glassnet train xor` makes one"
            " that fits.",
        )
