"""Where in a photo an answer came from, and what the base's layers respond to."""

from typing import NamedTuple

import numpy as np

from glassnet.kinds.photos.base import POWER, SHORTEST, Base
from glassnet.kinds.photos.encoder import PhotoEncoder
from glassnet.model import Model
from glassnet.nn import Array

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
    first, half = base.parts[0].network, pixels[None, ::2, ::2] - np.array(base.mean, np.float32)
    sums = first.layers[0].forward(half, first.weights[0], first.biases[0])
    early = sums[0][..., _EARLY_FILTERS].clip(0)
    strongest = np.argsort(-(features * lead)[base.parts[-2].span])[: len(_EARLY_FILTERS)]
    heat = _heat(base, maps, POWER * features * lead)
    heat += x @ lead / heat.size  # what an average place gives, such as a background
    return Reasons(x, heat, early.transpose(2, 0, 1), maps[-2][0].transpose(2, 0, 1)[strongest])


def _heat(base: Base, maps: list[Array], credits: Array) -> Array:
    """How much the credits would fall, to a first approximation, if each place were average."""
    heat, before = np.zeros(maps[0].shape[1] * maps[0].shape[2], np.float32), maps[0]
    for each, part in zip(maps, base.parts, strict=True):
        x, moments = each.reshape(-1, each.shape[-1]), part.moments(each)[0]
        own = credits[part.span].reshape(moments.shape) / 2  # the slope of a square root
        if len(x) == 1:  # an average of the maps before it, and then one layer of ReLUs
            slopes = credits[part.span] / x[0].clip(SHORTEST)
            gains = before @ (part.network.weights[-1][0, 0] @ slopes) / len(heat)
        elif part.stage.paired:  # a root is too steep to follow near zero, where many of these are
            slopes = own * moments / (moments**2 + moments.var() / 10 + SHORTEST)
            first, others = np.hsplit(x - x.mean(axis=0), [part.stage.paired])
            gains = np.vecdot(first @ slopes, others)
        else:
            shares = (own / moments.clip(SHORTEST)) @ (x**2).T - own.sum(axis=1, keepdims=True)
            gains = (part.pooling * shares).sum(axis=0)
        heat, before = heat + gains - gains.mean(), x
    return heat.reshape(maps[0].shape[1:3])
