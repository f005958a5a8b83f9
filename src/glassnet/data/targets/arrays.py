"""Datasets from what is already in memory: arrays, frames, or columns that have been read."""

from collections.abc import Callable, Mapping
from typing import Any, get_args

import numpy as np

from glassnet.data.codecs import AnyEncoder, Decoder
from glassnet.data.dataset import Builder, Dataset, Subset
from glassnet.data.encoder import finite_numbers, unmasked
from glassnet.data.tables.values import Values, encode_columns, number_columns
from glassnet.data.targets.amounts import Amounts
from glassnet.data.targets.answers import Targets, Task, looks_like_classes
from glassnet.errors import GlassnetError, check_choice
from glassnet.kinds.pictures.encoder import PixelsEncoder, looks_like_mnist
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.kinds.tables.fitting import fit_columns
from glassnet.nn import Array, Examples
from glassnet.wording import quoted


def encode_answers(decoder: Decoder, y: object) -> Any:
    """More targets, for a decoder that is already fitted."""
    values = _answer_array(y)
    if decoder.kind != "class":
        values = finite_numbers(values)
    elif _is_one_hot(values):
        values = values.argmax(axis=1)
    if values.size != len(values) * (1 if decoder.kind == "class" else decoder.size):
        raise GlassnetError(f"y has shape {values.shape}, which does not fit the model's answers.")
    names, wanted = _column_names(y), decoder.output_names()
    if values.ndim == 2 and sorted(names) == sorted(wanted):
        values = values[:, [names.index(name) for name in wanted]]
    return decoder.encode(values)


def read_answers(y: object, task: Task | None = None) -> Targets:
    if task is not None:
        check_choice("task", task, get_args(Task))
    values, name = _answer_array(y), getattr(y, "name", None)
    name = name if name and isinstance(name, str) else "value"
    if values.ndim == 2:
        if task == "regression" or not np.isin(values, (0, 1)).all():
            return _several_amounts(values, _column_names(y), task)
        if not _is_one_hot(values):
            return Targets(values.astype(np.float32), name=name)
        values, task = values.argmax(axis=1), "classification"
    is_numeric = values.dtype.kind in "iuf"
    if task == "regression" or (task is None and is_numeric and not looks_like_classes(values)):
        return Targets(finite_numbers(values).astype(np.float64), name=name)
    classes, codes = np.unique(values, return_inverse=True)
    if len(classes) < 2:
        raise GlassnetError(f"y has only one class, {quoted(classes[0])}. Learning needs two.")
    return Targets(codes, tuple(classes.tolist()), name)


def _several_amounts(values: Array, names: list[str], task: Task | None) -> Amounts:
    if task == "classification" or values.dtype.kind not in "biuf":
        raise GlassnetError(
            f"y has shape {values.shape}. Give one class for each example, or rows of 0 and 1, or"
            " rows of amounts."
        )
    if len(set(names)) != values.shape[1]:
        names = [f"y{number + 1}" for number in range(values.shape[1])]
    columns = zip(finite_numbers(values).astype(np.float64).T, names, strict=True)
    return Amounts.of([Targets(column, name=name) for column, name in columns])


def _column_names(y: Any) -> list[str]:
    names = y if isinstance(y, Mapping) else getattr(y, "columns", ())
    return [name for name in names if isinstance(name, str)]


def array_builder(x: object, answers: Targets) -> tuple[Builder, tuple[str, ...]]:
    x = unmasked(x)
    matrix = _numeric_array(x)
    notes: list[str] = []
    if matrix is not None and matrix.ndim > 2:
        return pictures_builder(matrix, answers), ()
    if matrix is None:
        columns, header = _read_frame(x, notes)
    else:
        if matrix.ndim == 0 or not matrix.size:
            raise GlassnetError(f"x has shape {matrix.shape}, so there is nothing to learn from.")
        cells = number_columns(matrix.reshape(len(matrix), -1))
        columns = {f"x{number}": values for number, values in enumerate(cells, 1)}
        header = tuple(columns)
    _check_lengths(len(next(iter(columns.values()))), answers)
    target = answers.name * (answers.name not in header)
    return table_builder(columns, answers, header, target), tuple(notes)


def table_builder(
    columns: Mapping[str, Values], answers: Targets, header: tuple[str, ...], target: str
) -> Builder:
    def build(train: Array, test: Array | None) -> Dataset:
        fitted = fit_columns(columns, answers, train)
        encoder = TableEncoder(columns=fitted, target=target, header=header)
        return _dataset(
            encoder,
            lambda rows: encode_columns(fitted, columns.values(), rows),
            answers,
            train,
            test,
        )

    return build


def pictures_builder(images: Array, answers: Targets) -> Builder:
    _check_lengths(len(images), answers)
    shape = images.shape[1:] if images.ndim > 3 else (*images.shape[1:], 1)
    if len(shape) != 3 or shape[2] not in (1, 3) or not images.size:
        raise GlassnetError(
            f"x has shape {images.shape}. Pictures are (n, height, width), or that and then 1 or 3"
            " channels."
        )
    encoder = PixelsEncoder(height=shape[0], width=shape[1], channels=1 if shape[2] == 1 else 3)
    pixels = encoder.encode(images)
    sample = pixels[:200, ..., 0] * (1 if pixels.dtype == np.uint8 else 255)
    if encoder.channels == 1 and looks_like_mnist(sample):
        # Preparing a digit drops stray marks, which in an i or a ÷ are meant.
        is_digits = all(str(name).isdecimal() for name in answers.classes)
        encoder = encoder.model_copy(update={"style": "digit" if is_digits else "drawing"})
    return lambda train, test: _dataset(encoder, pixels.__getitem__, answers, train, test)


def _dataset(
    encoder: AnyEncoder,
    inputs: Callable[[Array], Array],
    answers: Targets,
    train: Array,
    test: Array | None,
) -> Dataset:
    decoder = answers.fit(train)

    def examples(rows: Array) -> Examples:
        targets = answers.targets(decoder, rows)
        return Subset(inputs(rows), targets, encoder=encoder, decoder=decoder, rows=rows)

    return Dataset(encoder, decoder, examples(train), None if test is None else examples(test))


def _answer_array(y: Any) -> Array:
    """Numbers, booleans or text, with none missing. A single column is flattened."""
    try:
        values = np.asarray(unmasked([*y.values()] if isinstance(y, Mapping) else y))
        values = values.T if isinstance(y, Mapping) else values
    except ValueError as error:
        raise GlassnetError(f"y is not a regular array: {error}") from error
    values = values[:, 0] if values.ndim == 2 and values.shape[1] == 1 else values
    if values.ndim not in (1, 2) or not values.size or values.dtype.kind not in "biufUSOT":
        raise GlassnetError(f"y must hold an answer for each example, not {y!r:.40}.")
    is_missing = np.zeros(1, bool)
    if values.dtype.kind == "f":
        is_missing = ~np.isfinite(values)
    elif values.dtype.kind in "USOT":  # among texts, NumPy has already spelled NaN out
        is_missing = np.isin(values.astype(np.dtypes.StringDType()), ("nan", "<NA>", "NaT"))
        if values.dtype.kind == "O":
            is_missing |= np.array([value is None for value in values.flat]).reshape(values.shape)
    if is_missing.any():
        row = np.unravel_index(is_missing.argmax(), values.shape)[0]
        raise GlassnetError(f"y is missing or infinite in row {row + 1:,}. Leave that row out.")
    values = np.array(values.tolist()) if values.dtype.kind in "OT" else values
    return values.astype(str) if values.dtype.kind in "SO" else values


def _is_one_hot(values: Array) -> bool:
    is_bits = values.ndim == 2 and np.isin(values, (0, 1)).all()
    return bool(is_bits and (values.sum(axis=1) == 1).all())


def _numeric_array(x: object) -> Array | None:
    """`x` as an array, if it has nothing but numbers and no column names."""
    if hasattr(x, "columns") or isinstance(x, Mapping):
        return None
    try:
        array = np.asarray(x)
    except ValueError:
        return None
    if array.dtype.kind == "c":
        raise GlassnetError("x has complex numbers. A network takes real ones.")
    return array if array.dtype.kind in "biuf" else None


def _read_frame(x: object, notes: list[str]) -> tuple[dict[str, Values], tuple[str, ...]]:
    # Imported here, as plain arrays have no need of them.
    from glassnet.data.tables.files.frames import as_table
    from glassnet.data.tables.roles.inference import read_inputs, used_columns

    table = as_table(x, "x")
    readings = read_inputs(table, np.arange(len(table))).values()
    for (name, _, detail), values, note, *_ in readings:
        if note or values is None:
            notes.append(note or f"Set aside {quoted(name)}: {detail}.")
    return used_columns(readings), table.names


def _check_lengths(examples: int, answers: Targets) -> None:
    if examples != len(answers.values):
        raise GlassnetError(f"x has {examples:,} examples, but y has {len(answers.values):,}.")
