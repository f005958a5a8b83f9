"""Fitting an encoding to a table's columns, from the rows that are learned and no others."""

from collections.abc import Mapping

import numpy as np

from glassnet.data.columns import CategoryColumn, Column, NumberColumn
from glassnet.data.sentences import fit_sentences
from glassnet.data.tables.values import Labels, Numbers, Sentences, Values, encode_columns
from glassnet.data.targets.answers import Targets
from glassnet.kinds.tables.binning import FEWEST_FOR_BINS, find_bins, unexplained
from glassnet.kinds.tables.transforms import fit_numbers
from glassnet.nn import Array

_SAMPLE = 30_000
_MOST_CLASSES = 20
_MOST_NUMBERS = 200  # more are pixels or a spectrum, where no one column has steps
_WIDEST = 1_000
_MOST_BINS = 160
_CELLS_FOR_BINS = 8_000_000
_CELLS_FOR_CATEGORIES = 20_000_000
_INPUTS_A_COLUMN = 10
_BEYOND_CHANCE = 11  # as chi-squared, which 1 in 1,000 columns reach by chance
_MOST_PIECES, _CELLS_FOR_PIECES = 12_000, 130_000_000


def fit_columns(cells: Mapping[str, Values], answers: Targets, rows: Array) -> tuple[Column, ...]:
    sample = np.sort(np.random.default_rng(0).permutation(rows)[:_SAMPLE])
    wanted = _as_matrix(answers, sample)
    labels = {name: values for name, values in cells.items() if isinstance(values, Labels)}
    chosen = _choose_categories(labels, rows, sample, wanted, len(cells))
    texts = sum(isinstance(values, Sentences) for values in cells.values()) or 1
    pieces = max(min(_MOST_PIECES, _CELLS_FOR_PIECES // len(rows)), _WIDEST) // texts + 1
    columns: list[Column] = [
        fit_numbers(name, values, rows, _tells(np.isnan(values.values[sample]), wanted))
        if isinstance(values, Numbers)
        else fit_sentences(name, values.pieces_in(sample), wanted, pieces)
        if isinstance(values, Sentences)
        else _category_column(name, values, chosen[name])
        for name, values in cells.items()
    ]
    is_narrow = (
        len(cells) - len(labels) <= _MOST_NUMBERS and sum(c.width for c in columns) < _WIDEST
    )
    if len(rows) < FEWEST_FOR_BINS or not is_narrow:
        return tuple(columns)
    numbers = {
        i: (column, values.values[sample].astype(np.float64))
        for i, (column, values) in enumerate(zip(columns, cells.values(), strict=True))
        if isinstance(column, NumberColumn) and isinstance(values, Numbers)
        if column.kind == "number"
    }
    errors = unexplained(encode_columns(columns, cells.values(), sample), wanted)
    room = min(_MOST_BINS, _CELLS_FOR_BINS // len(rows))
    for i, bins in find_bins(numbers, errors, room).items():
        column = numbers[i][0]
        columns[i] = column.model_copy(update={"curves": (*column.curves, *bins)})
    return tuple(columns)


def _tells(is_empty: Array, wanted: Array) -> bool:
    """Whether the rows that leave a cell empty have other answers than the rest."""
    if not is_empty.any():
        return False
    surplus = (is_empty - is_empty.mean()) @ wanted
    by_chance = len(wanted) * is_empty.var() * wanted.var(axis=0)
    return bool((surplus**2 > _BEYOND_CHANCE * by_chance + 1e-9).any())


def _category_column(name: str, labels: Labels, codes: Array) -> CategoryColumn:
    words = [labels.names[code] for code in codes]
    hashing = labels.hashing if words else None
    names = [*dict.fromkeys(map(hashing.pseudonym, words))] if hashing else words
    # In a tiny fold nothing may recur. The empty category matches no cell.
    column = CategoryColumn(name=name, categories=tuple(names) or ("",), hashing=hashing)
    column.meet(words)
    return column


def room_for_categories(rows: int, columns: int) -> int:
    """How many may have an input, so that memory keeps in proportion to the table's cells."""
    return max(min(_CELLS_FOR_CATEGORIES // rows, 2_000), _INPUTS_A_COLUMN * columns, 200)


def _choose_categories(
    labels: Mapping[str, Labels], rows: Array, sample: Array, wanted: Array, columns: int
) -> dict[str, Array]:
    """All that recur or, if those are too many, the ones that tell most about the answer."""
    common = {name: values.common(rows) for name, values in labels.items()}
    room = room_for_categories(len(rows), columns)
    if sum(map(len, common.values())) <= room:
        return common
    gains = {}
    for name, values in labels.items():
        codes, size = values.codes[sample] + 1, len(values.names) + 1
        sums = [np.bincount(codes, column - column.mean(), size) for column in wanted.T]
        gain = np.square(sums).sum(axis=0) / np.maximum(np.bincount(codes, minlength=size), 1)
        is_few = len(common[name]) <= _INPUTS_A_COLUMN // 2
        gains[name] = gain[common[name] + 1] + (np.inf if is_few else 0)
    least = np.sort(np.concatenate([*gains.values()]))[-room - 1]
    return {name: codes[gains[name] > least] for name, codes in common.items()}


def _as_matrix(answers: Targets, rows: Array) -> Array:
    values = answers.values[rows]
    if answers.classes:
        commonest = np.argsort(-np.bincount(values), kind="stable")[:_MOST_CLASSES]
        is_class: Array = values[:, None] == commonest
        return is_class.astype(np.float64)
    values = values.reshape(len(rows), -1)[:, :_MOST_CLASSES].astype(np.float64)
    spread = values.std(axis=0)
    scaled: Array = (values - values.mean(axis=0)) / np.where(spread, spread, 1)
    return scaled
