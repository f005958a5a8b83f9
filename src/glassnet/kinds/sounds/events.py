"""Finding the separate sounds in a take."""

import numpy as np

from glassnet.data.signals.windows import windows_of
from glassnet.kinds.sounds.features import QUIET, REACH
from glassnet.nn import Array

PAUSE = 0.3  # seconds of quiet, after which a sound is over
ABOVE_ROOM = 4  # times the room's power: the least that is a sound
_FAINTEST, _SURELY = 1e-3, 0.03  # of the loudest frame's power


def heard_in(powers: Array) -> slice:
    """The frames outside which nothing changes a spectrogram's features."""
    loudness = powers.sum(axis=1)
    first, last = np.flatnonzero(loudness >= QUIET**2 * loudness.max())[[0, -1]].tolist()
    return slice(max(first - REACH, 0), min(last + 1 + REACH, len(powers)))


def examples_in(powers: Array, window: int, hop: float) -> list[slice]:
    """A take that is up to two windows long, without its silence, is one example."""
    whole = heard_in(powers)
    return [whole] if whole.stop - whole.start <= 2 * window else events_in(powers, window, hop)


def events_in(powers: Array, window: int, hop: float) -> list[slice]:
    """The frames of each sound between pauses. One that goes on is cut into windows."""
    loudness = powers.sum(axis=1)
    loudest, room = loudness.max(), np.quantile(loudness, 0.1)
    least = np.clip(ABOVE_ROOM * room, _FAINTEST * loudest, _SURELY * loudest)
    loud = np.flatnonzero(loudness >= least)
    events = []
    for run in np.split(loud, np.flatnonzero(np.diff(loud) > PAUSE / hop) + 1):
        start, stop = max(int(run[0]) - REACH, 0), min(int(run[-1]) + 1 + REACH, len(powers))
        if loudness[run].max() >= min(ABOVE_ROOM * least, loudest):  # or it was a mere rustle
            parts = windows_of(stop - start, window)
            events += [slice(start + part.start, start + part.stop) for part in parts]
    return events


def latest_in(powers: Array, window: int, hop: float) -> slice | None:
    """In a stretch of a stream: the last sound that neither end cuts off, or one that goes on."""
    for event in events_in(powers, len(powers), hop)[::-1]:
        is_over = event.stop + PAUSE / hop / 2 < len(powers)
        if event.start > 0 and is_over:
            return event
        if not is_over and event.stop - event.start >= min(1.5 * window, 0.9 * len(powers)):
            return slice(max(event.stop - window, 0), event.stop)
    return None
