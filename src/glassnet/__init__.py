"""Small neural networks that you can train in a blink, see inside, and carry onto a micro:bit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glassnet.data.arrays import from_arrays
    from glassnet.data.augmentation import Augmentation
    from glassnet.data.digits import mnist
    from glassnet.errors import GlassnetError
    from glassnet.model import Model, load
    from glassnet.nn import Conv, Dense, Dropout, Flatten, MaxPool
    from glassnet.recipe import Recipe
    from glassnet.training.evaluation import evaluate
    from glassnet.training.trainer import Trainer, train

__all__ = [
    "Augmentation",
    "Conv",
    "Dense",
    "Dropout",
    "Flatten",
    "GlassnetError",
    "MaxPool",
    "Model",
    "Recipe",
    "Trainer",
    "evaluate",
    "from_arrays",
    "load",
    "mnist",
    "train",
]

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "data.arrays": ["from_arrays"],
    "data.augmentation": ["Augmentation"],
    "data.digits": ["mnist"],
    "errors": ["GlassnetError"],
    "model": ["Model", "load"],
    "nn": ["Conv", "Dense", "Dropout", "Flatten", "MaxPool"],
    "recipe": ["Recipe"],
    "training.evaluation": ["evaluate"],
    "training.trainer": ["Trainer", "train"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"glassnet.{module}"), name)
    raise AttributeError(f"module 'glassnet' has no attribute {name!r}")
