"""NumPy's .npz files of examples and answers. Nothing is ever unpickled."""

import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from glassnet.data.answers import Task
from glassnet.data.arrays import array_builder, encode_arrays, read_answers
from glassnet.data.study import FEWEST, Study, hold_out
from glassnet.data.tables.spelling import words_of
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import listed, quoted

MAX_BYTES = 8_000_000_000
_INPUT_WORDS = {"x", "images", "image", "imgs", "data", "features", "inputs"}
_ANSWER_WORDS = {"y", "labels", "label", "target", "targets", "answers"}
_MNIST_SIDE = 28


@dataclass(frozen=True, eq=False)
class Arrays:
    x: Array
    y: Array | None


def study_npz(path: Path, target: str | None, task: Task | None, seed: int) -> Study:
    train, test = read_npz(path, target, needs_answers=True)
    x = _as_pictures(train.x)
    answers = read_answers(
        train.y, "classification" if task is None and _is_coded(x, train.y) else task
    )
    build, rows = array_builder(x, answers), np.arange(len(answers.values))
    if len(rows) < FEWEST:
        raise GlassnetError(f"{path} has too few examples: {len(rows)}. It takes {FEWEST} or more.")
    kind = f"{len(answers.classes)} classes" if answers.classes else "numbers to predict"
    notes = (
        f"{len(rows):,} {'pictures' if x.ndim > 2 else 'rows'} of shape {x.shape[1:]}, and {kind}.",
        *answers.notes_on_rare_classes(rows),
    )
    if test is None:
        return Study(*hold_out(build, rows, answers.values, seed), notes)
    dataset = build(rows, None)
    x_test = inputs_for(dataset.encoder.kind, test.x)
    examples = encode_arrays(dataset.encoder, dataset.decoder, x_test, test.y)
    return Study(replace(dataset, test=examples), notes=notes)


def read_npz(
    path: Path, target: str | None = None, *, needs_answers: bool
) -> tuple[Arrays, Arrays | None]:
    """The main arrays, and those whose names say "test" if the file has both."""
    arrays = _load(path)
    if target is not None and target not in arrays:
        raise GlassnetError(f"{path} has no array {quoted(target)}. It has: {listed([*arrays])}.")
    testing = {name: array for name, array in arrays.items() if "test" in words_of(name)}
    training = {name: array for name, array in arrays.items() if "train" in words_of(name)}
    others = {name: array for name, array in arrays.items() if name not in testing}
    main = _pair(training or others or testing, target)
    if main is None or (needs_answers and main.y is None):
        raise GlassnetError(
            f"{path} needs an array of examples and one of answers, named x and y, or x_train,"
            f" y_train, x_test and y_test. It has: {listed([*arrays]) or 'none'}."
        )
    test = _pair(testing, None) if others else None
    return main, None if test is None or (needs_answers and test.y is None) else test


def inputs_for(encoder_kind: str, x: Array) -> Array:
    return _as_pictures(x) if encoder_kind == "pixels" else x


def _load(path: Path) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise GlassnetError(f"{path} unzips past the limit of {MAX_BYTES:,} bytes.")
        with np.load(path, allow_pickle=False) as file:
            return {name: np.atleast_1d(file[name]) for name in file.files}
    except GlassnetError:
        raise
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError) as error:
        raise GlassnetError(
            f"{path} is damaged, or is not an .npz of plain arrays ({error}). Save numbers or text"
            " with numpy.savez, and no Python objects."
        ) from error


def _pair(arrays: dict[str, Array], target: str | None) -> Arrays | None:
    def named(words: set[str]) -> str | None:
        return next((n for n in arrays if words & set(words_of(n)) and "name" not in n), None)

    y = target if target in arrays else named(_ANSWER_WORDS)
    rest = sorted((name for name in arrays if name != y), key=lambda name: -arrays[name].size)
    x = named(_INPUT_WORDS)
    if x in (None, y):
        x = rest[0] if rest and len(arrays) <= 2 else None
    if y is None and len(arrays) == 2:
        y = next(name for name in arrays if name != x)
    return None if x is None else Arrays(arrays[x], None if y is None else arrays[y])


def _as_pictures(x: Array) -> Array:
    """Pictures as other tools keep them: flat, with channels first, or from 0 to 1."""
    if x.dtype.kind not in "biuf" or not x.size or not 0 <= x.min() <= x.max() <= 255:
        return x
    if x.shape[1:] == (_MNIST_SIDE**2,):
        x = x.reshape(-1, _MNIST_SIDE, _MNIST_SIDE)
    if x.ndim == 4 and x.shape[1] in (1, 3) and x.shape[3] not in (1, 3):
        x = np.ascontiguousarray(x.transpose(0, 2, 3, 1))
    if x.ndim < 3 or (x.dtype == np.uint8 and x.max() > 1):
        return x
    pixels: Array = np.rint(x * np.float32(255 if x.max() <= 1 else 1)).astype(np.uint8)
    return pixels


def _is_coded(x: Array, y: Array | None) -> bool:
    """Whole numbers beside pictures are classes, however many there are."""
    return x.ndim > 2 and y is not None and y.dtype.kind in "iu"
