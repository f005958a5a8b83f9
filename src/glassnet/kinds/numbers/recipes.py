"""Recipes for truth tables, which are learned until every row is right, and for points."""

from glassnet.data.dataset import Dataset
from glassnet.kinds.tables.recipes import table_recipe
from glassnet.model.recipe import Recipe
from glassnet.nn import AnyLayer, Dense
from glassnet.tasks.recipes.choices import Choices

_XOR_LAYERS = (Dense(2, "sigmoid"),)
_SIZES: dict[str, tuple[int, ...]] = {"xor": (6,), "circle": (4,), "spiral": (8, 8, 8)}


def numbers_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    match dataset.defaults or dataset.built_in:
        case "xor":
            return xor_recipe(choices.layers_over(xor_recipe()))
        case "counter":
            return counter_recipe(dataset.encoder.shape[0])
        case "register":
            return register_recipe()
        case "points":
            return points_recipe(dataset.name)
    return table_recipe(dataset, choices)


def xor_recipe(layers: tuple[AnyLayer, ...] = _XOR_LAYERS) -> Recipe:
    """On the textbook's network, plain SGD gets stuck half as often as Adam."""
    is_textbook = layers == _XOR_LAYERS
    return Recipe(
        layers=layers,
        optimizer="sgd" if is_textbook else "adam",
        learning_rate=4 if is_textbook else 0.05,
        schedule="constant",
        batch_size=4,
        epochs=2500,
        tolerance=0.03,
        restarts=30,
    )


def counter_recipe(boxes: int = 9) -> Recipe:
    return Recipe(
        layers=(Dense(9 if boxes <= 9 else 32, "tanh"),) * 4,
        learning_rate=0.02 if boxes <= 9 else 0.005,
        schedule="constant",
        batch_size=2**boxes,
        epochs=2000,
        tolerance=0.1,
        restarts=10,
    )


def register_recipe() -> Recipe:
    return Recipe(
        layers=(Dense(32, "tanh"),),
        learning_rate=0.03,
        schedule="constant",
        batch_size=40,
        epochs=2000,
        tolerance=0.01,
        restarts=10,
    )


def points_recipe(problem: str) -> Recipe:
    layers = tuple(Dense(size, "tanh") for size in _SIZES.get(problem, (6, 4)))
    epochs = 500 if problem == "spiral" else 200
    return Recipe(layers=layers, learning_rate=0.02, batch_size=25, epochs=epochs)
