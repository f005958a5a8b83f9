"""An encoder that sums a signal up in features, each scaled by how well it tells classes apart."""

from typing import Any

import numpy as np
from pydantic import PositiveFloat

from glassnet.data.columns import NumberColumn
from glassnet.data.dataset import Subset
from glassnet.data.encoder import Encoded, Encoder, finite_numbers
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Examples, Shape
from glassnet.wording import quoted

_LEAST_SPREAD = 0.02


class FeaturesEncoder(Encoder):
    """The network sees (feature - centre) / scale, for each of `input_names`."""

    centres: tuple[float, ...]
    scales: tuple[PositiveFloat, ...]

    @property
    def shape(self) -> Shape:
        return (len(self.centres),)

    @property
    def fields(self) -> tuple[NumberColumn, ...]:
        return tuple(
            NumberColumn(name=name, fill=centre, centre=centre, scale=scale)
            for name, centre, scale in zip(
                self.input_names(), self.centres, self.scales, strict=True
            )
        )

    def scaled(self, values: Array) -> Array:
        inputs: Array = (values - np.array(self.centres)) / np.array(self.scales)
        return inputs.astype(np.float32)

    def copies(self, values: Array, learned: Subset) -> Examples:
        """From the features of augmented copies, as (all the examples, copies, features)."""
        inputs = self.scaled(values[learned.rows])
        originals = learned.take(np.arange(len(learned)).repeat(inputs.shape[1]))
        return Examples(inputs.reshape(len(originals), -1), originals.targets, originals.weights)

    def from_text(self, text: str) -> Encoded:
        takes = f"{self.entry.noun}, in files or folders"
        raise GlassnetError(f"{quoted(text)} is not a file. This model takes {takes}.")

    def from_values(self, values: list[Any]) -> Encoded:
        return Encoded(self.scaled(finite_numbers([values])))


def copies_of_each(examples: int, in_all: int = 4_000) -> int:
    """The more real examples there are, the fewer augmented copies each needs."""
    return min(max(in_all // examples, 2), 40)


def scaling_for(values: Array, classes: Array) -> dict[str, Any]:
    """A feature that varies little within the classes is magnified, since it tells them apart."""
    overall = values.std(axis=(0, 1)) + _LEAST_SPREAD
    variances = [values[classes == code].var(axis=(0, 1)) for code in np.unique(classes)]
    within = np.sqrt(np.mean(variances, axis=0)) + _LEAST_SPREAD
    centres, scales = values.mean(axis=(0, 1)), 1.3 * overall * (within / overall) ** 1.5
    return {"centres": tuple(centres.tolist()), "scales": tuple(scales.tolist())}
