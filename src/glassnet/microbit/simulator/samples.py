"""Inputs to try on a board that has no switches. A model holds no training rows to borrow."""

import random
from collections.abc import Iterator

import numpy as np

from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.kinds.tables.sentences import without_text
from glassnet.model import Model
from glassnet.nn import Array

Row = dict[str, str | float]


def random_row(model: Model, rng: random.Random) -> Row:
    return {
        column.name: rng.choice(column.categories)
        if column.kind == "category"
        else float(
            f"{rng.gauss(column.centre, column.scale):.{5 if column.kind == 'date' else 6}g}"
        )
        for column in without_text(model.encoder, "a micro:bit")
    }


def as_typed(row: Row) -> str:
    """With tabs between the cells only if one of them has a comma."""
    cells = [" ".join(str(cell).split()) for cell in row.values()]
    return ("\t" if "," in "".join(cells) else ",").join(cells)


def random_pictures(model: Model, rng: random.Random) -> Iterator[tuple[str, Array]]:
    """MNIST's test digits for a model of digits, and noise for any other."""
    digits = read_split(MNIST_FOLDER, "test") if model.encoder.shape == (28, 28, 1) else None
    noise = np.random.default_rng(rng.getrandbits(32))
    while True:
        if digits is None:
            yield "noise", noise.integers(0, 256, model.encoder.shape, dtype=np.uint8)
        else:
            number = rng.randrange(len(digits.labels))
            yield f"test digit {number}, labelled {digits.labels[number]}", digits.images[number]
