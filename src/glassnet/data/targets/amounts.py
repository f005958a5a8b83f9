"""Right answers that are several amounts for each example."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from glassnet.data.targets.answers import Targets
from glassnet.data.targets.decoders import NumbersDecoder
from glassnet.nn import Array


@dataclass(frozen=True, eq=False)
class Amounts(Targets):
    """Each column is scaled as it would be if it were the only one."""

    parts: tuple[Targets, ...] = ()

    @classmethod
    def of(cls, parts: Sequence[Targets]) -> "Amounts":
        values = np.column_stack([part.values for part in parts])
        return cls(values, name=", ".join(part.name for part in parts), parts=tuple(parts))

    def fit(self, rows: Array) -> Any:
        return NumbersDecoder.model_validate({"parts": [part.fit(rows) for part in self.parts]})
