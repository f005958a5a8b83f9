"""Datasets from recordings: CreateAI's files, folders of CSVs, or arrays."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.npz import read_npz
from glassnet.data.tables.cells import spelling
from glassnet.data.targets.arrays import read_answers
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.recordings import createai, folders, units
from glassnet.kinds.recordings.collection import Collection, Recording
from glassnet.kinds.recordings.encoder import RecordingEncoder, as_recordings
from glassnet.kinds.recordings.learning import labels_of, recordings_builder, usual_length
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.tasks.answers import Answer, answers_to
from glassnet.tasks.options import DataOptions
from glassnet.tasks.splitting import plan_for_recordings
from glassnet.training.splits import hold_out
from glassnet.wording import counted, listed, quoted

SAMPLE = Path(createai.__file__).with_name("wand.json")
_ENOUGH = 3  # recordings of a class
_OTHER_LENGTH = 1.5  # times as long or as short


def read_dataset(file: File, options: DataOptions) -> Dataset:
    options.allow_only("recordings")
    return recordings_dataset(read_recordings(file), options.seed)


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
    if collection.recordings:
        collection = collection.without_short(usual_length(collection))
    _check_enough(collection)
    collection = collection.without_empty_classes()
    has_gravity, labels = units.has_gravity(collection), labels_of(collection)
    collection = units.converted(collection) if has_gravity else collection
    build, rows = recordings_builder(collection, has_gravity, seed), np.arange(len(labels))
    plan = plan_for_recordings(recording.readings for recording in collection.recordings)
    dataset = hold_out(build, rows, labels, seed, plan) if scored else build(rows, None)
    assert isinstance(dataset.encoder, RecordingEncoder)
    return replace(dataset, notes=_notes(collection, dataset.encoder, labels))


def read_examples(model: Model, file: File, options: DataOptions) -> tuple[Examples, list[str]]:
    collection, inputs = _encoded(model, file, options)
    names = model.decoder.output_names()
    key = spelling.key_among(names)
    codes = {key(name): code for code, name in enumerate(names)}
    labels = [str(recording.label) for recording in collection.recordings]
    if unknown := sorted({label for label in labels if key(label) not in codes}):
        raise GlassnetError(
            f"{file} has classes that are not among the model's: {listed([*map(quoted, unknown)])}."
            f" The model knows: {listed(names)}."
        )
    targets = np.array([codes[key(label)] for label in labels], np.int32)
    return Examples(inputs, targets), list(collection.notes)


def answer_recordings(
    model: Model, file: File, options: DataOptions
) -> tuple[list[Answer], list[str]]:
    collection, inputs = _encoded(model, file, options)
    is_text = suffix_of(file) in folders.SUFFIXES
    pairs = zip(collection.recordings, answers_to(model, inputs), strict=True)
    answers = [
        {
            "file": r.place.replace(Path(str(file)).name, str(file), 1)
            if is_text
            else f"{file}: {r.place}"
        }
        | a
        for r, a in pairs
    ]
    return answers, list(collection.notes)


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


def _encoded(model: Model, file: File, options: DataOptions) -> tuple[Collection, Array]:
    collection, encoder = recordings_for(model, file), model.encoder
    options.allow_only("recordings")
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


def _notes(collection: Collection, encoder: RecordingEncoder, labels: Array) -> tuple[str, ...]:
    counts = list(zip(collection.classes, np.bincount(labels), strict=True))
    classes = [f"{name} ({count:,})" for name, count in counts]
    few = [f"{name} ({count})" for name, count in counts if count < _ENOUGH]
    no_gravity = "No gravity shows in the readings, so they are learned in their own units."
    return (
        f"{len(labels):,} recordings of {listed(encoder.channels)}, about {encoder.length:,}"
        f" readings long, in {len(classes)} classes: {listed(classes)}.",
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
