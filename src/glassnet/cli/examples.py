"""The examples on which `inspect` and `export` try a model."""

from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.recipes.catalog import BUILT_IN, examples_for


def known_examples(model: Model, data: str | None) -> Examples | None:
    """Those that the user named, or else those of the built-in data that the model learned."""
    if data is None and model.built_in in BUILT_IN:
        data = model.built_in
    return None if data is None else examples_for(model, data)
