"""Which part of a sound gave the answer: how much less sure the model is with each part muffled."""

import numpy as np

from glassnet.kinds.sounds.encoder import SoundEncoder
from glassnet.kinds.sounds.features import BANDS, features_of, levels_of
from glassnet.model import Model
from glassnet.nn import Array

_MOMENTS, _PITCHES = 8, 12


def evidence(model: Model, powers: Array) -> Array:
    """For each frame and band. It is above 0 where that speaks for the answer."""
    assert isinstance(model.encoder, SoundEncoder)
    moments = np.arange(len(powers)) * _MOMENTS // len(powers)
    blocks = moments[:, None] * _PITCHES + np.arange(BANDS) * _PITCHES // BANDS
    is_muffled = blocks == np.arange(-1, _MOMENTS * _PITCHES)[:, None, None]  # none, at first
    levels, weights = levels_of(powers[None])
    muffled = features_of(
        np.where(is_muffled, levels / 2, levels), weights.repeat(len(is_muffled), 0)
    )
    inputs = model.encoder.scaled(muffled)
    scores = np.log(model.outputs(inputs) + 1e-12)
    leads = scores[:, scores[0].argmax()] - scores.mean(axis=1)
    credits: Array = (leads[0] - leads[1:])[blocks]
    return credits
