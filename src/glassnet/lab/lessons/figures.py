"""The worksheets' pictures that come from models and data. They are dark on white, for paper."""

import numpy as np

from glassnet.explain.textbook import weight_pictures
from glassnet.lab.lessons.experiments import clear_example, experiment
from glassnet.lab.messages import Json
from glassnet.lab.views.pictures import extremes, pictures
from glassnet.model import shipped
from glassnet.nn import Array

_SHOWN, _FIRING = 8, 3


def nine() -> Json:
    """Some strokes over a faint 9. Three lie along it, and the others miss it."""
    network, digit = shipped("parts").network, clear_example(9)
    strokes = np.maximum(weight_pictures(network), 0)
    on_ink = (strokes * (digit / 255)).sum(axis=(1, 2, 3)) / strokes.sum(axis=(1, 2, 3))
    levels = network.forward(digit[None])[network.weighted[0]].a[0]
    order = np.argsort(-on_ink)
    firing, resting = order[levels[order] > 0][:_FIRING], order[levels[order] == 0][::-1]
    chosen = np.sort([*firing, *resting[: _SHOWN - _FIRING]]).astype(int)
    tiles = np.maximum(0.22 * digit / 255, (strokes[chosen] / extremes(strokes[chosen])) ** 1.5)
    return _figure(1 - tiles, [place for place, n in enumerate(chosen) if n in firing])


def ordinary() -> Json:
    weights = weight_pictures(shipped("textbook").network)[:_SHOWN]
    return _figure(0.7 - 1.2 * weights / extremes(weights))


def few() -> Json:
    return _figure(255 - experiment("digits_20").dataset.train.inputs)


FIGURES = {figure.__name__: figure for figure in (nine, ordinary, few)}


def _figure(tiles: Array, framed: list[int] | None = None) -> Json:
    """Those `framed` are marked on the teacher's page."""
    return {"pictures": pictures(tiles), "framed": framed or []}
