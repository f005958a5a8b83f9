"""Datasets from a matrix, a frame, or columns that have been read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from glassnet.data.dataset import Builder, Dataset
from glassnet.data.tables.values import Values, encode_columns, number_columns
from glassnet.data.targets.answers import Targets
from glassnet.data.targets.arrays import read_answers
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.kinds.tables.fitting import fit_columns
from glassnet.kinds.tables.splitting import plan_for_rows
from glassnet.kinds.tables.transforms import has_detail
from glassnet.nn import Array
from glassnet.tasks.options import DataOptions
from glassnet.tasks.splitting import Unsplit
from glassnet.training.splits import SMALL
from glassnet.wording import quoted


def from_arrays(x: Any, y: object, options: DataOptions, file: File | None) -> Unsplit:
    answers, notes = read_answers(y, options.task), list[str]()
    if not (isinstance(x, np.ndarray) and x.dtype.kind in "biuf"):
        columns, header = _read_frame(x, options.keep, notes)
    elif x.ndim == 0 or not x.size:
        raise GlassnetError(f"x has shape {x.shape}, so there is nothing to learn from.")
    else:
        columns = {f"x{i}": v for i, v in enumerate(number_columns(x.reshape(len(x), -1)), 1)}
        header = tuple(columns)
    answers.check_count(len(next(iter(columns.values()))))
    build = table_builder(columns, answers, header, answers.name * (answers.name not in header))
    plan = partial(plan_for_rows, columns, answers, np.arange(len(answers.values)))
    return Unsplit(build, answers, plan, (*answers.notes_on_file(file, "rows", x), *notes))


def table_builder(
    columns: Mapping[str, Values], answers: Targets, header: tuple[str, ...], target: str
) -> Builder:
    def build(train: Array, test: Array | None) -> Dataset:
        fitted = fit_columns(columns, answers, train)
        encoder = TableEncoder(columns=fitted, target=target, header=header)
        inputs = partial(encode_columns, fitted, columns.values())
        dataset = answers.dataset(encoder, inputs, train, test)
        # Bins that were cut to suit all the answers would flatter a part of them.
        if len(train) > SMALL or not has_detail(fitted):
            return dataset
        return replace(dataset, refit=partial(build_within, train))

    def build_within(rows: Array, train: Array, test: Array | None) -> Dataset:
        return build(rows[train], None if test is None else rows[test])

    return build


def _read_frame(
    x: object, keep: Sequence[str] | None, notes: list[str]
) -> tuple[dict[str, Values], tuple[str, ...]]:
    # Imported here, as plain arrays have no need of them.
    from glassnet.data.tables.files.frames import as_table
    from glassnet.data.tables.roles.inference import read_inputs, used_columns

    table = as_table(x, "x")
    readings = read_inputs(table, np.arange(len(table)), kept=table.choose_all(keep)).values()
    for (name, _, detail), values, note, *_ in readings:
        if note or values is None:
            notes.append(note or f"Set aside {quoted(name)}: {detail}.")
    return used_columns(readings), table.names
