"""Telling ink from paper, whatever their colours and the light.

The paper is what is left when every dark thing as narrow as a stroke is filled in. Shadows and
the table are wider than that, so they count as paper, and only the strokes stand out from it.
Pictures here are planes of bytes, (colours, height, width).
"""

import math
from typing import NamedTuple

import numpy as np

from glassnet.imaging.filters import blur
from glassnet.imaging.morphology import closing, dilate
from glassnet.imaging.regions import Regions
from glassnet.imaging.resizing import resize, sample
from glassnet.nn import Array

_LEAST_SIDE = 112  # a smaller picture is enlarged, so that edges can fall between its pixels
_STROKE_WIDTHS = np.array([1 / 48, 1 / 24, 1 / 12, 1 / 6, 1 / 3])  # tried, as parts of the picture
_GRAIN = 4  # steps between neighbouring pixels up to this are noise
_HALO = 6  # cameras and JPEG darken the side of an edge by up to 1 part in this many of its step
_BAND = 32  # this many rows at a time, as floats, stay in the cache
_DARK_INK_ODDS = 1.2  # how much better light ink must explain a picture, since it is rarer


class Sheet(NamedTuple):
    """A picture taken apart. Each part is (height, width) bytes."""

    ink: Array  # how strongly each pixel is inked
    texture: Array  # the same, with the grain of the paper left in
    tone: Array  # the picture in grey, with the ink dark


def separate_ink(picture: Array) -> Sheet:
    if max(picture.shape[:2]) < _LEAST_SIDE:
        picture = _resized(picture, _LEAST_SIDE)
    picture = _without_mount(picture)
    side = max(picture.shape[:2])
    planes, small = _planes(picture), _planes(_resized(picture, min(max(side // 4, 96), 400)))

    agrees = _agreeing_colours(small)
    planes, small = planes[agrees], small[agrees]

    edges, light_edges = _edges_by_width(small), _edges_by_width(~small)
    # Strokes are narrower than the gaps between them, which tells dark ink from light.
    narrowness, odds = _STROKE_WIDTHS**-1.25, np.sqrt(_odds_of_dark_ink(small))
    is_light = narrowness @ (light_edges / odds) > narrowness @ (edges * odds)
    if is_light:
        planes, small, edges = ~planes, ~small, light_edges
    width = _STROKE_WIDTHS[np.argmax(edges / _STROKE_WIDTHS**0.75)]
    reach = max(2 * width, 1 / 12)  # with room for the places where strokes meet
    tone = _grey(planes)
    if _is_close_up(small, reach):
        ink = _darkening(planes, _paper(_with_margin(planes), 1.5 * reach)[:, 1:-1, 1:-1], is_light)
        return Sheet(_less(ink, np.uint8(min(2 * np.quantile(ink, 0.2), 255))), ink, tone)
    paper = _paper(planes, reach)
    ink = _darkening(planes, paper, is_light)
    grain = _grain(ink, tile=math.ceil(1.3 * side * reach))
    return Sheet(_less(ink, np.maximum(grain, _table_grain(ink, _grey(paper)))), ink, tone)


def _without_mount(picture: Array) -> Array:
    """A plot or a screenshot shows its canvas within a plain margin. Paint that like the canvas."""
    scale = min(1, 200 / max(picture.shape[:2]))
    small = np.atleast_3d(sample(picture, _scaled_size(picture, scale)).astype(np.int16))
    differs = abs(small - small[0, 0]).max(axis=2) > 40
    rows, columns = (np.flatnonzero(differs.mean(axis=axis) > 0.4) for axis in (1, 0))
    if len(rows) < 8 or len(columns) < max(8, 0.75 * len(rows)):
        return picture
    canvas = np.s_[rows[0] + 1 : rows[-1], columns[0] + 1 : columns[-1]]
    rim = np.concatenate([small[canvas][[0, -1]], small[canvas][:, [0, -1]].swapaxes(0, 1)], axis=1)
    colour = np.median(rim, axis=(0, 1)).astype(int)
    is_plain = (abs(rim - colour).max(axis=2) < 12).mean() > 0.95
    is_filled = 0.55 < (abs(small[canvas] - colour).max(axis=2) < 40).mean() < 0.999
    is_margin = np.ones_like(differs)
    is_margin[max(rows[0] - 1, 0) : rows[-1] + 2, max(columns[0] - 1, 0) : columns[-1] + 2] = False
    strays = np.count_nonzero(abs(small[is_margin] - small[0, 0]).max(axis=1) > 8)
    is_mounted = strays < 0.1 * min(is_margin.sum(), differs[canvas].size)
    if not (is_plain and is_filled and is_mounted and abs(colour - small[0, 0]).max() > 80):
        return picture
    left, top, right, bottom = (
        round(edge / scale) for edge in (columns[0] + 1, rows[0] + 1, columns[-1], rows[-1])
    )
    painted = np.full_like(picture, colour)
    painted[top:bottom, left:right] = picture[top:bottom, left:right]
    return painted


def _resized(picture: Array, side: int) -> Array:
    scale = side / max(picture.shape[:2])
    return resize(picture, _scaled_size(picture, scale), "bicubic" if scale > 1 else "box")


def _scaled_size(picture: Array, scale: float) -> tuple[int, ...]:
    return tuple(max(1, round(side * scale)) for side in picture.shape[:2])


def _planes(picture: Array) -> Array:
    planes = np.atleast_3d(picture).transpose(2, 0, 1).copy()
    return planes[:1] if all(np.array_equal(planes[0], plane) for plane in planes[1:]) else planes


def _grey(planes: Array) -> Array:
    grey: Array = (planes.sum(axis=0, dtype=np.uint16) // len(planes)).astype(np.uint8)
    return grey


def _paper(planes: Array, reach: float) -> Array:
    side = max(3, round(reach * max(planes.shape[1:])))
    window = min(side, planes.shape[1]), min(side, planes.shape[2])
    return np.stack([closing(plane, window) for plane in planes])  # one fits in the cache


def _flat_paper(planes: Array) -> Array:
    colour: Array = np.quantile(planes, 0.9, axis=(1, 2), keepdims=True).astype(np.uint8)
    return colour


def _with_margin(planes: Array) -> Array:
    colours, height, width = planes.shape
    framed = np.broadcast_to(_flat_paper(planes), (colours, height + 2, width + 2)).copy()
    framed[:, 1:-1, 1:-1] = planes
    return framed


def _edges_by_width(planes: Array) -> Array:
    """For each stroke width, how much sharp edge belongs to dark things that narrow or narrower."""
    depths = np.stack([(_paper(planes, width) - planes).max(axis=0) for width in _STROKE_WIDTHS])
    depths = depths.astype(np.int16)
    corner = depths[:, :-1, :-1]
    steps = np.maximum(abs(depths[:, 1:, :-1] - corner), abs(depths[:, :-1, 1:] - corner))
    steps = np.maximum(steps - _GRAIN, 0, dtype=np.float32)
    steps *= np.sqrt(steps)
    middle = steps[:, *_middle(steps.shape[1:], margin=1 / 8)]  # counts most: tables lie outside
    edges: Array = steps.sum(axis=(1, 2)) + 2 * middle.sum(axis=(1, 2))
    return edges


def _odds_of_dark_ink(planes: Array) -> Array:
    """For each stroke width. Of two tones, the paper is likely the one that covers more.

    A fat digit may cover half of its picture, but it still leaves most of the border alone.
    Cropped close, it takes much of the border too, and then the corners decide.
    """
    plane = planes[planes.std(axis=(1, 2)).argmax()].astype(np.float32)
    lightness = (plane - plane.min()) / max(np.ptp(plane), 1) * 2 - 1  # from -1 to 1
    border = np.concatenate([lightness[0], lightness[-1], lightness[:, 0], lightness[:, -1]])
    two_toned = np.abs(lightness).mean() ** 2
    corners = lightness[[0, -1]][:, [0, -1]].mean() * (1 - abs(border.mean()))
    hints = lightness.mean() + (1.2 * border.mean() + 2 * corners) * (_STROKE_WIDTHS > 1 / 16)
    odds: Array = _DARK_INK_ODDS * np.exp(two_toned * hints)
    return odds


def _agreeing_colours(planes: Array) -> Array:
    """Yellow on navy is light ink, except in the blue plane, which must be left out."""
    # JPEG blurs colour, so only a step across several pixels shows which way a plane goes.
    steps = planes - blur(planes, np.ones(9))
    steps = steps.reshape(len(planes), -1)
    clearest = steps[np.square(steps * steps).sum(axis=1).argmax()]
    # This is positive where a plane has its edges the same way round. Cubing leaves out the noise.
    together = steps @ (clearest * clearest * clearest)
    agrees: Array = together >= 0.3 * together.max()
    return agrees


def _is_close_up(planes: Array, reach: float) -> bool:
    """Whether one figure fills the picture, so that dark parts along the edge are its strokes."""
    depth = _less(_flat_paper(planes), planes).max(axis=0)
    is_dark = depth > depth.max() / 2
    if not is_dark.any():
        return False
    labels = Regions(is_dark, corners=True).labels
    figure = labels == np.bincount(labels[is_dark]).argmax()
    paper = _paper(_with_margin(planes), reach)[:, 1:-1, 1:-1]
    is_stroke = (paper - planes).max(axis=0) > depth.max() / 2
    return bool(
        figure.any(axis=1).mean() > 0.8
        and figure.sum() > 0.9 * is_dark.sum()
        and figure[_middle(figure.shape, margin=1 / 6)].any()
        and is_stroke[figure].mean() > 0.5
    )


def _darkening(planes: Array, paper: Array, is_inverted: bool) -> Array:
    """The part of the light that is lost, which a shadow does not change."""
    halo = (dilate(paper, (9, 9)) - paper) // _HALO
    losses = _less(paper - np.minimum(halo, paper), planes)
    softening = np.float32(0.2 * paper.max() + 10)  # or a dark table's noise would be ink
    ink: Array = np.empty_like(planes[0])
    for top in range(0, len(ink), _BAND):
        rows = slice(top, top + _BAND)
        lost = losses[:, rows].astype(np.float32)
        if not is_inverted:
            lost *= (255 + softening) / (paper[:, rows] + softening)
        # The plane that loses most shows a yellow pen, and the mean is the least noisy.
        ink[rows] = np.minimum((lost.max(axis=0) + lost.mean(axis=0)) / 2, 255)
    return ink


def _grain(ink: Array, tile: int) -> Array:
    """How high the texture of paper or table reaches around each pixel."""
    step = max(tile // 16, 1)
    sparse, side = ink[::step, ::step], math.ceil(tile / step)
    sparse = np.pad(sparse, [(0, -length % side) for length in sparse.shape], "reflect")
    tiles = sparse.reshape(len(sparse) // side, side, -1, side)
    lowest, low = np.quantile(tiles, [0.05, 0.3], axis=(1, 3))
    low = np.minimum(low, 4 * lowest)  # a tile full of ink still has some clean paper
    # Glints raise the paper's level without making it rough, so the spread counts too.
    highest = low + np.minimum(low, 3 * (low - lowest) + _GRAIN)
    levels = np.minimum(dilate(highest, (3, 3)), 255).astype(np.uint8)
    return resize(levels, ink.shape, "bilinear")


def _table_grain(ink: Array, paper: Array) -> Array:
    """The same for a strip of table too narrow for a tile, which is known by its shade."""
    shades = paper // 16
    step = max(ink.shape) // 200 + 1
    is_rim = np.ones_like(ink[::step, ::step], bool)
    is_rim[_middle(is_rim.shape, margin=1 / 16)] = False
    rim_ink, rim_shades = ink[::step, ::step][is_rim], shades[::step, ::step][is_rim]
    levels = np.zeros(16, np.uint8)
    for shade in np.flatnonzero(np.bincount(rim_shades) > rim_shades.size / 30):
        levels[shade] = min(3 * np.median(rim_ink[rim_shades == shade]), 255)
    grain: Array = levels[shades]
    grain[_middle(grain.shape, margin=1 / 5)] = 0
    return grain


def _middle(shape: tuple[int, ...], margin: float) -> tuple[slice, ...]:
    return tuple(slice(round(side * margin), side - round(side * margin)) for side in shape)


def _less(values: Array, amount: Array | np.uint8) -> Array:
    """Subtraction of bytes that stops at 0."""
    difference: Array = np.maximum(values, amount) - amount
    return difference
