"""Datasets from arrays, in memory or in an .npz file."""

from dataclasses import dataclass, replace
from operator import methodcaller
from typing import Any

import numpy as np

from glassnet.data.codecs import AnyEncoder
from glassnet.data.dataset import Dataset, Raw, Subset
from glassnet.data.encoder import unmasked
from glassnet.data.npz import read_npz
from glassnet.data.targets.answers import FEWEST, Task
from glassnet.data.targets.arrays import array_builder, encode_answers, read_answers
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.kinds.pictures.encoder import as_pictures
from glassnet.kinds.recordings.encoder import looks_like_recordings
from glassnet.kinds.recordings.reader import collection_from, recordings_dataset
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.notes import Option
from glassnet.tasks.options import DataOptions
from glassnet.tasks.splitting import GIVEN, plan_for_array
from glassnet.training.splits import hold_out


def from_arrays(
    x: object, y: object, *, task: Task | None = None, x_test: object = None, y_test: object = None
) -> Dataset:
    """A dataset that learns from all of `x`, and is scored on `x_test` if that is given.

    `x` is a table (a matrix, a frame, a dict of columns or a list of rows), whose numbers are
    scaled and whose gaps are filled, or pictures: (n, height, width), with 1 or 3 channels after
    that if you like, and pixels from 0 to 255. `y` has a class or an amount for each example, or
    a row of bits or of amounts. Rows that each have a single 1 are the classes 0, 1, 2 and so on.
    An `x` of (n, time, channels), far longer than it is wide, holds recordings.
    """
    if (x_test is None) != (y_test is None):
        raise GlassnetError("Give both x_test and y_test, or neither.")
    if task != "regression" and looks_like_recordings(x):
        dataset = recordings_dataset(collection_from(x, y), scored=False)
    else:
        answers = read_answers(y, task)
        build, notes = array_builder(x, answers)
        dataset = replace(build(np.arange(len(answers.values)), None), notes=notes)
        dataset = dataset.with_raw(_InMemory(unmasked(x), dataset.encoder, dataset.train.inputs))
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

    def __call__(self, encoder: AnyEncoder) -> Any:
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


def read_dataset(file: File, options: DataOptions) -> Dataset:
    options.allow_only("an .npz file", "target", "task", "split")
    train, test = read_npz(file, options.target, needs_answers=True)
    if options.task != "regression" and looks_like_recordings(train.x):
        collection = collection_from(train.x, train.y, str(file))
        data = recordings_dataset(collection, options.seed, scored=not test)
        return _with_test(data, methodcaller("encode", test.x), test.y) if test else data
    x = as_pictures(train.x)
    # Whole numbers beside pictures are classes, however many there are.
    y = np.asarray(train.y)
    is_coded = x.ndim > 2 and y.dtype.kind in "iu" and y.size == len(y)
    answers = read_answers(y, options.task or ("classification" if is_coded else None))
    (build, notes), rows = array_builder(x, answers), np.arange(len(answers.values))
    if len(rows) < FEWEST:
        raise GlassnetError(f"{file} has too few examples: {len(rows)}. It takes {FEWEST} or more.")
    kind = f"{len(answers.classes)} classes" if answers.classes else "numbers to predict"
    summary = (
        f"{len(rows):,} {'pictures' if x.ndim > 2 else 'rows'} of shape {x.shape[1:]}, and {kind}."
    )
    notes = (summary, *notes, *answers.notes_on_rare_classes(rows))
    if test and options.split is None:
        data = replace(build(rows, None), split=GIVEN)
    elif test:
        raise GlassnetError(f"{file} has test examples, so leave out ", Option("split"), ".")
    else:
        plan = plan_for_array(x, answers, options.split)
        data = hold_out(build, rows, answers.values, options.seed, plan)
    data = replace(data, notes=notes).with_raw(methodcaller("from_array", train.x))
    return _with_test(data, methodcaller("from_array", test.x), test.y) if test else data


def read_examples(model: Model, file: File, options: DataOptions) -> tuple[Examples, list[str]]:
    options.allow_only("an .npz file", "target")
    main, test = read_npz(file, options.target, needs_answers=True)
    x, y = (test or main).x, (test or main).y
    return Examples(model.encoder.from_array(x), encode_answers(model.decoder, y)), []
