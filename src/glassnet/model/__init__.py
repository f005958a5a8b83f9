"""The model, its recipe, its history and its file."""

from glassnet.model.model import SHIPPED_MODELS, Model, load, shipped

__all__ = ["SHIPPED_MODELS", "Model", "load", "shipped"]
