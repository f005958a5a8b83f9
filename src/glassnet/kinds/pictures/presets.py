"""Recipes for MNIST, and for other pictures like it."""

from dataclasses import replace

from glassnet.data.augmentation import Augmentation
from glassnet.model.recipe import Recipe
from glassnet.nn import AnyLayer, Conv, Dense, Dropout, MaxPool

TEXTBOOK_LAYERS = (Dense(16, "sigmoid"), Dense(16, "sigmoid"))
_NARROW = 32  # up to this width, a first layer gains from L1
_WIDE_RECIPE = Recipe(
    learning_rate=0.005, batch_size=128, epochs=15, weight_decay=0.05, label_smoothing=0.05
)
# Hints cost accuracy, so each weighs about as little as will make a detector, on a validation
# split. Whether a loop is closed can turn on one pixel, which makes loops the hardest.
_HINT_WEIGHTS = {
    "upper loop": 0.8,
    "lower loop": 0.25,
    "long line": 0.1,
    "top bar": 0.03,
    "middle bar": 0.04,
    "bottom bar": 0.03,
    "upper curve open left": 0.05,
    "lower curve open left": 0.08,
    "upper curve open right": 0.05,
    "lower curve open right": 0.08,
    "cup": 0.1,
}


def dense_recipe(layers: tuple[AnyLayer, ...] = TEXTBOOK_LAYERS) -> Recipe:
    """The defaults for these hidden layers, chosen on a validation split."""
    if any(isinstance(layer, Conv) for layer in layers):
        return replace(CNN, layers=layers)
    first = next((layer for layer in layers if isinstance(layer, Dense)), None)
    if first is None or first.neurons > _NARROW:
        return replace(_WIDE_RECIPE, layers=layers)
    is_gentle = first.activation == "sigmoid" and len(layers) <= 2  # so it can take larger steps
    rate = 0.02 if is_gentle else 0.01
    return Recipe(layers=layers, learning_rate=rate, batch_size=100, epochs=40, l1=1.5e-4)


# A first layer in which most neurons watch one stroke.
# L1 makes each watch few pixels, and dropping pixels makes it watch neighbours that stand in
# for one another. Weight decay and the second dropout stop it from hiding a large pattern in
# faint weights that the next layer amplifies.
STROKES = Recipe(
    layers=(Dropout(0.1), Dense(24, "sigmoid"), Dropout(0.1), Dense(128, "relu")),
    learning_rate=0.01,
    batch_size=100,
    epochs=15,
    l1=6e-4,
    weight_decay=0.12,
)

# The textbooks' network: strokes, then loops and lines, then digits.
# It is made to be so. Each first-layer neuron is held to a stroke, and geometry tells most of
# the second layer when to fire. The other neurons there learn whatever is still missing.
PARTS = Recipe(
    layers=(Dense(64, "relu"), Dense(16, "sigmoid")),
    strokes=True,
    parts=tuple(_HINT_WEIGHTS),
    hint_weights=tuple(_HINT_WEIGHTS.values()),
    learning_rate=0.02,
    batch_size=128,
    epochs=60,
)

# The fastest way to 99%: one epoch.
# The stride spares three quarters of the first layer, and skipping half of the backward passes.
QUICK = Recipe(
    layers=(Conv(16, 5, stride=2), Conv(32, 3), MaxPool(), Dense(128, "relu")),
    learning_rate=0.008,
    schedule="one-cycle",
    batch_size=64,
    epochs=1,
    weight_decay=0.05,
    label_smoothing=0.1,
    skip_within=0.05,
)

# A small network that learns in about ten seconds.
CNN = Recipe(
    layers=(Conv(16, 5), MaxPool(), Conv(32, 3), MaxPool(), Dense(128, "relu")),
    learning_rate=0.006,
    schedule="one-cycle",
    batch_size=64,
    epochs=6,
    weight_decay=0.05,
    augmentation=Augmentation(shift=1.5, rotation=12, scale=0.12, elastic=1.5, stroke=0.5),
)

# The shipped model. In half precision it fits in a megabyte.
BEST = Recipe(
    layers=(
        Conv(32, 3),
        Conv(32, 3),
        MaxPool(),
        Conv(64, 3),
        Conv(96, 3),
        MaxPool(),
        Conv(192, 3),
        Dense(256, "relu"),
        Dropout(0.3),
    ),
    learning_rate=0.002,
    schedule="one-cycle",
    batch_size=128,
    epochs=45,
    weight_decay=0.1,
    augmentation=Augmentation(
        shift=3.2,
        rotation=18,
        scale=0.17,
        stretch=0.25,
        shear=0.25,
        elastic=2.5,
        stroke=0.8,
        world_styles=0.2,
        non_digits=0.05,
    ),
)

# The shipped model for very small chips.
# Its weights and each neuron's scale and bias fill 11,000 bytes, and the two largest pictures
# between its layers fill 2,000.
TINY = Recipe(
    layers=(Conv(8, 5), MaxPool(), Conv(32), MaxPool(), Conv(32, padding="same"), Conv(22)),
    weight_bits=4,
    learning_rate=0.005,
    schedule="one-cycle",
    batch_size=128,
    epochs=240,
    weight_decay=0.02,
    label_smoothing=0.05,
    augmentation=Augmentation(
        shift=1.5, rotation=12, scale=0.12, stretch=0.1, shear=0.1, elastic=1.5, stroke=0.4
    ),
)
