"""The features of a spectrogram: a few hundred numbers, however long or loud the sound is.

Each frame counts by how loud it is, so silence counts for nothing. The sound is then cut into parts
that count equally, so a word is the same whether it is said slowly or fast. `sound.h`, `inputs.js`
and `to_onnx.py` compute the same features.
"""

import numpy as np

from glassnet.nn import Array

BANDS, PARTS, SHAPES = 48, 7, 10
IN_TIME = (2 * PARTS + 2) * SHAPES  # the first features, which tell what comes when
QUIET = 0.06  # of the loudest frame's amplitude. A quieter frame counts for nothing
DEPTH = 1e-5  # of the loudest frame's power: the least that a band is taken to have
TINY = 1e-20
REACH = 3  # frames before and after, where a soft consonant may be
OWN_TONE = 0.85  # how much of the average is taken from each part, since voices and rooms differ
LONGEST = 12  # frames. A sound that is spread more widely than this simply goes on
FLOOR = 0.1  # added before taking a logarithm, so that noise stays small

# The cosine transform. A spectrum's first few shapes are its cepstrum, which leaves out the pitch.
COSINES = np.cos(np.pi * np.outer(np.arange(BANDS) + 0.5, np.arange(SHAPES)) / BANDS) / 5
COSINES = COSINES.astype(np.float32)


def feature_names(peaks: Array) -> list[str]:
    parts = [f"part {number}" for number in range(1, PARTS + 1)]
    rows = [*parts, *(f"change in {part}" for part in parts), "before", "after"]
    rows += ["average", "spread", "jitter"]
    shapes = [f"{row}, shape {number}" for row in rows for number in range(SHAPES)]
    return [*shapes, *(f"level at {peak:.0f} Hz" for peak in peaks), "length (log)"]


def levels_of(powers: Array) -> tuple[Array, Array]:
    """For (sounds, frames, bands): each one's level in bels, and how much each frame counts."""
    loudness = powers.sum(axis=2) + TINY
    loudest = loudness.max(axis=1, keepdims=True)
    levels = np.log10(powers / (loudest[..., None] * DEPTH) + 1)
    return levels, (np.sqrt(loudness / loudest) - QUIET).clip(0)


def features(powers: Array) -> Array:
    return features_of(*levels_of(powers))


def features_of(levels: Array, weights: Array, paces: Array | float = 1.0) -> Array:
    """Where `paces` is higher, a frame takes up more of a part."""
    count, frames, _ = levels.shape
    weights = weights / weights.sum(axis=1, keepdims=True)
    steps = weights * paces
    clock = (steps.cumsum(axis=1) - steps / 2) / steps.sum(axis=1, keepdims=True) * PARTS - 0.5
    shares = np.exp(-2 * (clock[:, None] - np.arange(PARTS, dtype=np.float32)[:, None]) ** 2)
    shares = shares * weights[:, None] + TINY * weights[:, None]
    shares /= shares.sum(axis=2, keepdims=True)  # (sounds, parts, frames)

    padded = np.zeros((count, frames + 2 * REACH, BANDS), np.float32)
    padded[:, REACH:-REACH] = levels
    shapes = padded @ COSINES

    def later(values: Array, by: int) -> Array:
        return values[:, REACH + by : REACH + by + frames]

    average = weights[:, None] @ levels
    spread = np.sqrt(weights[:, None] @ (levels - average) ** 2)
    jitter = weights[:, None] @ np.abs(levels - later(padded, -1))
    times = np.arange(frames) - np.vecdot(weights, np.arange(frames))[:, None]
    length = np.sqrt(np.vecdot(weights, times**2) + 1).clip(max=LONGEST)
    rows = [
        shares @ later(shapes, 0) - OWN_TONE * average @ COSINES,
        shares @ (later(shapes, 1) - later(shapes, -2)),
        shares[:, :1] @ later(shapes, -REACH),
        shares[:, -1:] @ later(shapes, REACH),
        average @ COSINES,
        np.log(spread + FLOOR) @ COSINES,
        np.log(jitter + FLOOR) @ COSINES,
        average - average.mean(axis=2, keepdims=True),
        np.log(length),
    ]
    return np.hstack([row.reshape(count, -1) for row in rows], dtype=np.float32)
