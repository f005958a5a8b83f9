"""Made-up recordings: each real one as it might have gone, and tilts that are no gesture."""

import numpy as np

from glassnet.nn import Array

_SHIFT = 0.1  # of the recording's length
_STRETCH = 0.2  # the logarithm of how much slower or faster
_GAIN = 0.25  # the logarithm of how much stronger or weaker
_TURN = np.radians(25)  # about each axis, as a standard deviation
_FLAT = (0.0, 0.0, -1.0)


def copies_of_each(recordings: int) -> int:
    """The more real recordings there are, the fewer copies each needs."""
    return min(max(4_000 // recordings, 2), 40)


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


def tilts(count: int, length: int, rng: np.random.Generator) -> Array:
    """A board that is turned once, suddenly or slowly, and often from or to lying flat."""
    start, end = (_unit(rng.normal(size=(count, 1, 3))) for _ in range(2))
    start[: count // 2] = _FLAT
    end = _unit(start + end * rng.uniform(0.4, 3, (count, 1, 1)))
    duration = length * np.exp(rng.uniform(np.log(0.01), np.log(1.5), (count, 1)))
    middle = length * rng.uniform(0.1, 0.9, (count, 1))
    progress = ((np.arange(length) - middle) / duration + 0.5).clip(0, 1)
    eased = progress + (progress**2 * (3 - 2 * progress) - progress) * rng.random((count, 1))
    eased[::2] = 1 - eased[::2]
    path = _unit(start + (end - start) * eased[..., None])
    tremor: Array = rng.normal(size=path.shape) * rng.uniform(0, 0.03, (count, 1, 1))
    return path + tremor


def _unit(vectors: Array) -> Array:
    units: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units


def _rotations(vectors: Array) -> Array:
    """Rodrigues' formula: each vector is an axis, and its length the angle."""
    angles = np.linalg.norm(vectors, axis=1)[:, None, None]
    cross = np.cross(np.eye(3), _unit(vectors)[:, None])
    matrices: Array = np.eye(3) + np.sin(angles) * cross + (1 - np.cos(angles)) * cross @ cross
    return matrices
