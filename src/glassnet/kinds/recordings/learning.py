"""From recordings to datasets. A recording is augmented only where it is learned from."""

from dataclasses import replace
from operator import methodcaller

import numpy as np

from glassnet.data.dataset import Builder, Dataset, Subset
from glassnet.data.targets.answers import Targets
from glassnet.kinds.recordings import augmentation
from glassnet.kinds.recordings.collection import AXES, Collection
from glassnet.kinds.recordings.encoder import RecordingEncoder
from glassnet.kinds.recordings.features import feature_names
from glassnet.kinds.recordings.watching import Manners
from glassnet.nn import Array, Examples

_VALUES_AT_ONCE = 100_000
_LEAST_SPREAD = 0.02


def usual_length(collection: Collection) -> int:
    return int(np.median([len(recording.readings) for recording in collection.recordings]))


def answers_of(collection: Collection) -> Targets:
    codes = {name: code for code, name in enumerate(collection.classes)}
    return Targets(np.array([codes[r.label] for r in collection.recordings]), collection.classes)


def recordings_builder(
    collection: Collection, answers: Targets, plain: RecordingEncoder, seed: int
) -> Builder:
    """Accelerations must be in g."""
    recordings, labels = [r.readings for r in collection.recordings], answers.values
    real, made_up = plain.features(recordings), _Augmented(recordings, seed)
    manners = Manners(recordings) if plain.is_sensed else None
    icons = collection.icons or ("",) * len(answers.classes)

    def build(train: Array, test: Array | None) -> Dataset:
        gestures = tuple(
            manners.gesture(train[labels[train] == code], icon)
            for code, icon in enumerate(icons)
            if manners
        )
        scaling = _scaling(made_up.features(plain)[train], labels[train])
        encoder = plain.model_copy(update={**scaling, "gestures": gestures})
        dataset = answers.dataset(encoder, lambda rows: encoder.scaled(real[rows]), train, test)
        dataset = replace(dataset, copies=made_up.examples)
        return dataset.with_raw(methodcaller("encode", recordings))

    return build


class _Augmented:
    """The features of the augmented recordings are worked out once, and serve every fold."""

    def __init__(self, recordings: list[Array], seed: int) -> None:
        self._recordings, self._seed = recordings, seed
        self._known: dict[object, Array] = {}

    def features(self, encoder: RecordingEncoder) -> Array:
        key = (encoder.length, encoder.sizes, encoder.has_gravity)
        if key not in self._known:
            rng = np.random.default_rng([self._seed, 2])
            self._known[key] = _features_of_copies(encoder, self._recordings, rng)
        return self._known[key]

    def examples(self, learned: Subset) -> Examples:
        encoder = learned.encoder
        assert isinstance(encoder, RecordingEncoder)
        inputs = encoder.scaled(self.features(encoder)[learned.rows])
        originals = learned.take(np.arange(len(learned)).repeat(inputs.shape[1]))
        return Examples(inputs.reshape(len(originals), -1), originals.targets, originals.weights)


def unscaled_encoder(collection: Collection, has_gravity: bool) -> RecordingEncoder:
    readings = np.vstack([recording.readings for recording in collection.recordings])
    sizes = np.where(readings.std(axis=0) > 0, readings.std(axis=0), 1.0)
    channels = collection.channels or tuple(f"channel {i + 1}" for i in range(len(sizes)))
    if has_gravity:
        sizes[:3], channels = 1, (*AXES, *channels[3:])
    count = len(feature_names(channels, has_gravity))
    return RecordingEncoder(
        channels=channels,
        has_gravity=has_gravity,
        sizes=tuple(float(f"{size:.3g}") for size in sizes),
        length=usual_length(collection),
        centres=(0.0,) * count,
        scales=(1.0,) * count,
    )


def _features_of_copies(
    encoder: RecordingEncoder, recordings: list[Array], rng: np.random.Generator
) -> Array:
    """(recordings, copies, features)."""
    count = augmentation.copies_of_each(len(recordings))
    result = np.empty((len(recordings), count, *encoder.shape), np.float32)
    lengths = np.array([len(x) for x in recordings])
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        at_once = max(1, _VALUES_AT_ONCE // (count * recordings[alike[0]].size))
        for rows in np.split(alike, range(at_once, len(alike), at_once)):
            originals = np.stack([recordings[row] for row in rows])
            changed = augmentation.changed_copies(originals, count, encoder.has_gravity, rng)
            result[rows] = encoder.batch_features(changed).reshape(len(rows), count, -1)
    return result


def _scaling(values: Array, classes: Array) -> dict[str, tuple[float, ...]]:
    """A feature that varies little within the classes is magnified, since it tells them apart."""
    overall = values.std(axis=(0, 1)) + _LEAST_SPREAD
    variances = [values[classes == code].var(axis=(0, 1)) for code in np.unique(classes)]
    within = np.sqrt(np.mean(variances, axis=0)) + _LEAST_SPREAD
    centres, scales = values.mean(axis=(0, 1)), 1.3 * overall * (within / overall) ** 1.5
    return {"centres": tuple(centres.tolist()), "scales": tuple(scales.tolist())}
