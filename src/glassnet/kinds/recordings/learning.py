"""From recordings to a dataset, and its recipe. Only those that are learned from are augmented."""

import math
from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Builder, Dataset, Subset
from glassnet.data.encoder import Encoder
from glassnet.data.signals.scaling import copies_of_each, scaling_for
from glassnet.data.signals.windows import windows_of
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.kinds.recordings import augmentation, rates
from glassnet.kinds.recordings.collection import AXES, RATE, SHORTEST, Collection
from glassnet.kinds.recordings.encoder import RecordingEncoder, in_batches
from glassnet.kinds.recordings.features import frame_for
from glassnet.kinds.recordings.watching import Traits
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Dense, Examples
from glassnet.notes import Option
from glassnet.tasks.recipes.choices import Choices
from glassnet.wording import counted

_VALUES_AT_ONCE = 100_000
_LONG = 4.5  # windows. A shorter take may be one slow movement
_BATCH_SIZE, _FEWEST_UPDATES = 64, 400
_MANY = 1_000  # recordings


def usual_length(collection: Collection) -> int:
    return int(np.median([len(recording.readings) for recording in collection.recordings]))


def window_length(collection: Collection, seconds: float | None, is_fast: bool) -> int:
    """In readings, or 0 if the recordings stay whole. Unasked, only long takes are cut."""
    rate = collection.recordings[0].rate
    longest = max(len(r.readings) for r in collection.recordings)
    if seconds is None:
        length = max(round((rate or RATE) * (1 if is_fast else 2)), RATE)
        is_one_each = len({r.label for r in collection.recordings}) == len(collection.recordings)
        is_long = usual_length(collection) >= (3 if is_one_each else _LONG) * length
        return length if is_long and rate and (is_one_each or rate >= rates.SLOWEST) else 0
    if seconds == 0:
        return 0
    length = round(rates.checked("window", seconds) * (rate or rates.needed("window")))
    if not SHORTEST <= length <= longest:
        raise GlassnetError(
            Option("window", seconds),
            f" is {counted(length, 'reading')}, at {rate:g} a second. It takes {SHORTEST} or more,"
            f" and the longest take has {longest:,}.",
        )
    return length


def in_windows(collection: Collection, length: int) -> tuple[Collection, Array]:
    """The examples, and the number of each one's take."""
    windows, takes = [], []
    for take, r in enumerate(collection.recordings):
        for rows in windows_of(len(r.readings), length or len(r.readings)):
            windows.append(r._replace(readings=r.readings[rows]))
            takes.append(take)
    return replace(collection, recordings=windows), np.array(takes)


def answers_of(collection: Collection) -> Targets:
    codes = {name: code for code, name in enumerate(collection.classes)}
    return Targets(np.array([codes[r.label] for r in collection.recordings]), collection.classes)


def recordings_builder(
    collection: Collection, answers: Targets, plain: RecordingEncoder, seed: int
) -> Builder:
    """Accelerations must be in g."""
    recordings = [plain.slowed(r.readings) for r in collection.recordings]
    labels = answers.values
    real, known = plain.features(recordings), dict[object, Array]()
    traits = Traits(recordings) if plain.is_sensed else None
    icons = collection.icons or ("",) * len(answers.classes)

    def made_up(encoder: RecordingEncoder) -> Array:
        """The features of the augmented recordings are worked out once, and serve every fold."""
        key = (encoder.length, encoder.sizes, encoder.has_gravity, encoder.rate, encoder.frame)
        if key not in known:
            slowed = [encoder.slowed(x) for x in _at_rate_of(encoder, collection)]
            known[key] = _features_of_copies(encoder, slowed, np.random.default_rng([seed, 2]))
        return known[key]

    def raw(encoder: Encoder) -> object:
        if not isinstance(encoder, RecordingEncoder):
            return encoder.encode([r.readings for r in collection.recordings])
        return encoder.model_copy(update={"unit": "g"}).encode(_at_rate_of(encoder, collection))

    def copies(learned: Subset) -> Examples:
        assert isinstance(learned.encoder, RecordingEncoder)
        return learned.encoder.copies(made_up(learned.encoder), learned)

    def build(train: Array, test: Array | None) -> Dataset:
        gestures = tuple(
            traits.gesture(train[labels[train] == code], icon)
            for code, icon in enumerate(icons)
            if traits
        )
        scaling = scaling_for(made_up(plain)[train], labels[train])
        encoder = plain.model_copy(update={**scaling, "gestures": gestures})
        dataset = answers.dataset(encoder, lambda rows: encoder.scaled(real[rows]), train, test)
        return replace(dataset, copies=copies).with_raw(raw)

    return build


def _at_rate_of(encoder: RecordingEncoder, collection: Collection) -> list[Array]:
    if encoder.rate:
        collection = rates.at_rate(collection, encoder.rate, bool(encoder.frame))
    return [recording.readings for recording in collection.recordings]


def unscaled_encoder(
    collection: Collection, has_gravity: bool, is_fast: bool, is_windowed: bool
) -> RecordingEncoder:
    """The recordings must have one rate."""
    every = 1 + len(collection.recordings) // 2_000
    spreads = np.vstack([r.readings for r in collection.recordings[::every]]).std(axis=0)
    sizes, length = np.where(spreads > 0, spreads, 1.0), usual_length(collection)
    channels = collection.channels or tuple(f"channel {i + 1}" for i in range(len(sizes)))
    if has_gravity:
        sizes[:3], channels = 1, (*AXES, *channels[3:])
    plain = RecordingEncoder.model_construct(
        channels=channels,
        has_gravity=has_gravity,
        sizes=tuple(float(f"{size:.3g}") for size in sizes),
        rate=collection.recordings[0].rate,
        is_windowed=is_windowed,
        frame=frame_for(length) if is_fast else 0,
    )
    count, length = len(plain.input_names()), max(int((length - 1) / plain.step) + 1, SHORTEST)
    rest = {"length": length, "centres": (0.0,) * count, "scales": (1.0,) * count}
    return RecordingEncoder.model_validate(vars(plain) | rest)


def _features_of_copies(
    encoder: RecordingEncoder, recordings: list[Array], rng: np.random.Generator
) -> Array:
    """(recordings, copies, features)."""
    count = copies_of_each(len(recordings))
    result = np.empty((len(recordings), count, *encoder.shape), np.float32)
    for rows, originals in in_batches(recordings, _VALUES_AT_ONCE // count):
        if encoder.frame:
            changed = augmentation.vibration_copies(originals, count, encoder.frame, rng)
        else:
            changed = augmentation.changed_copies(originals, count, encoder.has_gravity, rng)
        result[rows] = encoder.batch_features(changed).reshape(len(rows), count, -1)
    return result


def recording_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    """The features do most of the work, so the network is small."""
    recordings = len(dataset.train)
    examples = recordings * (1 + copies_of_each(recordings))
    return Recipe(
        layers=(Dense(16 if recordings < _MANY else 64, "relu"),),
        learning_rate=0.01,
        batch_size=_BATCH_SIZE,
        epochs=max(math.ceil(_FEWEST_UPDATES * _BATCH_SIZE / examples), min(recordings // 25, 20)),
        weight_decay=2 * min(1, 100 / recordings),
    )
