"""Made-up recordings: each real one as it might have gone."""

import numpy as np

from glassnet.nn import Array

_SHIFT = 0.1  # of the recording's length
_STRETCH = 0.2  # the logarithm of how much slower or faster
_GAIN = 0.25  # the logarithm of how much stronger or weaker
_TURN = np.radians(25)  # about each axis, as a standard deviation


def vibration_copies(recordings: Array, count: int, frame: int, rng: np.random.Generator) -> Array:
    """A vibration's exact pace and strength are its clues. A copy is a part, mounted otherwise."""
    originals, length, channels = recordings.shape
    total, kept = originals * count, max(length * 3 // 4, frame)
    rows = rng.integers(0, length - kept + 1, (total, 1)) + np.arange(kept)
    x = recordings.astype(np.float32)[np.arange(originals).repeat(count)[:, None], rows]
    average = x.mean(axis=1, keepdims=True)
    gains = np.exp(rng.normal(0, _GAIN / 4, (total, 1, channels))).astype(np.float32)
    drift = rng.normal(0, 1, gains.shape) * recordings.std(axis=1).mean(axis=0) / 2
    copies: Array = average + (x - average) * gains + drift.astype(np.float32)
    return copies


def changed_copies(
    recordings: Array, count: int, has_gravity: bool, rng: np.random.Generator
) -> Array:
    """Sooner or later, slower or faster, weaker or stronger, and with the board held otherwise.

    Takes (recordings, time, channels), and gives `count` copies of each, one after another.
    """
    originals, length, channels = recordings.shape
    total, middle = originals * count, (length - 1) / 2

    def draw(most: float) -> Array:
        return rng.uniform(-most, most, (total, 1)).astype(np.float32)

    times = (np.arange(length, dtype=np.float32) - middle) * np.exp(draw(_STRETCH))
    times = (times + middle + draw(_SHIFT * length)).clip(0, length - 1)
    before = np.minimum(np.floor(times), length - 2)
    rows = before.astype(np.intp) + length * np.arange(originals).repeat(count)[:, None]
    readings = recordings.reshape(-1, channels).astype(np.float32)
    x = readings.take(rows, axis=0)
    x += (readings.take(rows + 1, axis=0) - x) * (times - before)[..., None]

    average = np.full((1, length), 1 / length, np.float32) @ x
    x = average + (x - average) * np.exp(draw(_GAIN))[..., None]
    if has_gravity:  # A gyroscope or a compass turns with the accelerometer.
        turns = _rotations(rng.normal(0, _TURN, (total, 3))).astype(np.float32)
        for first in range(0, 3 if channels % 3 else channels, 3):
            x[..., first : first + 3] = x[..., first : first + 3] @ turns
    copies: Array = x
    return copies


def _rotations(vectors: Array) -> Array:
    """Rodrigues' formula: each vector is an axis, and its length the angle."""
    angles = np.linalg.norm(vectors, axis=1)[:, None, None]
    cross = np.cross(np.eye(3), vectors[:, None] / angles)
    matrices: Array = np.eye(3) + np.sin(angles) * cross + (1 - np.cos(angles)) * cross @ cross
    return matrices
