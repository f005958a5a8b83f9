"""Movements played into a board's accelerometer, with a rest before and after each."""

import numpy as np

from glassnet.kinds.recordings.collection import RATE
from glassnet.nn import Array

FLAT = np.array([0.0, 0.0, -1.0])
_ENDS = 5  # readings that show how the board was held at the start, and at the end
_TURNING = RATE // 2


def lead_in(readings: Array, held: Array, length: int) -> Array:
    """The board is turned from how it is `held` to how the recording starts, and waits there."""
    start = _direction(readings[:_ENDS].mean(axis=0))
    turn = [_direction(held + (start - held) * part) for part in np.linspace(0, 1, _TURNING)]
    return np.vstack([turn, rest(start, length)])


def played(readings: Array, length: int) -> Array:
    """The recording, and then the board at rest, as the recording left it."""
    return np.vstack([readings, rest(_direction(readings[-_ENDS:].mean(axis=0)), length)])


def rest(held: Array, length: int) -> Array:
    """Long enough for a model of `length` readings to have given its last word."""
    return np.tile(held, (length + 3 * RATE // 4, 1))


def in_milli_g(readings: Array) -> list[tuple[int, int, int]]:
    return [*map(tuple, (1000 * readings).round().clip(-2040, 2040).astype(int).tolist())]


def made_up(length: int, rng: np.random.Generator) -> Array:
    """A swing at some pace, in some direction. A model holds no recordings to borrow."""
    times = np.arange(length)[:, None] / RATE
    swing = np.sin(2 * np.pi * rng.uniform(1, 5) * times + rng.uniform(0, 6, 3))
    readings: Array = _direction(FLAT + rng.normal(0, 0.5, 3)) + swing * rng.uniform(0.1, 1, 3)
    return readings.clip(-2, 2).round(3)


def _direction(vector: Array) -> Array:
    size = np.linalg.norm(vector)
    return vector / size if size > 0.01 else FLAT
