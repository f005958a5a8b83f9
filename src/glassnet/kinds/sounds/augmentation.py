"""Made-up sounds: each real one from another voice, microphone and room, as a spectrogram."""

import numpy as np

from glassnet.data.signals.spectrum import Bands
from glassnet.kinds.sounds.features import BANDS, REACH, features_of, levels_of
from glassnet.nn import Array

_PITCH, _STEADY_PITCH = 0.1, 0.015  # the most that its logarithm's standard deviation is
_TONE = 0.3  # bels, likewise
_NOISE = (2.2, 7.0)  # bels below the loudest frame
_PACE = 0.5
_TONES = np.cos(np.pi * np.outer([1, 2, 3, 4], np.arange(BANDS) + 0.5) / BANDS)


def features_of_copies(
    powers: Array, count: int, bands: Bands, is_steady: bool, rng: np.random.Generator
) -> Array:
    """Higher or lower, brighter or duller, noisier, and at an uneven pace."""
    strength, peaks, places = rng.random((count, 1)), bands.peaks(), np.arange(BANDS)
    pitch = np.exp(strength * rng.normal(0, _STEADY_PITCH if is_steady else _PITCH, (count, 1)))
    sources = np.interp(peaks * pitch, peaks, places)
    tone = 10 ** (strength * rng.normal(0, _TONE / np.sqrt([1, 2, 3, 4]), (count, 4)) @ _TONES)
    mixing = (1 - np.abs(sources[:, None] - places[:, None])).clip(0) * tone[:, None]
    margin = 0 if is_steady else REACH
    x = np.zeros((count, len(powers) + 2 * margin, BANDS), np.float32)
    x[:, margin : margin + len(powers)] = powers @ mixing.astype(np.float32)

    colour = rng.normal(0.3, 0.8, (count, 1)) * np.linspace(-1, 1, BANDS)
    noise = 10**colour / (10**colour).sum(axis=1, keepdims=True)
    noise *= x.sum(axis=2).max(axis=1, keepdims=True) / 10 ** rng.uniform(*_NOISE, (count, 1))
    x += noise[:, None].astype(np.float32) * rng.standard_exponential(x.shape, np.float32)

    weights = levels_of(powers[None])[1]
    clock = np.pad(weights.cumsum() / weights.sum(), margin, "edge")
    waves = np.sin(clock * rng.uniform(3, 9, (count, 1)) + rng.uniform(0, 2 * np.pi, (count, 1)))
    paces = np.exp(rng.normal(0, _PACE, (count, 1)) * waves).astype(np.float32)
    values = features_of(*levels_of(x), paces)
    values[:, -1] += rng.normal(0, 0.15, count)  # and longer or shorter
    return values
