"""Datasets from arrays, in memory or in an .npz file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import methodcaller
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset, Raw, Subset
from glassnet.data.encoder import Encoder, unmasked
from glassnet.data.npz import read_npz
from glassnet.data.targets.answers import FEWEST, Task
from glassnet.data.targets.arrays import encode_answers
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.kinds import KINDS
from glassnet.notes import Option
from glassnet.tasks.options import DataOptions
from glassnet.tasks.source import DataSource
from glassnet.tasks.splitting import GIVEN, Unsplit


def from_arrays(
    x: object,
    y: object,
    *,
    task: Task | None = None,
    keep: Sequence[str] | None = None,
    x_test: object = None,
    y_test: object = None,
) -> Dataset:
    """A dataset that learns from all of `x`, and is scored on `x_test`, or else as a file is.

    `x` is a table (a matrix, a frame, a dict of columns or a list of rows), whose numbers are
    scaled and whose gaps are filled, or pictures: (n, height, width), with 1 or 3 channels after
    that if you like, and pixels from 0 to 255. `y` has a class or an amount for each example, or
    a row of bits or of amounts. Rows that each have a single 1 are the classes 0, 1, 2 and so on.
    An `x` of (n, time, channels), far longer than it is wide, holds recordings. The columns
    named in `keep` are used as they are, so their categories stay readable.
    """
    if (x_test is None) != (y_test is None):
        raise GlassnetError("Give both x_test and y_test, or neither.")
    found = unsplit(x := unmasked(x), y, options := DataOptions(task=task, keep=keep), None)
    is_split = x_test is None and len(found.answers.values) >= FEWEST
    dataset = found.held_out(options, learns_all=True) if is_split else found.whole()
    dataset = dataset.with_raw(_InMemory(x, dataset.encoder, dataset.train.inputs))
    if x_test is None:
        return dataset
    inputs = dataset.encoder.encode(x_test := unmasked(x_test))
    return _with_test(dataset, _InMemory(x_test, dataset.encoder, inputs), y_test)


@dataclass(frozen=True, eq=False)
class _InMemory:
    """The user's own object, which is not copied, and so may have changed since it was encoded."""

    x: object
    encoder: Any
    inputs: Any

    def __call__(self, encoder: Encoder) -> Any:
        if encoder == self.encoder:
            return self.inputs
        if not np.array_equal(self.encoder.encode(self.x), self.inputs):
            raise GlassnetError("x has changed since from_arrays took it. Make the dataset again.")
        return encoder.encode(self.x)


def _with_test(dataset: Dataset, raw: Raw, y: object) -> Dataset:
    encoder, decoder = dataset.encoder, dataset.decoder
    test = Subset(
        raw(encoder), encode_answers(decoder, y), encoder=encoder, decoder=decoder, raw=raw
    )
    return replace(dataset, test=test)


def read_dataset(source: DataSource) -> Dataset:
    source.allow_only("an .npz file", "target", "task", "split")
    options = source.options
    train, test = read_npz(source.file, options.target, needs_answers=True)
    if test and options.split:
        raise GlassnetError(f"{source} has test examples, so leave out ", Option("split"), ".")
    found = unsplit(train.x, train.y, options, source.file)
    data = replace(found.whole(), split=GIVEN) if test else found.held_out(options)
    data = data.with_raw(methodcaller("from_array", train.x))
    return _with_test(data, methodcaller("from_array", test.x), test.y) if test else data


def unsplit(x: object, y: object, options: DataOptions, file: File | None) -> Unsplit:
    """As the first kind that takes them reads them. The last takes anything, as a table."""
    if not (hasattr(x, "columns") or isinstance(x, Mapping)):
        with suppress(ValueError):
            x = array if (array := np.asarray(x)).dtype.kind in "biufc" else x
    if isinstance(x, np.ndarray) and x.dtype.kind == "c":
        raise GlassnetError("x has complex numbers. A network takes real ones.")
    found = (kind.part("arrays")(x, y, options, file) for kind in KINDS.values() if kind.arrays)
    first: Unsplit = next(filter(None, found))
    return first
