"""A model's weights are the user's to change, but not into another shape, nor unnoticed."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn import Array, Network


class _Arrays(list[Array]):
    """The weights, or the biases, of each layer."""

    what = "weights"

    def __setitem__(self, place: Any, value: Any) -> None:
        changed = [*self]
        changed[place] = value
        super().__setitem__(slice(None), _fitted(self.what, changed, [a.shape for a in self]))


class CheckedNetwork(Network):
    """A network that takes only arrays of the right shapes."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("weights", "biases"):
            shapes = [x.weight_shape(s) for x, s in zip(self.layers, self.shapes, strict=False)]
            wanted = shapes if name == "weights" else [shape[-1:] for shape in shapes]
            value = _Arrays(_fitted(name, value, wanted))
            value.what = name
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<Network: {self}>"

    @classmethod
    def of(cls, network: Network) -> "CheckedNetwork":
        """It shares its arrays with the original."""
        return network if isinstance(network, cls) else cls(**vars(network))


def fingerprint(network: Network) -> int:
    checksum = 0
    for array in (*network.weights, *network.biases):
        checksum = zlib.crc32(np.ascontiguousarray(array).ravel().data, checksum)
    return checksum


def _fitted(what: str, values: Sequence[Any], shapes: Sequence[tuple[int, ...]]) -> list[Array]:
    if not isinstance(values, Sequence) or len(values) != len(shapes):
        raise GlassnetError(
            f"The {what} are a list with an array for each of the {len(shapes)} layers. Those of a"
            " layer such as Flatten are empty."
        )
    arrays = []
    for i, (value, shape) in enumerate(zip(values, shapes, strict=True)):
        try:
            array = np.asarray(value, np.float32)
        except (TypeError, ValueError):
            raise GlassnetError(f"{what}[{i}] must be an array of numbers.") from None
        if array.shape != shape:
            hint = " Transpose them." * (array.shape == shape[::-1])
            raise GlassnetError(
                f"{what}[{i}] must have the shape {shape}, not {array.shape}.{hint}"
                " glassnet.from_weights makes a model of other sizes."
            )
        arrays.append(array)
    return arrays
