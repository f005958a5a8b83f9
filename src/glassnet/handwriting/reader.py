"""From a picture to lines of digits."""

from dataclasses import dataclass
from os import PathLike

import numpy as np
from PIL import Image

from glassnet.data.pictures.files import open_picture, plain_picture
from glassnet.errors import GlassnetError
from glassnet.handwriting.guesses import Guess
from glassnet.handwriting.joining import join_pieces
from glassnet.handwriting.lines import reading_order
from glassnet.handwriting.sizes import sizes_nearby
from glassnet.handwriting.splitting import split_touching
from glassnet.ink.digit import SIDE
from glassnet.ink.marks import Mark
from glassnet.ink.writing import find_writing
from glassnet.model import Model, load
from glassnet.nn import Array

SURE = 0.9  # a reading with less confidence is marked as unsure

_NO_DIGIT = 0.3  # and a mark with less than this is left out, unless it is inside a number
_SHORTEST = 0.4  # a mark under this part of the others' height is always left out


@dataclass(frozen=True, eq=False)
class Digit:
    text: str
    confidence: float
    box: tuple[int, int, int, int]  # left, top, right, bottom, in the upright picture's pixels
    pixels: Array  # the 28 by 28 input that the network saw

    @property
    def is_unsure(self) -> bool:
        return self.confidence < SURE

    def __str__(self) -> str:
        return f"{self.text}?" if self.is_unsure else self.text


@dataclass(frozen=True, eq=False)
class Page:
    pixels: Array
    digits: list[list[Digit]]  # line by line

    @property
    def picture(self) -> Image.Image:
        return Image.fromarray(self.pixels)

    @property
    def lines(self) -> list[str]:
        return ["".join(digit.text for digit in line) for line in self.digits]


def read_page(
    source: Image.Image | Array | str | PathLike[str] | bytes, model: Model | None = None
) -> Page:
    """Find and read the digits in a picture or its file, by default with the shipped model."""
    model = model or load("digits")
    check_reads_digits(model)
    if isinstance(source, str | PathLike | bytes):
        source = open_picture(source)
    picture = plain_picture(source)
    writing = find_writing(picture)
    guesses = _find_digits(model, writing.marks) if writing.marks else []
    if not guesses:
        return Page(picture, [])

    boxes = np.array([guess.mark.box for guess in guesses])
    assert model.decoder.kind == "class"
    names = model.decoder.decode(np.stack([guess.probabilities for guess in guesses]))
    digits = [
        Digit(str(name), guess.confidence, tuple(box), guess.pixels)
        for name, guess, box in zip(names, guesses, writing.in_picture(boxes).tolist(), strict=True)
    ]
    return Page(picture, [[digits[i] for i in line] for line in reading_order(boxes)])


def check_reads_digits(model: Model) -> None:
    encoder = model.encoder
    takes_digits = encoder.kind == "pixels" and encoder.style == "digit"
    if not takes_digits or encoder.shape != (SIDE, SIDE, 1) or model.decoder.kind != "class":
        raise GlassnetError("This model does not read digits. Use one that was trained on mnist.")


def _find_digits(model: Model, marks: list[Mark]) -> list[Guess]:
    wholes = join_pieces(model, marks)
    sizes = sizes_nearby([whole.mark for whole in wholes])
    parts = [
        part
        for whole, size in zip(wholes, sizes, strict=True)
        for part in split_touching(model, whole, size)
    ]
    sure = [part for part in parts if part.confidence >= SURE]
    doubtful = [part for part in parts if part.confidence < SURE]
    # Where few marks are clearly digits, the doubtful ones are likelier to be words or scenery.
    is_cluttered = len(parts) >= 5 and len(sure) < len(parts) / 3
    boxes = np.reshape([guess.mark.box for guess in sure], (-1, 4))
    guesses = sure + [
        part
        for part in doubtful
        if not is_cluttered and (part.confidence >= _NO_DIGIT or _is_in_a_number(part.mark, boxes))
    ]
    if not guesses:
        return []
    sizes = sizes_nearby([guess.mark for guess in guesses])
    return [g for g, size in zip(guesses, sizes, strict=True) if g.mark.height >= _SHORTEST * size]


def _is_in_a_number(mark: Mark, digits: Array) -> bool:
    """Whether it stands between digits of its height, where leaving it out would go unnoticed."""
    left, top, right, bottom = mark.box
    is_level = (abs(digits[:, 1::2] - (top, bottom)) < 0.4 * mark.height).all(axis=1)
    is_level &= digits[:, 3] - digits[:, 1] < 1.2 * mark.height  # a plus sign is shorter
    is_near = np.maximum(digits[:, 0] - right, left - digits[:, 2]) < mark.height
    starts = digits[is_level & is_near, 0]
    return bool((starts < left).any() and (starts > left).any())
