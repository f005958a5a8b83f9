"""The features of a recording: a few dozen numbers that sum it up, however long it is.

`features.h`, `portable/features.py` and `microbit/board/gestures/features.py` do the same.
"""

from collections.abc import Sequence

import numpy as np

from glassnet.data.signals.spectrum import Bands, band_powers
from glassnet.nn import Array

# Added to a spread or a jitter before dividing or taking a logarithm, so that noise stays small.
SPREAD_FLOOR, JITTER_FLOOR = 0.05, 0.02
POWER_FLOOR = 1e-9
FEWEST_FOR_SPECTRUM = 32  # readings

_OF_A_CHANNEL = (
    "average",
    "highest",
    "lowest",
    "spread",
    "spread (log)",
    "jitter",
    "jitter (log)",
    "pace",
    "spikiness",
    "smoothness",
    "slowness",
)
_OF_A_PAIR = ("with", "just before", "well before")


def lags_for(length: int) -> tuple[int, int]:
    """The two lags of its correlations, in readings: about 4% and 10% of a recording."""
    return max(1, round(length * 2 / 48)), max(2, round(length * 5 / 48))


def pairs_of(channels: int) -> list[tuple[int, int]]:
    """Channels come in threes from most sensors: then x with y, y with z and z with x."""
    if channels % 3:
        return [(i, i + 1) for i in range(channels - 1)]
    return [(i, i - i % 3 + (i + 1) % 3) for i in range(channels)]


def feature_names(channels: Sequence[str], has_gravity: bool) -> list[str]:
    series = [*channels, "strength"] if has_gravity else channels
    pairs = [(channels[i], channels[j]) for i, j in pairs_of(len(channels))]
    return [
        *(f"{name} {feature}" for name in series for feature in _OF_A_CHANNEL),
        *(f"{a} {feature} {b}" for a, b in pairs for feature in _OF_A_PAIR),
        *(["movement (log)", "steady pull"] if has_gravity else []),
    ]


def frame_for(length: int) -> int:
    """The readings in each frame of a vibration's spectrum."""
    return min(2 ** int(np.log2(length / 2)), 512)


def bands_for(frame: int, rate: float) -> Bands:
    return Bands(min(frame // 4, 32), 0, rate / 2, rate / 16)


def spectrum(recordings: Array, frame: int, rate: float) -> Array:
    """The logarithm of each channel's average power in each band, as (recordings, features)."""
    starts = np.arange(0, recordings.shape[1] - frame + 1, frame // 2)
    powers = band_powers(recordings.mT, starts, frame, bands_for(frame, rate), rate)
    levels: Array = np.log10(powers.mean(axis=2) + POWER_FLOOR)
    return levels.reshape(len(recordings), -1)


def features(recordings: Array, lags: tuple[int, int], has_gravity: bool) -> Array:
    """From (recordings, time, channels) to (recordings, features)."""
    count, length, channels = recordings.shape
    x = np.ascontiguousarray(recordings.transpose(0, 2, 1))
    if has_gravity:
        x = np.concatenate([x, np.linalg.norm(x[:, :3], axis=1, keepdims=True)], axis=1)

    average, highest, lowest = x.mean(axis=2), x.max(axis=2), x.min(axis=2)
    centred, steps = x - average[..., None], np.diff(x)
    spread = np.sqrt(np.vecdot(centred, centred) / length)
    jitter = np.sqrt(np.vecdot(steps, steps) / (length - 1))
    size = spread + SPREAD_FLOOR
    shape = centred / size[..., None]
    # alike[lag][:, i, j] is near 1 if channel j does what channel i did `lag` readings earlier.
    # The end joins the start, so a board can keep its readings in a ring and never move them.
    now, soon, later = (shape @ np.roll(shape, -lag, 2).mT / length for lag in (0, *lags))

    of_channels = [
        average,
        highest,
        lowest,
        spread,
        np.log(size),
        jitter,
        np.log(jitter + JITTER_FLOOR),
        jitter / size,
        (highest - lowest) / size / 4,
        soon.diagonal(axis1=1, axis2=2),
        later.diagonal(axis1=1, axis2=2),
    ]
    i, j = np.array(pairs_of(channels), np.intp).reshape(-1, 2).T
    of_pairs = [now[:, i, j], soon[:, i, j] - soon[:, j, i], later[:, i, j] - later[:, j, i]]
    parts = [np.stack(part, axis=2).reshape(count, -1) for part in (of_channels, of_pairs)]
    if has_gravity:
        movement, pull = (np.linalg.norm(part[:, :3], axis=1) for part in (spread, average))
        parts.append(np.column_stack([np.log(movement + SPREAD_FLOOR), pull]))
    return np.hstack(parts)
