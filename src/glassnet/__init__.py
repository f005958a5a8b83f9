"""Small neural networks that you can train in a blink, see inside, and carry onto a micro:bit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from glassnet import blas

if TYPE_CHECKING:
    from glassnet.data.augmentation import Augmentation as Augmentation
    from glassnet.errors import GlassnetError as GlassnetError
    from glassnet.explain.gradients import check_gradients as check_gradients
    from glassnet.explain.gradients import compare_gradients as compare_gradients
    from glassnet.importing.files import import_model as import_model
    from glassnet.importing.sources import from_weights as from_weights
    from glassnet.kinds.pictures.digits import mnist as mnist
    from glassnet.kinds.recordings.reader import from_recordings as from_recordings
    from glassnet.kinds.text.reader import from_text as from_text
    from glassnet.model import Model as Model
    from glassnet.model import load as load
    from glassnet.model.recipe import Recipe as Recipe
    from glassnet.nn import Add as Add
    from glassnet.nn import Attention as Attention
    from glassnet.nn import AvgPool as AvgPool
    from glassnet.nn import Conv as Conv
    from glassnet.nn import Dense as Dense
    from glassnet.nn import Dropout as Dropout
    from glassnet.nn import Embedding as Embedding
    from glassnet.nn import Flatten as Flatten
    from glassnet.nn import MaxPool as MaxPool
    from glassnet.nn import RMSNorm as RMSNorm
    from glassnet.nn.layer import Gradient as Gradient
    from glassnet.nn.layer import Layer as Layer
    from glassnet.nn.own import Activation as Activation
    from glassnet.nn.own import Loss as Loss
    from glassnet.notebook.figures import figure as figure
    from glassnet.notebook.figures import inspect as inspect
    from glassnet.tasks.arrays import from_arrays as from_arrays
    from glassnet.tasks.catalog import read_data as read_data
    from glassnet.tasks.recipes.defaults import train as train
    from glassnet.training.evaluation import evaluate as evaluate
    from glassnet.training.trainer import Trainer as Trainer

# Each name is imported on first use, so that the command line starts at once.
_HOMES = {
    "data.augmentation": ["Augmentation"],
    "errors": ["GlassnetError"],
    "explain.gradients": ["check_gradients", "compare_gradients"],
    "importing.files": ["import_model"],
    "importing.sources": ["from_weights"],
    "model": ["Model", "load"],
    "model.recipe": ["Recipe"],
    "nn": ["Add", "AvgPool", "Conv", "Dense", "Dropout", "Flatten", "MaxPool"],
    "nn.layers.attention": ["Attention"],
    "nn.layers.embedding": ["Embedding"],
    "nn.layers.normalisation": ["RMSNorm"],
    "nn.layer": ["Gradient", "Layer"],
    "nn.own": ["Activation", "Loss"],
    "notebook.figures": ["figure", "inspect"],
    "tasks.arrays": ["from_arrays"],
    "tasks.catalog": ["read_data"],
    "kinds.pictures.digits": ["mnist"],
    "tasks.recipes.defaults": ["train"],
    "kinds.recordings.reader": ["from_recordings"],
    "kinds.text.reader": ["from_text"],
    "training.evaluation": ["evaluate"],
    "training.trainer": ["Trainer"],
}
__all__ = [name for names in _HOMES.values() for name in names]
__version__ = "0.3.0"

blas.limit_threads()


def __dir__() -> list[str]:
    return sorted(__all__)


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"glassnet.{module}"), name)
    raise AttributeError(f"module 'glassnet' has no attribute {name!r}")
