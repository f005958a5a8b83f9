"""The encoder for a row of named numbers."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from glassnet.data.columns import NumberColumn
from glassnet.data.encoder import Encoded, Encoder, check_within, finite_numbers
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Shape

if TYPE_CHECKING:
    from glassnet.data.tables.table import Table


class NumbersEncoder(Encoder):
    """A row of named numbers. The network sees (x - centre) / scale."""

    kind: Literal["numbers"] = "numbers"
    names: tuple[str, ...]
    centre: float = 0.0
    scale: float = 1.0
    switches: bool = False  # whether the inputs are off or on, so that only 0 to 1 makes sense

    @property
    def shape(self) -> Shape:
        return (len(self.names),)

    def encode(self, raw: object) -> Array:
        """Takes (n, inputs), or a single row."""
        x = np.atleast_2d(finite_numbers(raw))
        if x.shape[1:] != self.shape:
            found = x.shape[1] if x.ndim == 2 else f"an array of shape {x.shape}"
            raise GlassnetError(f"This model takes {len(self.names)} numbers a row, not {found}.")
        if self.switches:
            check_within(x, 1, "This model's inputs are switches, from 0 (off) to 1 (on)")
        return (x.astype(np.float32) - self.centre) / self.scale

    def from_table(self, table: "Table") -> Encoded:
        from glassnet.kinds.tables.matching import numbers_named

        return Encoded(self.encode(numbers_named(self.names, table)))

    def as_raw(self, inputs: Array) -> Array:
        return inputs * self.scale + self.centre

    @property
    def fields(self) -> tuple[NumberColumn, ...]:
        centre, scale = self.centre, self.scale
        return tuple(
            NumberColumn(name=n, fill=centre, centre=centre, scale=scale) for n in self.names
        )

    @property
    def has_switches(self) -> bool:
        return self.switches

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        if self.switches:
            return self.encode(rng.integers(0, 2, (count, *self.shape)))
        return super().sample(rng, count)
