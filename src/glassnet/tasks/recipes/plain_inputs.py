"""A very small network gets a table's inputs without their detail, and so still fits a board."""

from dataclasses import replace

import numpy as np

from glassnet.data.columns import NumberColumn
from glassnet.data.dataset import Dataset
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.model.recipe import Recipe

_TINY, _SMALL = 16, 32  # neurons in the first layer
_FEW_INPUTS = 48


def suited_to(recipe: Recipe, dataset: Dataset) -> Dataset:
    neurons = recipe.sizes[0] if recipe.sizes else 0
    is_wide = dataset.encoder.shape[0] > _FEW_INPUTS
    return _plain(dataset) if neurons <= (_SMALL if is_wide else _TINY) else dataset


def _plain(dataset: Dataset) -> Dataset:
    encoder = dataset.encoder
    if not isinstance(encoder, TableEncoder):
        return dataset
    columns, is_kept = list(encoder.columns), []
    for i, column in enumerate(columns):
        if isinstance(column, NumberColumn):
            is_kept += [not curve.is_detail for curve in column.curves]
            curves = tuple(curve for curve in column.curves if not curve.is_detail)
            columns[i] = column.model_copy(update={"curves": curves})
        else:
            is_kept += [True] * column.width
    train, test = (
        part and replace(part, inputs=np.compress(is_kept, np.asarray(part.inputs), axis=1))
        for part in (dataset.train, dataset.test)
    )
    assert train is not None
    encoder = encoder.model_copy(update={"columns": tuple(columns)})
    folds = tuple(map(_plain, dataset.folds))
    return replace(dataset, encoder=encoder, train=train, test=test, folds=folds)
