"""Datasets from recordings: CreateAI's files, folders of CSVs, or arrays."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.npz import read_npz
from glassnet.data.recoding import class_codes
from glassnet.data.targets.answers import Targets
from glassnet.data.targets.arrays import read_answers
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.recordings import createai, folders, units
from glassnet.kinds.recordings.collection import Collection, Recording
from glassnet.kinds.recordings.encoder import RecordingEncoder, as_recordings, looks_like_recordings
from glassnet.kinds.recordings.learning import (
    answers_of,
    recordings_builder,
    unscaled_encoder,
    usual_length,
)
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.tasks.answers import Inputs
from glassnet.tasks.options import DataOptions
from glassnet.tasks.source import DataSource
from glassnet.tasks.splitting import Unsplit, around_copies
from glassnet.wording import counted, listed, quoted

SAMPLE = Path(createai.__file__).with_name("wand.json")
_ENOUGH = 3  # recordings of a class
_OTHER_LENGTH = 1.5  # times as long or as short


def recognises(source: DataSource) -> bool:
    if source.suffix == ".json":
        with source.file.open("rb") as stream:
            return b'"recordings"' in stream.read(createai.MAX_BYTES).replace(b"\0", b"")
    return not source.holds_files or folders.holds_recordings(source.listing)


def read_dataset(source: DataSource) -> Dataset:
    source.allow_only("recordings")
    return recordings_dataset(read_recordings(source.file), source.options.seed)


def from_arrays(x: object, y: object, options: DataOptions, file: File | None) -> Unsplit | None:
    if options.task == "regression" or not looks_like_recordings(x):
        return None
    return _unsplit(collection_from(x, y, str(file or "x")), options.seed)


def from_recordings(x: object, y: object, *, seed: int = 0) -> Dataset:
    """A cross-validated dataset. `x` is (recordings, time, channels), or a list of any lengths."""
    return recordings_dataset(collection_from(x, y), seed)


def read_recordings(file: File) -> Collection:
    if str(file) == "sample-gestures":
        file = SAMPLE
    if isinstance(file, Path) and not file.exists():
        raise GlassnetError(f"{file} does not exist.")
    if file.is_dir() or suffix_of(file) not in (".json", ".hex", ".npz"):
        return folders.read_texts(file)
    if suffix_of(file) != ".npz":
        return createai.collection_of(createai.read_actions(file), str(file))
    main, test = read_npz(file, needs_answers=False)
    return collection_from((test or main).x, (test or main).y, str(file))


def collection_from(x: object, y: object, name: str = "x") -> Collection:
    arrays, answers = as_recordings(x), None if y is None else read_answers(y, "classification")
    classes = answers.classes if answers else ("",)
    codes = answers.values if answers else np.zeros(len(arrays), int)
    if not classes or len(codes) != len(arrays):
        raise GlassnetError(f"{name} has {counted(len(arrays), 'recording')}. Give each one class.")
    places = (f"recording {number + 1}" for number in range(len(arrays)))
    return Collection(name, [*map(Recording, arrays, (classes[c] for c in codes), places)], classes)


def recordings_dataset(collection: Collection, seed: int = 0, *, scored: bool = True) -> Dataset:
    """One that is not `scored` has no folds."""
    found = _unsplit(collection, seed)
    return found.held_out(DataOptions(seed=seed)) if scored else found.whole()


def _unsplit(collection: Collection, seed: int) -> Unsplit:
    if collection.recordings:
        collection = collection.without_short(usual_length(collection))
    _check_enough(collection)
    collection = collection.without_empty_classes()
    has_gravity = units.has_gravity(collection)
    collection = units.converted(collection) if has_gravity else collection
    answers, plain = answers_of(collection), unscaled_encoder(collection, has_gravity)
    firsts: dict[bytes, int] = {}
    copies = [
        firsts.setdefault(x.round(3).tobytes(), len(firsts)) for x, *_ in collection.recordings
    ]
    plan = around_copies(np.array(copies), "recording")
    build = recordings_builder(collection, answers, plain, seed)
    return Unsplit(build, answers, lambda _: plan, _notes(collection, plain, answers))


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    collection, inputs = _encoded(model, source)
    targets = class_codes([r.label for r in collection.recordings], model.decoder, str(source))
    return Examples(inputs, targets), list(collection.notes)


def read_inputs(model: Model, source: DataSource) -> Iterator[Inputs]:
    collection, inputs = _encoded(model, source)
    is_text, name = source.suffix in folders.SUFFIXES, str(source)
    places = [
        r.place.replace(Path(name).name, name, 1) if is_text else f"{name}: {r.place}"
        for r in collection.recordings
    ]
    yield Inputs(inputs, places, collection.notes, "recording")


def recordings_for(model: Model | None, file: File) -> Collection:
    """The file's recordings, with the channels and units that the model takes."""
    if model is None or not isinstance(encoder := model.encoder, RecordingEncoder):
        raise GlassnetError(f"{file} is for a model of recordings, and this is not one.")
    collection = read_recordings(file)
    if not collection.recordings:
        raise GlassnetError(f"{file} has no recordings in it.")
    collection = collection.without_short(encoder.length)
    wanted = () if encoder.channels[-1].startswith("channel ") else encoder.channels
    recordings = [
        r._replace(readings=folders.in_order(r.readings, collection.channels, wanted, str(file)))
        for r in collection.recordings
    ]
    encoder.check(recordings[0].readings, str(file))
    collection = replace(collection, recordings=recordings)
    collection = units.converted(collection) if encoder.has_gravity else collection
    return collection.with_notes(*_notes_on_lengths(collection, encoder.length))


def _encoded(model: Model, source: DataSource) -> tuple[Collection, Array]:
    collection, encoder = recordings_for(model, source.file), model.encoder
    source.allow_only("recordings")
    assert isinstance(encoder, RecordingEncoder)
    return collection, encoder.scaled(encoder.features([r.readings for r in collection.recordings]))


def _check_enough(collection: Collection) -> None:
    name, used = collection.name, {recording.label for recording in collection.recordings}
    if len(used) < 2:
        empty = [quoted(label) for label in collection.classes if label not in used]
        found = f"recordings only of {quoted(*used)}" if used else "no recordings"
        lacking = f" These have none: {listed(empty)}." if empty else ""
        raise GlassnetError(f"{name} has {found}. Learning takes two classes or more.{lacking}")
    if len(collection.recordings) == len(used):
        layout = (
            " In a class's CSV, put a blank line between recordings. If these are tables, name one."
        )
        raise GlassnetError(
            f"{name} has only one recording of each class. Make {_ENOUGH} or more of each."
            + ("" if collection.icons else layout)
        )


def _notes(collection: Collection, encoder: RecordingEncoder, answers: Targets) -> tuple[str, ...]:
    counts = zip(collection.classes, np.bincount(answers.values), strict=True)
    few = [f"{name} ({count})" for name, count in counts if count < _ENOUGH]
    no_gravity = "No gravity shows in the readings, so they are learned in their own units."
    return (
        f"{len(answers.values):,} recordings of {listed(encoder.channels)}, about"
        f" {encoder.length:,} readings long, in {answers.classes_in_words()}.",
        *collection.notes,
        *([] if encoder.has_gravity or len(encoder.channels) < 3 else [no_gravity]),
        *_notes_on_lengths(collection, encoder.length),
        *(
            [f"These classes have too few recordings to be learned well: {listed(few)}."]
            * bool(few)
        ),
    )


def _notes_on_lengths(collection: Collection, usual: int) -> list[str]:
    odd = [
        recording.place
        for recording in collection.recordings
        if not 1 / _OTHER_LENGTH < len(recording.readings) / usual < _OTHER_LENGTH
    ]
    note = (
        f"Far from the usual {usual:,} readings long: {listed(odd, 3)}. Each counts as one"
        " movement, read at the same rate as the others."
    )
    return [note] if odd else []
