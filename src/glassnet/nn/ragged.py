"""A batch whose examples differ in length."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from glassnet.nn.arrays import Array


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

    def __getitem__(self, index: int | Array) -> Any:
        """One item, or for an array of rows, a batch of them."""
        if isinstance(index, np.ndarray):
            return Ragged.of(self[row] for row in index)
        index = range(len(self))[index]
        return self.values[self.starts[index] : self.starts[index + 1]]

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))
