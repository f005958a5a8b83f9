"""Telling writing from ruled lines, walls and dirt, with a network that labels every place."""

from functools import cache
from typing import NamedTuple

import numpy as np

from glassnet import engine
from glassnet.imaging.morphology import darkness
from glassnet.imaging.resizing import resize
from glassnet.ink.marks import Mark, connected_marks
from glassnet.model import SHIPPED_MODELS
from glassnet.model.file import read_tensors
from glassnet.model.safetensors import pack_tensors
from glassnet.nn import Add, Array, Conv, Network
from glassnet.nn.arrays import aligned_copy

HEIGHT = 16  # of the writing, in the pixels that the network sees
LIKELY, _POSSIBLE = 110, 45  # a place in a map, of 255
LAYERS = (
    Conv(16, 6, stride=2, padding=2),
    Conv(48, 4, stride=2, padding=1),
    Conv(48, 3, padding=1),
    Conv(48, 3, padding=2, dilation=2),
    Add(back=2),
    Conv(48, (5, 1), padding=(6, 0), dilation=(3, 1)),  # a wall is known by how far it goes
    Conv(48, (1, 5), padding=(0, 6), dilation=(1, 3)),
    Add(back=2),
    Conv(48, 3, padding=1),
    # A place is 4 pixels square. It gives three maps for each quarter, and votes for four heights.
    Conv(16, 1, "sigmoid"),
)

_OCTAVES = np.array([-1.8, -0.6, 0.6, 1.8])  # how far each of those heights is from HEIGHT
_BROADEST_STROKE = 11
_LEAST_CONTRAST = 0.06
_CORE = 40  # about this many pixels of one digit are as dark as its pen
_SPECK = 0.08  # of the writing's height
_PEN, _SHOW_THROUGH = 200, 55  # strengths of ink
_BLOT = 2.5  # a mark this many times broader than the pen is a hole or a stain
_MOST_PIXELS = 1_700_000  # more would pass the limit on a network's activations


class Maps(NamedTuple):
    """The chance that each place belongs to each thing, from 0 to 255."""

    writing: Array
    lines: Array
    walls: Array
    size: float  # the height of the writing that it saw, in the picture's pixels, or 0
    votes: int  # how many places were sure of that


def segment(tone: Array, size: float) -> Maps:
    """For a grey picture with dark writing of about that height. The maps are smaller than it."""
    scale = min(HEIGHT / size, (_MOST_PIXELS / tone.size) ** 0.5)
    height, width = (max(round(side * scale / 4), 1) * 4 for side in tone.shape)
    planes = as_planes(resize(tone, (height, width), "bilinear"))
    [outputs] = engine.predict(Network(planes.shape, LAYERS, *_parameters()), planes[None])
    quarters = (255 * outputs[..., :12]).astype(np.uint8).reshape(height // 4, width // 4, 3, 2, 2)
    writing, lines, walls = quarters.transpose(2, 0, 3, 1, 4).reshape(3, height // 2, width // 2)
    votes = outputs[..., 12:][outputs[..., 12:].sum(axis=-1) > 0.7]
    if len(votes) < 4:
        return Maps(writing, lines, walls, 0, 0)
    # Where print stands beside handwriting, the handwriting is the larger.
    octaves = np.quantile(votes @ _OCTAVES / votes.sum(axis=1), 0.6)
    return Maps(writing, lines, walls, float(HEIGHT * 2**octaves / scale), len(votes))


def written_marks(tone: Array, maps: Maps) -> list[Mark]:
    """The picture's own strokes, in full detail, where the network sees writing."""
    # A stroke that is surely writing goes on wherever it may be, and is no rule.
    is_ruled = (maps.writing < LIKELY) & (maps.writing < np.maximum(maps.lines, maps.walls))
    chances = resize(maps.writing * ~is_ruled, tone.shape, "bilinear")
    if chances.max() <= LIKELY:
        return []
    dark, _ = darkness(tone, max(round(0.6 * maps.size), 3))
    grain, is_possible = np.median(dark[::7, ::7]), chances > _POSSIBLE
    pen = max(np.quantile(dark[chances > LIKELY], 0.9) - grain, _LEAST_CONTRAST)
    ink = np.zeros_like(tone)
    ink[is_possible] = ((dark[is_possible] - grain) * (_PEN / pen)).clip(0, 255)
    marks = [
        mark
        for mark, strength in connected_marks(ink).items()
        if mark.size > _SPECK * maps.size and strength > _SHOW_THROUGH
        if (chances[mark.rows, mark.columns] > LIKELY).mean() > 0.25
    ]
    broadest = max(_BLOT * np.median([m.pen_width for m in marks] or [0]), maps.size / 4)
    return _mended([mark for mark in marks if mark.pen_width < broadest], maps.size)


def _mended(marks: list[Mark], size: float) -> list[Mark]:
    """Where a faint stroke broke a figure into an upper and a lower half, they are one mark."""
    halves = [mark for mark in marks if 0.2 * size < mark.height < 0.9 * size]
    left, top, right, bottom = np.reshape([mark.box for mark in halves], (-1, 4)).T
    whole = dict.fromkeys(marks)
    for i, upper in enumerate(halves):
        overlap = np.minimum(right, right[i]) - np.maximum(left, left[i])
        is_below = (top - bottom[i] < 0.1 * size) & (bottom - top[i] < 1.35 * size)
        is_in_line = 2 * overlap > np.minimum(right - left, upper.width)
        for j in np.flatnonzero(is_below & is_in_line & (top > top[i]))[:1]:
            if upper in whole and halves[j] in whole:
                del whole[upper], whole[halves[j]]
                whole[Mark.of([upper, halves[j]])] = None
    return list(whole)


def as_planes(tone: Array) -> Array:
    """How dark the strokes are beside the darkest, and how dark the paper under them is."""
    ink, paper = darkness(tone, _BROADEST_STROKE)
    grain = np.quantile(ink[::3, ::3], 1 / 3)
    strongest = np.partition(ink, -min(_CORE, ink.size), axis=None)[-min(_CORE, ink.size)]
    # The root keeps a pencil in sight beside print.
    ink = np.sqrt(((ink - grain) / max(strongest - grain, _LEAST_CONTRAST)).clip(0, 1))
    shade = 1 - paper / np.float32(np.quantile(paper[::3, ::3], 0.9) + 1)
    planes: Array = (255 * np.stack([ink, shade.clip(0, 1)], axis=-1)).astype(np.uint8)
    return planes


def as_targets(maps: Array, sizes: Array) -> Array:
    """The wanted outputs, from three maps and the height of the writing at each pixel."""
    _, height, width = maps.shape
    quarters: Array = maps.reshape(3, height // 4, 2, 2, width // 4, 2, 2).max(axis=(3, 6))
    places = quarters.transpose(1, 3, 0, 2, 4).reshape(height // 4, width // 4, 12)
    sizes = sizes.reshape(height // 4, 4, width // 4, 4).max(axis=(1, 3))
    octaves = np.log2(np.maximum(sizes, 1) / HEIGHT)
    votes = [np.interp(octaves, _OCTAVES, one) * (sizes > 0) for one in np.eye(len(_OCTAVES))]
    return np.dstack([places, *votes]).astype(np.float32)


def to_bytes(network: Network) -> bytes:
    """The content of the file that `segment` reads."""
    arrays = [array.astype(np.float16) for array in (*network.weights, *network.biases)]
    return pack_tensors({str(i): array for i, array in enumerate(arrays)}, {})


@cache
def _parameters() -> tuple[list[Array], list[Array]]:
    tensors, _ = read_tensors(SHIPPED_MODELS / "layout.safetensors", "the layout network")
    arrays = [aligned_copy(tensors[str(i)].astype(np.float32)) for i in range(len(tensors))]
    return arrays[: len(LAYERS)], arrays[len(LAYERS) :]
