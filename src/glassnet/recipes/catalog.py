"""What the name or path after `train` and `evaluate` means."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from glassnet.data import idx
from glassnet.data.dataset import Dataset
from glassnet.data.decoders import ClassDecoder
from glassnet.data.digits import idx_dataset
from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.nn.rule import check_choice
from glassnet.recipe import Recipe
from glassnet.recipes import digits, logic
from glassnet.recipes.choices import Choices
from glassnet.training.preparation import split_rows

TRUTH_TABLES = ("xor", "counter", "register")
BUILT_IN = ("mnist", *TRUTH_TABLES)


@dataclass(frozen=True)
class Job:
    """Something ready to train."""

    name: str
    dataset: Dataset
    recipe: Recipe
    notes: list[str] = field(default_factory=list)  # decisions that the user should hear of


def prepare(
    data: str, choices: Choices, preset: str | None = None, boxes: int | None = None
) -> Job:
    if boxes is not None and data.lower() != "counter":
        raise GlassnetError("--boxes is for `glassnet train counter`.")
    if data.lower() in TRUTH_TABLES:
        if preset is not None:
            raise GlassnetError(f"--preset is for mnist and other IDX pictures, not for {data}.")
        dataset, recipe = _truth_table(data.lower(), 9 if boxes is None else boxes)
        return Job(data.lower(), dataset, choices.apply(recipe))
    return _picture_job(_idx_folder(data), choices, preset)


def examples_for(model: Model, data: str) -> Examples:
    """The examples that `data` offers for scoring, encoded as this model needs them."""
    if data.lower() in TRUTH_TABLES:
        dataset, _ = _truth_table(data.lower(), min(model.encoder.shape[0], logic.MAX_BOXES))
        if (dataset.encoder, dataset.decoder) != (model.encoder, model.decoder):
            raise GlassnetError(f"This model does not have the inputs and outputs of {data}.")
        return dataset.train
    folder = _idx_folder(data)
    split = idx.read_split(folder, "test") or idx.read_split(folder, "train")
    if split is None:
        raise GlassnetError(f"{folder} has no IDX files whose names say train, test or t10k.")
    if model.encoder.kind != "pixels" or not isinstance(model.decoder, ClassDecoder):
        raise GlassnetError(f"{data} holds pictures in classes, which this model did not learn.")
    return Examples(model.encoder.encode(split.images), model.decoder.encode(split.labels))


def _truth_table(name: str, boxes: int) -> tuple[Dataset, Recipe]:
    if name == "counter":
        return logic.counter(boxes), logic.counter_recipe(boxes)
    if name == "register":
        return logic.register(), logic.register_recipe()
    return logic.xor(), logic.xor_recipe()


def _picture_job(folder: Path, choices: Choices, preset: str | None) -> Job:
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
    return Job(folder.resolve().name, dataset, recipe, notes)


def _idx_folder(data: str) -> Path:
    if data.lower() == "mnist":
        return idx.MNIST_FOLDER
    path = Path(data)
    if not path.exists():
        raise GlassnetError(f"{data} does not exist. Name your data, or {', '.join(BUILT_IN)}.")
    if not idx.is_idx_folder(path):
        raise GlassnetError(f"{data} is not a folder of IDX files.")
    return path
