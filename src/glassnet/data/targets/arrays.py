"""Right answers that come as an array, a list or a frame."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from glassnet.data.encoder import finite_numbers, unmasked
from glassnet.data.targets.answers import Amounts, Targets, Task, looks_like_classes
from glassnet.data.targets.decoders import Decoder
from glassnet.errors import GlassnetError, check_choice
from glassnet.nn import Array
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
