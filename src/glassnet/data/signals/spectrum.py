"""How much power a signal has in each band of frequencies, frame by frame.

Sound and vibration both use it. `export/spectrum.h` does the same in C.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glassnet.nn import Array

_VALUES_AT_ONCE = 250_000


class Bands(NamedTuple):
    """Overlapping triangles, evenly spaced below the `knee` and wider above it, as mels are."""

    size: int
    lowest: float  # in Hz, like the others
    highest: float
    knee: float

    def places(self, frame: int, rate: float) -> Array:
        """Where each frequency of a frame lies among the bands. Band b peaks at b."""
        frequencies = np.r_[self.lowest, self.highest, np.fft.rfftfreq(frame, 1 / rate)]
        mels = np.log1p(frequencies / self.knee)
        places: Array = (mels[2:] - mels[0]) / (mels[1] - mels[0]) * (self.size + 1) - 1
        return places.astype(np.float32)

    def peaks(self) -> Array:
        ends = np.log1p(np.array([self.lowest, self.highest]) / self.knee)
        return self.knee * np.expm1(np.linspace(ends[0], ends[1], self.size + 2)[1:-1])


@lru_cache(16)
def filters(bands: Bands, frame: int, rate: float) -> tuple[Array, Array]:
    """A Hann window, and a matrix from the frequencies that matter to the bands."""
    places = bands.places(frame, rate)
    triangles = (1 - np.abs(places[places < bands.size, None] - np.arange(bands.size))).clip(0)
    window = np.hanning(frame + 1)[:-1] / frame
    return window.astype(np.float32), triangles.astype(np.float32)


def band_powers(signals: Array, starts: Array, frame: int, bands: Bands, rate: float) -> Array:
    """From (..., time) to (..., frames, bands). Each frame's own average is taken away."""
    window, triangles = filters(bands, frame, rate)
    frames = sliding_window_view(signals, frame, axis=-1)
    powers = np.empty((*signals.shape[:-1], len(starts), bands.size), np.float32)
    at_once = max(1, _VALUES_AT_ONCE * signals.shape[-1] // (frame * signals.size))
    for first in range(0, len(starts), at_once):
        x = frames[..., starts[first : first + at_once], :]
        x = (x - x.mean(axis=-1, keepdims=True)).astype(np.float32, copy=False) * window
        waves = np.fft.rfft(x)[..., : len(triangles)]
        powers[..., first : first + at_once, :] = (waves.real**2 + waves.imag**2) @ triangles
    return powers


def resampled(signal: Array, step: float) -> Array:
    """With one value for every `step` of its own, and nothing fast turned into something slow."""
    count = max(1, round(len(signal) / step))
    return np.fft.irfft(np.fft.rfft(signal, axis=0), count, axis=0) * count / len(signal)
