"""What the name or path after `train` and `evaluate` means."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from glassnet.data import idx
from glassnet.data.dataset import Dataset
from glassnet.data.decoders import ClassDecoder
from glassnet.data.digits import idx_dataset
from glassnet.errors import GlassnetError, check_choice
from glassnet.model import Model
from glassnet.nn import Dense, Examples
from glassnet.recipe import Recipe
from glassnet.recipes import digits, logic
from glassnet.recipes.choices import Choices
from glassnet.recipes.convolutional import suited_to
from glassnet.recipes.job import DataOptions, Job
from glassnet.training.preparation import split_rows

TRUTH_TABLES = ("xor", "counter", "register")
BUILT_IN = ("mnist", *TRUTH_TABLES)
_NO_OPTIONS = DataOptions()


def prepare(
    data: str, choices: Choices, preset: str | None = None, options: DataOptions = _NO_OPTIONS
) -> Job:
    name = data.lower()
    folder = None if name in TRUTH_TABLES else _idx_folder(data)
    if folder is not None:
        options.allow_only(data)
        return _idx_job(folder, choices, preset)
    if preset is not None:
        raise GlassnetError(f"--preset is for mnist and other IDX pictures, not for {data}.")
    if name in TRUTH_TABLES:
        options.allow_only(data, *(["boxes"] if name == "counter" else []))
        dataset, recipe = _truth_table(name, 9 if options.boxes is None else options.boxes)
        for_layers = logic.xor_recipe if name == "xor" else None
        return _truth_table_job(name, dataset, choices.apply(recipe, for_layers))

    from glassnet.recipes.own_data import file_job  # Polars and Pillow are slow to load

    return file_job(Path(data), choices, options)


def examples_for(model: Model, data: str, options: DataOptions = _NO_OPTIONS) -> Examples:
    """The examples that `data` offers for scoring, encoded as this model needs them."""
    if data.lower() in TRUTH_TABLES:
        dataset, _ = _truth_table(data.lower(), min(model.encoder.shape[0], logic.MAX_BOXES))
        if (dataset.encoder, dataset.decoder) != (model.encoder, model.decoder):
            raise GlassnetError(f"This model does not have the inputs and outputs of {data}.")
        return dataset.train
    if (folder := _idx_folder(data)) is not None:
        return _idx_examples(model, folder, data)

    from glassnet.recipes.own_data import file_examples

    examples, notes = file_examples(model, Path(data), options)
    for note in notes:
        logging.getLogger(__name__).warning(note)
    return examples


def _truth_table(name: str, boxes: int) -> tuple[Dataset, Recipe]:
    if name == "counter":
        return logic.counter(boxes), logic.counter_recipe(boxes)
    if name == "register":
        return logic.register(), logic.register_recipe()
    return logic.xor(), logic.xor_recipe()


def _truth_table_job(name: str, dataset: Dataset, recipe: Recipe) -> Job:
    if any(isinstance(layer, Dense) and layer.activation != "linear" for layer in recipe.layers):
        return Job(name, dataset, recipe)
    # A linear network ends in the same place wherever it starts.
    note = "With no hidden layer, or only linear ones, each output can draw just one straight line."
    return Job(name, dataset, replace(recipe, restarts=0), (note,))


def _idx_job(folder: Path, choices: Choices, preset: str | None) -> Job:
    if preset is None:
        recipe = choices.apply(digits.dense_recipe(), digits.dense_recipe)
    else:
        check_choice("preset", preset, tuple(digits.PRESETS))
        recipe = choices.apply(digits.PRESETS[preset]())
    dataset, notes = idx_dataset(folder), []
    if dataset.test is None:
        kept, held_out = split_rows(len(dataset.train), 0.1, np.random.default_rng(0))
        dataset = replace(
            dataset, train=dataset.train.take(kept), test=dataset.train.take(held_out)
        )
        notes.append(f"{folder} has no test files, so a tenth of its pictures is kept for testing.")
    return Job(folder.resolve().name, dataset, suited_to(dataset, recipe), tuple(notes))


def _idx_examples(model: Model, folder: Path, data: str) -> Examples:
    split = idx.read_split(folder, "test") or idx.read_split(folder, "train")
    if split is None:
        raise GlassnetError(f"{folder} has no IDX files whose names say train, test or t10k.")
    if model.encoder.kind != "pixels" or not isinstance(model.decoder, ClassDecoder):
        raise GlassnetError(f"{data} holds pictures in classes, which this model did not learn.")
    # A model that learned from folders has the class "7", where IDX files have 7.
    decoder = model.decoder.model_copy(update={"names": tuple(map(str, model.decoder.names))})
    return Examples(model.encoder.encode(split.images), decoder.encode(split.labels.astype(str)))


def _idx_folder(data: str) -> Path | None:
    if data.lower() == "mnist":
        return idx.MNIST_FOLDER
    path = Path(data)
    if not data or not path.exists():
        raise GlassnetError(f"{data} does not exist. Name your data, or {', '.join(BUILT_IN)}.")
    return path if idx.is_idx_folder(path) else None
