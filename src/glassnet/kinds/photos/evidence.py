"""Where in a photo an answer came from, and what the base's layers respond to."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glassnet import engine
from glassnet.kinds.photos.base import POWER, SHORTEST, Base
from glassnet.kinds.photos.encoder import PhotoEncoder
from glassnet.model import Model
from glassnet.nn import Array, Network

_EARLY_FILTERS = [4, 15, 18, 6, 17, 9]  # lively ones, and unlike each other


class Reasons(NamedTuple):
    inputs: Array  # of the network
    heat: Array  # (down, across): how much each place argues for the answer
    early: Array  # (filters, down, across): what the first layer makes of the photo
    late: Array  # the same for those of the last maps that count most for the answer


def reasons(model: Model, pixels: Array) -> Reasons:
    """For a photo of the base's size, and a network of one layer."""
    encoder = model.encoder
    assert isinstance(encoder, PhotoEncoder)
    base, maps = encoder.base, encoder.base.maps(pixels[None])
    features, weights = base.pooled(maps)[0], model.network.weights[-1]
    x = encoder.centred(features)
    lead = weights[:, model.outputs(x[None]).argmax()] - weights.mean(axis=1)
    half = pixels[None, ::2, ::2] - np.array(base.mean, np.float32)
    early = engine.predict(_first_layer(base), half)[0][..., _EARLY_FILTERS]
    late = maps[-2][0][
        ..., np.argsort(-(features * lead)[base.parts[-2].span])[: len(_EARLY_FILTERS)]
    ]
    heat = _heat(base, maps, POWER * features * lead)
    heat += x @ lead / heat.size  # what an average place gives, such as a background
    return Reasons(x, heat, early.transpose(2, 0, 1), late.transpose(2, 0, 1))


def _heat(base: Base, maps: list[Array], credits: Array) -> Array:
    """How much the credits would fall, to a first approximation, if each place were average."""
    heat = np.zeros(maps[0].shape[1] * maps[0].shape[2], np.float32)
    for i, (x, part) in enumerate(zip(maps, base.parts, strict=True)):
        if x.shape[1] > 1:
            squares = np.square(x[0]).reshape(len(heat), -1)
            means = (part.pooling @ squares).clip(SHORTEST)
            own = credits[part.span].reshape(means.shape) / 2  # the slope of a square root
            gains = (own / means) @ squares.T - own.sum(axis=1, keepdims=True)
            heat += (part.pooling * gains).sum(axis=0)
        else:  # an average of the maps before it, and then one layer of ReLUs
            slopes = credits[part.span] / x.ravel().clip(SHORTEST)
            places = maps[i - 1].reshape(len(heat), -1)
            heat += (
                (places - places.mean(axis=0))
                @ (part.network.weights[-1][0, 0] @ slopes)
                / len(heat)
            )
    return heat.reshape(maps[0].shape[1:3])


@lru_cache(maxsize=1)
def _first_layer(base: Base) -> Network:
    first, side = base.parts[0].network.part(0, 1), (base.side + 1) // 2
    return Network((side, side, 3), first.layers, first.weights, first.biases)
