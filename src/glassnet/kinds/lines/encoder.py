"""A picture of one line as the network sees it, in training and in use alike."""

from typing import Literal

import numpy as np

from glassnet.data.encoder import Encoder, check_within, finite_numbers
from glassnet.errors import GlassnetError
from glassnet.imaging.colours import grey
from glassnet.imaging.morphology import darkness
from glassnet.imaging.resizing import resize
from glassnet.nn import ANY_WIDTH, Array, Ragged, Shape

HEIGHT = 32
STRIDE = 4  # the network gives one answer for this many columns
MARGIN = 4  # blank columns on each side

_BROADEST_STROKE = 13
_LEAST_CONTRAST = 0.05  # anything fainter is the paper's grain, and is not made stronger


class LineEncoder(Encoder):
    kind: Literal["line"] = "line"

    @property
    def shape(self) -> Shape:
        return (HEIGHT, ANY_WIDTH, 1)

    def encode(self, raw: object) -> Ragged:
        """Takes the pixels of one line with dark ink, as an array, or a list of such lines."""
        lines = raw if isinstance(raw, list | tuple) and raw else [raw]
        return Ragged.of(as_strip(_fitted(finite_numbers(line))) for line in lines)


def _fitted(line: Array) -> Array:
    if not line.size or line.ndim < 2 or line.shape[2:] not in ((), (3,)):
        raise GlassnetError("This model takes the pixels of a line. For a page, use `read_page`.")
    check_within(line, 255, "Pixels run from 0 to 255")
    width = max(round(line.shape[1] * HEIGHT / len(line)), 1)
    return resize(grey(line.astype(np.uint8)), (HEIGHT, width), "bilinear")


def as_strip(tone: Array) -> Array:
    """From (HEIGHT, width) bytes with dark ink to (columns, HEIGHT), with the strongest ink 255."""
    ink, _ = darkness(tone, _BROADEST_STROKE)
    ranked = np.sort(ink, axis=None)
    grain, strongest = ranked[ranked.size // 3], ranked[-1 - ranked.size // 200]
    ink = (ink - grain) * (255 / max(strongest - grain, _LEAST_CONTRAST))
    width = tone.shape[1]
    strip = np.zeros((width + -width % STRIDE + 2 * MARGIN, HEIGHT), np.uint8)
    strip[MARGIN : MARGIN + width] = ink.clip(0, 255).T
    return strip
