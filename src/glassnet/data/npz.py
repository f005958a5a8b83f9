"""NumPy's .npz files of examples and answers. Nothing is ever unpickled."""

import zipfile
import zlib
from dataclasses import dataclass

import numpy as np

from glassnet.data.tables.cells.spelling import words_of
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.nn import Array
from glassnet.wording import listed, quoted

MAX_BYTES = 8_000_000_000
_INPUT_WORDS = {"x", "images", "image", "imgs", "data", "features", "inputs"}
_ANSWER_WORDS = {"y", "labels", "label", "target", "targets", "answers"}


@dataclass(frozen=True, eq=False)
class Arrays:
    x: Array
    y: Array | None


def read_npz(
    path: File, target: str | None = None, *, needs_answers: bool
) -> tuple[Arrays, Arrays | None]:
    """The main arrays, and those whose names say "test" if the file has both."""
    arrays = load_arrays(path)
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


def load_arrays(path: File) -> dict[str, Array]:
    try:
        with path.open("rb") as stream, zipfile.ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise GlassnetError(f"{path} unzips past the limit of {MAX_BYTES:,} bytes.")
        with path.open("rb") as stream, np.load(stream, allow_pickle=False) as file:
            return {name: np.atleast_1d(file[name]) for name in file.files}
    except GlassnetError:
        raise
    except (zipfile.BadZipFile, zlib.error, ValueError, EOFError) as error:
        raise GlassnetError(
            f"{path} is damaged, or is not an .npz of plain arrays ({error}). Save numbers or text"
            " with numpy.savez, and no Python objects, which would be pickled."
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
