"""Datasets from recordings: CreateAI's files, folders of CSVs, or arrays."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.npz import read_npz
from glassnet.data.recoding import class_codes
from glassnet.data.signals.windows import windows_of
from glassnet.data.targets.answers import Targets
from glassnet.data.targets.arrays import read_answers
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.recordings import apps, createai, folders, rates, units
from glassnet.kinds.recordings.collection import AXES, RATE, Collection, Recording
from glassnet.kinds.recordings.encoder import RecordingEncoder, as_recordings, looks_like_recordings
from glassnet.kinds.recordings.features import FEWEST_FOR_SPECTRUM, frame_for
from glassnet.kinds.recordings.learning import (
    answers_of,
    in_windows,
    recordings_builder,
    unscaled_encoder,
    usual_length,
    window_length,
)
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.notes import Note, Option
from glassnet.tasks.answers import Inputs
from glassnet.tasks.options import DataOptions
from glassnet.tasks.source import DataSource
from glassnet.tasks.splitting import Unsplit, around_copies
from glassnet.tasks.takes import around_takes, originals_of, whole_takes
from glassnet.wording import counted, listed, quoted

SAMPLE = Path(createai.__file__).with_name("wand.json")
_ENOUGH = 3  # recordings of a class
_TARGET, _IGNORE = Option("target"), Option("ignore")
_OTHER_LENGTH = 1.5  # times as long or as short


def recognises(source: DataSource) -> bool:
    if source.suffix in folders.SUFFIXES:  # A log is a table, unless it is to be cut up.
        return "window" in source.options.own
    if source.suffix == ".json":
        with source.file.open("rb") as stream:
            return b'"recordings"' in stream.read(createai.MAX_BYTES).replace(b"\0", b"")
    return not source.holds_files or folders.holds_recordings(source.listing)


def read_dataset(source: DataSource) -> Dataset:
    options = source.options
    source.allow_only("recordings", "rate", "window", "target", "ignore")
    if source.suffix in folders.SUFFIXES and not options.target:
        raise GlassnetError(f"Say which column of {source} has the labels, with ", _TARGET, ".")
    rate, window = options.own.get("rate"), options.own.get("window")
    collection = read_recordings(source.file, _reading(options))
    return _unsplit(collection, options.seed, rate, window).held_out(options)


def _reading(options: DataOptions, rate: float | None = None) -> folders.ReadOptions:
    texts = [options.ignore] if isinstance(options.ignore, str) else options.ignore or ()
    ignored = tuple(name.strip().lower() for text in texts for name in text.split(","))
    rate = rates.checked("rate", options.own["rate"]) if "rate" in options.own else rate
    return folders.ReadOptions(options.target or "", ignored, rate)


def from_arrays(x: object, y: object, options: DataOptions, file: File | None) -> Unsplit | None:
    if options.task == "regression" or not looks_like_recordings(x):
        return None
    return _unsplit(collection_from(x, y, str(file or "x")), options.seed)


def from_recordings(
    x: object, y: object, *, seed: int = 0, rate: float | None = None, window: float | None = None
) -> Dataset:
    """A cross-validated dataset. `x` is (recordings, time, channels), or a list of any lengths.

    `rate` is in readings a second. Long takes are cut into windows of `window` seconds.
    """
    return _unsplit(collection_from(x, y), seed, rate, window).held_out(DataOptions(seed=seed))


def read_recordings(file: File, reading: folders.ReadOptions | None = None) -> Collection:
    if str(file) == "sample-gestures":
        file = SAMPLE
    if isinstance(file, Path) and not file.exists():
        raise GlassnetError(f"{file} does not exist.")
    suffix, reading = suffix_of(file), reading or folders.ReadOptions()
    if file.is_dir() or suffix not in (".json", ".hex", ".npz") or apps.is_edge_impulse(file):
        return folders.read_texts(file, reading)
    if reading.target or reading.ignore:
        raise GlassnetError(f"{file} has no columns. Leave out ", _TARGET, " and ", _IGNORE, ".")
    if suffix != ".npz":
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


def _unsplit(
    collection: Collection, seed: int, rate: float | None = None, window: float | None = None
) -> Unsplit:
    collection = collection.without_short(0) if collection.recordings else collection
    _check_classes(collection)
    has_gravity = units.has_gravity(collection)
    unit = units.usual_unit([r.readings for r in collection.recordings]) if has_gravity else None
    collection = units.converted(collection, unit) if has_gravity else collection
    collection, is_fast = rates.settled(collection, rate, has_gravity)
    length = window_length(collection, window, is_fast)
    usual = length or usual_length(collection)
    is_fast = is_fast and usual >= FEWEST_FOR_SPECTRUM
    collection = collection.without_short(usual, frame_for(usual) if is_fast else 0)
    _check_classes(collection)
    copies = originals_of(r.readings.round(3) for r in collection.recordings)
    collection, takes = in_windows(collection.without_empty_classes(), length)
    _check_enough(collection)
    answers = answers_of(collection)
    plain = unscaled_encoder(collection, has_gravity, is_fast, bool(length))
    plain = plain.model_copy(update={"unit": unit})
    plan = around_copies(copies, "recording")
    plan = around_takes(takes, copies, answers.values) if length else plan
    build = recordings_builder(collection, answers, plain, seed)
    return Unsplit(build, answers, lambda _: plan, _notes(collection, plain, answers))


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    collection, encoder = _for_model(model, source.file, source)
    collection, _ = in_windows(collection, encoder.readings * encoder.is_windowed)
    targets = class_codes([r.label for r in collection.recordings], model.decoder, str(source))
    inputs = encoder.features([encoder.slowed(r.readings) for r in collection.recordings])
    return Examples(encoder.scaled(inputs), targets), list(collection.notes)


def read_inputs(model: Model, source: DataSource) -> Iterator[Inputs]:
    collection, encoder = _for_model(model, source.file, source)
    name, takes = str(source), [r.readings for r in collection.recordings]
    is_in_place = collection.recordings[0].place.startswith(Path(name).name)
    places = [
        r.place.replace(Path(name).name, name, 1) if is_in_place else f"{name}: {r.place}"
        for r in collection.recordings
    ]
    if "timeline" in source.options.own:
        rate = encoder.rate or rates.needed("timeline")
        for take, place in zip(takes, places, strict=True):
            windows = windows_of(len(take), encoder.readings)
            spans = [(window.start / rate, window.stop / rate) for window in windows]
            inputs = encoder.of_windows(take)
            yield Inputs(inputs, [place] * len(spans), collection.notes, "recording", spans)
    elif encoder.is_windowed:
        yield whole_takes(model, [*map(encoder.of_windows, takes)], places, collection.notes)
    else:
        yield Inputs(encoder.of_takes(takes), places, collection.notes, "recording")


def recordings_for(model: Model | None, file: File) -> Collection:
    """The file's recordings, as the model's own sensor would have given them."""
    collection, encoder = _for_model(model, file, DataSource(file))
    slowed = [r._replace(readings=encoder.slowed(r.readings)) for r in collection.recordings]
    return replace(collection, recordings=slowed)


def _for_model(
    model: Model | None, file: File, source: DataSource
) -> tuple[Collection, RecordingEncoder]:
    """With the channels, the units and the rate that the model takes."""
    if model is None or not isinstance(encoder := model.encoder, RecordingEncoder):
        raise GlassnetError(f"{file} is for a model of recordings, and this is not one.")
    source.allow_only("recordings", "rate", "target", "timeline")
    collection = read_recordings(file, _reading(source.options, encoder.rate))
    if not collection.recordings:
        raise GlassnetError(f"{file} has no recordings in it.")
    wanted = () if encoder.channels[-1].startswith("channel ") else encoder.channels
    recordings = [
        r._replace(readings=folders.in_order(r.readings, collection.channels, wanted, str(file)))
        for r in collection.recordings
    ]
    collection = replace(collection, recordings=recordings)
    if given := source.options.own.get("rate"):
        collection = rates.as_given(collection, given)
    elif encoder.rate and (question := rates.doubt(collection, encoder.has_gravity, encoder.rate)):
        raise GlassnetError(question)
    # A model with no rate of its own learned from other files as they were, whatever their clocks.
    is_named = collection.channels[:3] == AXES or "rate" in source.options.own
    if rate := encoder.rate or (RATE if encoder.has_gravity and is_named else None):
        collection = rates.at_rate(collection, rate, bool(encoder.frame))
    collection = collection.without_short(0, encoder.shortest)
    encoder.check(collection.recordings[0].readings, str(file))
    if encoder.has_gravity:  # Only CreateAI's files have icons, and they are in g.
        collection = units.converted(collection, "g" if collection.icons else encoder.unit)
    notes = [] if "timeline" in source.options.own else _notes_on_lengths(collection, encoder)
    return collection.with_notes(*notes), encoder


def _check_classes(collection: Collection) -> None:
    name, used = collection.name, {recording.label for recording in collection.recordings}
    if len(used) < 2:
        empty = [quoted(label) for label in collection.classes if label not in used]
        found = f"recordings only of {quoted(*used)}" if used else "no recordings"
        lacking = f" These have none: {listed(empty)}." if empty else ""
        raise GlassnetError(f"{name} has {found}. Learning takes two classes or more.{lacking}")


def _check_enough(collection: Collection) -> None:
    if len(collection.recordings) == len(collection.classes):
        layout = Note(
            " In a class's CSV, put a blank line between recordings, or cut long ones up with ",
            Option("window"),
            ". If these are tables, name one.",
        )
        raise GlassnetError(
            f"{collection.name} has only one recording of each class. Make {_ENOUGH} or more of"
            " each.",
            "" if collection.icons else layout,
        )


def _notes(collection: Collection, encoder: RecordingEncoder, answers: Targets) -> tuple[str, ...]:
    counts = zip(collection.classes, np.bincount(answers.values), strict=True)
    few = [f"{name} ({count})" for name, count in counts if count < _ENOUGH]
    too_few = f"These classes have too few recordings to be learned well: {listed(few)}."
    no_gravity = "No gravity shows in the readings, so they are learned in their own units."
    noun = "windows" if encoder.is_windowed else "recordings"
    rate = f" at {encoder.rate:g} a second" if encoder.rate else ""
    return (
        f"{len(answers.values):,} {noun} of {listed(encoder.channels)}, about"
        f" {encoder.readings:,} readings long{rate}, in {answers.classes_in_words()}.",
        *["They vibrate fast, so their spectrum is learned from too."] * bool(encoder.frame),
        *collection.notes,
        *([] if encoder.has_gravity or len(encoder.channels) < 3 else [no_gravity]),
        *_notes_on_lengths(collection, encoder),
        *[too_few] * bool(few),
    )


def _notes_on_lengths(collection: Collection, encoder: RecordingEncoder) -> list[str]:
    usual = encoder.readings
    odd = [
        recording.place
        for recording in collection.recordings
        if not 1 / _OTHER_LENGTH < len(recording.readings) / usual < _OTHER_LENGTH
    ]
    note = (
        f"Far from the usual {usual:,} readings long: {listed(odd, 3)}. Each counts as one"
        " movement."
    )
    return [note] if odd and not encoder.is_windowed else []
