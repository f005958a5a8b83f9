"""The recipe for a user's own table."""

import math
from dataclasses import replace

import numpy as np

from glassnet.data.columns import NumberColumn
from glassnet.data.dataset import Dataset
from glassnet.kinds.tables.sentences import sentence_recipe
from glassnet.kinds.tables.transforms import FEWEST_FOR_DETAIL
from glassnet.model.recipe import Recipe
from glassnet.nn import Dense
from glassnet.tasks.recipes.choices import Choices

_TINY, _SMALL = 16, 32  # neurons in the first layer
_FEW_INPUTS = 48


def table_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    """The fewer the rows, the stronger the penalties, from which tuning then starts."""
    if dataset.encoder.has_text:
        return sentence_recipe(dataset)
    rows, inputs = len(dataset.train), dataset.encoder.shape[0]
    batch_size = max(4, min(rows // 12, 32)) if rows < 10_000 else 128 if rows < 100_000 else 256
    # A curve through one or two inputs needs room to bend, and time to.
    caution = min(inputs / 4, 1) ** 2 / (rows + 100)
    fewest_updates = 700 if inputs > 2 else 2_000
    fewest_epochs = max(5, math.ceil(fewest_updates / math.ceil(rows / batch_size)))
    epochs = max(fewest_epochs, min(30, 1_000_000 // rows))
    # Fewer rows cannot spare a tenth, and more are not seen often enough to be learned by heart.
    stops_early = rows >= 3_000 and epochs > 5
    decay = 300 * caution * max(batch_size / 32, 1) + 0.2 * stops_early
    l1 = (0.7 if dataset.decoder.kind == "number" else 0.25) * caution
    if dataset.decoder.kind == "class" and 1_000 <= rows < 100_000 and inputs >= 16:
        # Such classes are mostly noisy, and with many inputs the noise is soon learned by heart.
        l1, decay, epochs = 4 * l1, decay + 0.3, min(epochs, 20)
    if stops_early and dataset.split and dataset.split.kind == "time":
        # A few stretches of a series are too poor a guide to when to stop, so the run is short.
        stops_early, epochs = False, min(epochs, max(5, 2_000 * batch_size // rows))
    # The smaller network is as good for these, and fits a board.
    is_small = rows < 3_000 or (dataset.decoder.kind == "class" and len(dataset.encoder.fields) < 5)
    # Tuning trains about twenty times, so it takes fewer and longer steps, which are as good.
    tune = 50 <= rows < 3_000
    stride = min(2.5, 32 / batch_size) if tune and inputs > 2 else 1
    return Recipe(
        layers=tuple(Dense(size, "relu") for size in ((64, 48) if is_small else (128, 64))),
        learning_rate=round((0.007 if rows < 1_000 else 0.005) * math.sqrt(stride), 3),
        batch_size=round(batch_size * stride),
        epochs=epochs,
        validation=0.1 if stops_early else 0.0,
        patience=10 if stops_early else None,
        l1=l1,
        weight_decay=decay * math.sqrt(stride),
        tune=tune,
    )


def without_detail(dataset: Dataset, recipe: Recipe, by_sizes: bool) -> Dataset:
    """A very small network gets no bins and no single hours, and so still fits a board.

    Nor does a user's own network for a small table, whose inputs are then the ones they expect.
    """
    neurons = recipe.sizes[0] if recipe.sizes else 0
    is_wide = dataset.encoder.shape[0] > _FEW_INPUTS
    is_tiny = by_sizes and neurons <= (_SMALL if is_wide else _TINY)
    is_own = recipe.sizes != table_recipe(dataset, Choices()).sizes
    is_unwanted = is_tiny or (is_own and len(dataset.train) < FEWEST_FOR_DETAIL)
    return _plain(dataset) if is_unwanted else dataset


def _plain(dataset: Dataset) -> Dataset:
    columns, is_kept = list(dataset.encoder.fields), []
    for i, column in enumerate(columns):
        if isinstance(column, NumberColumn):
            is_kept += [not curve.is_detail for curve in column.curves]
            curves = tuple(curve for curve in column.curves if not curve.is_detail)
            columns[i] = column.model_copy(update={"curves": curves})
        else:
            is_kept += [True] * column.width
    train, test = (
        replace(part, inputs=np.compress(is_kept, np.asarray(part.inputs), axis=1))
        if part and not all(is_kept)  # a copy of a text's inputs would be large
        else part
        for part in (dataset.train, dataset.test)
    )
    assert train is not None
    encoder = dataset.encoder.model_copy(update={"columns": tuple(columns)})
    folds = tuple(map(_plain, dataset.folds))
    return replace(dataset, encoder=encoder, train=train, test=test, folds=folds, refit=None)
