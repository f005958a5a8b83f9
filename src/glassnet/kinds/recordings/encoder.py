"""The encoder for a recording of any length: its features, each scaled."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from glassnet.data.encoder import Encoder, finite_numbers
from glassnet.data.frozen import Frozen
from glassnet.data.signals.scaling import FeaturesEncoder
from glassnet.data.signals.windows import typical, windows_of
from glassnet.errors import GlassnetError
from glassnet.kinds.recordings import rates, units
from glassnet.kinds.recordings.collection import RATE, SHORTEST, shortest_for, too_short
from glassnet.kinds.recordings.features import (
    bands_for,
    feature_names,
    features,
    lags_for,
    spectrum,
)
from glassnet.nn import Array
from glassnet.wording import counted, listed

_READINGS_AT_ONCE = 50_000


class Gesture(Frozen):
    """What a board needs to know of a class, beside its name."""

    icon: str = ""  # as CreateAI names it
    is_quiet: bool = False  # whether it stands for doing nothing much, so that no movement is it
    weakest: float = Field(default=0.0, ge=0)  # in g: a movement with less spread is only a bump
    # Which way gravity points, and how many degrees off it may be: for a quiet class while it is
    # held still, and for a gesture that is a mere turn, at its end.
    pose: tuple[float, float, float] | None = None
    reach: float = Field(default=0.0, ge=0, le=180)


class RecordingEncoder(FeaturesEncoder):
    kind: Literal["recording"] = "recording"
    least_reach: ClassVar[float] = 8.0  # Real hands differ by this much, if recordings do not.
    channels: tuple[str, ...] = Field(min_length=1)
    has_gravity: bool  # whether the first three channels are an accelerometer's x, y and z
    sizes: tuple[PositiveFloat, ...]  # what each channel is divided by. An accelerometer's is 1 g
    length: int = Field(ge=SHORTEST)  # of a usual recording, in readings once it is `slowed`
    rate: PositiveFloat | None = None  # the readings a second that it takes, if that is known
    unit: units.Unit | None = None  # that it learned in, for a recording that shows none clearly
    is_windowed: bool = False  # whether a long take is cut into windows of that length
    frame: Literal[0, 16, 32, 64, 128, 256, 512] = 0  # readings, if it takes a vibration's spectrum
    gestures: tuple[Gesture, ...] = ()  # one for each class

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.frame and not (self.rate and self.frame <= self.length):
            raise ValueError("a spectrum needs a rate, and a frame that fits in a recording")
        count = len(self.input_names())
        fits = len(self.sizes) == len(self.channels) >= 3 * self.has_gravity
        if not (fits and len(self.centres) == len(self.scales) == count):
            raise ValueError("the channels and the features do not match")
        return self

    @property
    def lags(self) -> tuple[int, int]:
        return lags_for(self.length)

    @property
    def is_of_gestures(self) -> bool:
        """Whether it sees an accelerometer as a micro:bit would, at that board's rate."""
        return self.has_gravity and not self.frame and (self.rate or RATE) >= rates.SLOWEST

    @property
    def is_sensed(self) -> bool:
        return self.is_of_gestures and len(self.channels) == 3

    @property
    def step(self) -> float:
        """How many of the readings that it takes go by for each one that it sees."""
        return (self.rate or RATE) / RATE if self.is_of_gestures else 1

    @property
    def readings(self) -> int:
        """In a usual recording, as it is given."""
        return max(math.ceil((self.length - 1) * self.step) + 1, int(self.length * self.step))

    @property
    def shortest(self) -> int:
        return max(shortest_for(self.readings), self.frame)

    def input_names(self) -> list[str]:
        peaks = bands_for(self.frame, self.rate).peaks() if self.frame and self.rate else ()
        bands = [f"{name} at {peak:.4g} Hz" for name in self.channels for peak in peaks]
        return [*feature_names(self.channels, self.has_gravity), *bands]

    def encode(self, raw: object) -> Array:
        """Takes (n, time, channels), a list of recordings of any lengths, or one recording."""
        recordings = as_recordings(raw)
        for number, x in enumerate(recordings, start=1):
            self.check(x, f"Recording {number}")
        if self.has_gravity:
            recordings = list(map(units.in_g, recordings, units.units_of(recordings, self.unit)))
        return self.of_takes(recordings)

    def of_takes(self, takes: Sequence[Array]) -> Array:
        """One example for each. Accelerations must be in g."""
        if not self.is_windowed:
            return self.scaled(self.features([*map(self.slowed, takes)]))
        return np.stack([typical(self.of_windows(take)) for take in takes])

    def of_windows(self, take: Array) -> Array:
        windows = [self.slowed(take[rows]) for rows in windows_of(len(take), self.readings)]
        return self.scaled(self.features(windows))

    def slowed(self, readings: Array) -> Array:
        return readings if self.step == 1 else rates.every(readings, self.step)

    def from_sensor(self, readings: Array) -> Array:
        if not self.is_sensed or len(readings) < shortest_for(self.length):
            self.check(readings, "That recording")
            raise GlassnetError("This model does not take a micro:bit's readings.")
        inputs: Array = self.scaled(self.features([readings]))[0]
        return inputs

    def check(self, readings: Array, place: str) -> None:
        if readings.shape[1] != len(self.channels):
            raise GlassnetError(
                f"{place} has {counted(readings.shape[1], 'channel')}, but this model takes"
                f" {len(self.channels)}: {listed(self.channels)}. Each row is one reading."
            )
        if len(readings) < self.shortest:
            raise GlassnetError(too_short(place, len(readings), self.shortest))

    def features(self, recordings: Sequence[Array]) -> Array:
        """Before scaling. They must be `slowed`, with accelerations in g."""
        result = np.empty((len(recordings), *self.shape))
        for rows, batch in in_batches(recordings, _READINGS_AT_ONCE * len(self.channels)):
            result[rows] = self.batch_features(batch)
        return result

    def batch_features(self, recordings: Array) -> Array:
        x = recordings / np.array(self.sizes, recordings.dtype)
        if self.has_gravity:
            x[..., :3] = x[..., :3].clip(-units.RANGE, units.RANGE)
        plain = features(x, self.lags, self.has_gravity)
        if self.frame and self.rate:
            return np.hstack([plain, spectrum(x, self.frame, self.rate)])
        return plain

    def for_new_answers(self, other: Encoder) -> Self:
        gestures = other.gestures if isinstance(other, RecordingEncoder) else ()
        return self.model_copy(update={"gestures": gestures})


def in_batches(recordings: Sequence[Array], most_values: int) -> Iterator[tuple[Array, Array]]:
    """Those of one length, stacked, with their places in the list."""
    lengths = np.array([len(x) for x in recordings])
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        at_once = max(1, most_values // recordings[alike[0]].size)
        for rows in np.split(alike, range(at_once, len(alike), at_once)):
            yield rows, np.stack([recordings[row] for row in rows])


def looks_like_recordings(x: Any) -> bool:
    """Whether (n, a, b) is far longer than it is wide, and too narrow or signed to be pictures."""
    if not isinstance(x, np.ndarray | list | tuple) or not np.iterable(x) or not len(x):
        return False
    try:
        some = [np.asarray(item) for item in x[:20]]
    except ValueError:
        return False
    if any(item.ndim != 2 or item.dtype.kind not in "if" for item in some):
        return False
    length, channels = max(item.shape for item in some)
    is_signed = any((item < 0).any() for item in some)
    return bool(length >= max(SHORTEST, 3 * channels) and (channels <= 9 or is_signed))


def as_recordings(raw: Any) -> list[Array]:
    """Each as (time, channels). A list of numbers is a recording with one channel."""
    try:
        is_one = np.ndim(raw[0]) == 0 or (np.ndim(raw[0]) == 1 and len(raw[0]) < SHORTEST)
    except (TypeError, LookupError, ValueError):
        raise GlassnetError(
            "Give recordings as an array of (recordings, time, channels)."
        ) from None
    recordings = [finite_numbers(x).astype(np.float64) for x in ([raw] if is_one else raw)]
    for number, x in enumerate(recordings, start=1):
        if x.ndim not in (1, 2):
            raise GlassnetError(f"Recording {number} has shape {x.shape}, not (time, channels).")
    return [x[:, None] if x.ndim == 1 else x for x in recordings]
