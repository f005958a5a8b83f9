"""The kinds of array that go into a network.

A batch has one example a row: (n, features), or (n, height, width, channels) for pictures.
A *strip* is a picture one row high and of any width; a batch of strips is `Ragged`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

ANY_WIDTH = -1  # a strip's shape is (1, ANY_WIDTH, channels)


def as_floats(x: Array) -> Array:
    """Bytes stand for fractions, 255 being 1, so that pictures take a quarter of the memory."""
    return x * np.float32(1 / 255) if x.dtype == np.uint8 else x


@dataclass(frozen=True, eq=False)
class Ragged:
    """Arrays of different lengths, end to end. Item i is values[starts[i] : starts[i + 1]]."""

    values: Array
    starts: Array

    @classmethod
    def of(cls, items: Iterable[Array]) -> "Ragged":
        arrays = list(items)
        return cls(np.concatenate(arrays), np.cumsum([0, *map(len, arrays)], dtype=np.int64))

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Array:
        index = range(len(self))[index]
        return self.values[self.starts[index] : self.starts[index + 1]]

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))


def take(batch: Array | Ragged, rows: Array) -> Array | Ragged:
    """Those rows of either kind of batch."""
    return Ragged.of(batch[row] for row in rows) if isinstance(batch, Ragged) else batch[rows]
