"""A window that slides over a picture: the geometry that convolution and pooling share."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.arrays import ANY_WIDTH, Array, Shape
from glassnet.nn.layer import Layer

Pair = tuple[int, int]  # (down, across)


@dataclass(frozen=True)
class Window:
    size: Pair
    stride: Pair
    dilation: Pair = (1, 1)
    before: Pair = (0, 0)  # zeros added above and to the left
    after: Pair = (0, 0)  # and below and to the right

    def span(self, axis: int) -> int:
        """The pixels from the window's first tap to its last."""
        return (self.size[axis] - 1) * self.dilation[axis] + 1

    def places(self, shape: Shape) -> Pair:
        """How many times the window fits down and across a picture."""
        if len(shape) != 3:
            raise GlassnetError("Conv and pooling layers take pictures, not rows of numbers.")
        return self._places_along(0, shape[0]), self._places_along(1, shape[1])

    def patches(self, x: Array) -> Array:
        """What the window sees at each place: (n, down, across, taps, channels)."""
        padded = np.pad(x, self._margins())
        return np.stack([padded[tap] for tap in self._taps(x.shape[1:])], axis=3)

    def add_up(self, patches: Array, x: Array) -> Array:
        """The reverse of `patches`: return each value to the pixel of x that it was seen at."""
        padded = np.pad(np.zeros_like(x), self._margins())
        for number, tap in enumerate(self._taps(x.shape[1:])):
            padded[tap] += patches[:, :, :, number]
        top, left = self.before
        return padded[:, top : top + x.shape[1], left : left + x.shape[2]]

    def _margins(self) -> list[Pair]:
        return [(0, 0), *zip(self.before, self.after, strict=True), (0, 0)]

    def _taps(self, shape: Shape) -> Iterator[tuple[slice, slice, slice]]:
        """For each cell of the window, the pixels that it passes over."""
        down, across = self.places(shape)
        for row, column in np.ndindex(self.size):
            top, left = row * self.dilation[0], column * self.dilation[1]
            rows = slice(top, top + down * self.stride[0], self.stride[0])
            columns = slice(left, left + across * self.stride[1], self.stride[1])
            yield slice(None), rows, columns

    def _places_along(self, axis: int, length: int) -> int:
        slack = self.before[axis] + self.after[axis] - self.span(axis)
        if length == ANY_WIDTH:
            if not -self.stride[axis] <= slack < 0:  # so that the stride alone divides the width
                raise GlassnetError("Layers over strips keep the ends: use padding='same'.")
            return ANY_WIDTH
        if length + slack < 0:
            raise GlassnetError(
                f"A window {self.span(axis)} pixels across does not fit in a picture of {length}."
                " Use larger pictures, padding or fewer layers."
            )
        return (length + slack) // self.stride[axis] + 1


class Sliding(Layer):
    """A layer that makes one pixel at each place of its window."""

    @abstractmethod
    def window(self) -> Window: ...

    def __post_init__(self) -> None:
        self.window()  # which checks the settings

    @property
    def stride_across(self) -> int:
        return self.window().stride[1]

    def output_shape(self, input_shape: Shape) -> Shape:
        return (*self.window().places(input_shape), input_shape[-1])
