"""The worksheets' pictures that come from models and data. They are dark on white, for paper."""

import numpy as np

from glassnet.explain.parts import stroke_levels
from glassnet.explain.textbook import weight_pictures
from glassnet.kinds.recordings.reader import SAMPLE, read_recordings, recordings_dataset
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
    levels, order = stroke_levels(network, digit), np.argsort(on_ink)
    firing, resting = np.argsort(-levels)[:_FIRING], order[levels[order] == 0]
    chosen = np.sort([*firing, *resting[: _SHOWN - _FIRING]]).astype(int)
    tiles = np.maximum(0.22 * digit / 255, (strokes[chosen] / extremes(strokes[chosen])) ** 1.5)
    return _figure(1 - tiles, [place for place, n in enumerate(chosen) if n in firing])


def ordinary() -> Json:
    weights = weight_pictures(shipped("textbook").network)[:_SHOWN]
    return _figure(0.7 - 1.2 * weights / extremes(weights))


def few() -> Json:
    return _figure(255 - experiment("digits_20").dataset.train.inputs)


def gestures() -> Json:
    """The two most typical recordings of three gestures, with the second lot mixed up."""
    collection = read_recordings(SAMPLE)
    examples = recordings_dataset(collection, scored=False).train
    pairs = []
    for label in np.unique(examples.targets)[-3:]:
        rows = np.flatnonzero(examples.targets == label)
        oddness = np.square(examples.inputs[rows] - examples.inputs[rows].mean(axis=0)).sum(axis=1)
        pairs.append([collection.recordings[row] for row in rows[np.argsort(oddness)[:2]]])
    shown = [*(first for first, _ in pairs), *(second for _, second in pairs[2:] + pairs[:2])]
    return {"recordings": [(each.label, each.readings.tolist()) for each in shown]}


FIGURES = {figure.__name__: figure for figure in (nine, ordinary, few, gestures)}


def _figure(tiles: Array, framed: list[int] | None = None) -> Json:
    """Those `framed` are marked on the teacher's page."""
    return {"pictures": pictures(tiles), "framed": framed or []}
