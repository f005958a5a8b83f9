"""Recipes for MNIST, and for other pictures like it."""

from dataclasses import replace

from glassnet.nn import AnyLayer, Dense, Dropout
from glassnet.recipe import Recipe
from glassnet.recipes.convolutional import best_recipe, cnn_recipe

TEXTBOOK_LAYERS = (Dense(16, "sigmoid"), Dense(16, "sigmoid"))
_NARROW = 32  # up to this width, a first layer gains from L1
_WIDE_RECIPE = Recipe(
    learning_rate=0.005, batch_size=128, epochs=15, weight_decay=0.05, label_smoothing=0.05
)


def dense_recipe(layers: tuple[AnyLayer, ...] = TEXTBOOK_LAYERS) -> Recipe:
    """The defaults for these hidden layers, chosen on a validation split."""
    first = next((layer for layer in layers if isinstance(layer, Dense)), None)
    if first is None or first.neurons > _NARROW:
        return replace(_WIDE_RECIPE, layers=layers)
    is_gentle = first.activation == "sigmoid" and len(layers) <= 2  # so it can take larger steps
    rate = 0.02 if is_gentle else 0.01
    return Recipe(layers=layers, learning_rate=rate, batch_size=100, epochs=40, l1=1.5e-4)


def strokes_recipe() -> Recipe:
    """A first layer in which most neurons watch one stroke.

    L1 makes each watch few pixels, and dropping pixels makes it watch neighbours that stand in
    for one another. Weight decay and the second dropout stop it from hiding a large pattern in
    faint weights that the next layer amplifies.
    """
    return Recipe(
        layers=(Dropout(0.1), Dense(24, "sigmoid"), Dropout(0.1), Dense(128, "relu")),
        learning_rate=0.01,
        batch_size=100,
        epochs=15,
        l1=6e-4,
        weight_decay=0.12,
    )


PRESETS = {"strokes": strokes_recipe, "cnn": cnn_recipe, "best": best_recipe}
