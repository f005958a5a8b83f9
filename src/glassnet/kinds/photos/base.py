"""A base: a network that has learned from a million photos, and describes any other by features."""

import math
from functools import lru_cache
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_serializer, model_validator

from glassnet import engine
from glassnet.data.frozen import Frozen, Tensor
from glassnet.data.pictures.files import plain_picture
from glassnet.errors import GlassnetError
from glassnet.imaging.colours import coloured
from glassnet.imaging.resizing import resize_quickly
from glassnet.nn import Add, Array, AvgPool, Conv, Depthwise, Network, Shape
from glassnet.nn.arrays import aligned_copy
from glassnet.nn.layers.window import Window
from glassnet.nn.limits import checked_shapes

SHORTEST = 1e-6  # length, by which features are divided if theirs is less
POWER = 0.7  # to which features are raised, so that a few strong ones do not drown the rest
_AT_ONCE = 32  # pictures


class Stage(Frozen):
    """Some layers. A feature is the root mean square of one of their last maps, over one cell."""

    layers: tuple[Annotated[Conv | Depthwise | AvgPool | Add, Field(discriminator="kind")], ...]
    cells: int = Field(default=1, ge=1, le=4)  # down and across
    length: PositiveFloat  # that its features are scaled to, so that contrast matters less

    def window(self, side: int) -> Window:
        """Whose places are the cells. They overlap where they do not fit evenly."""
        size = -(-side // self.cells)
        stride = max((side - size) // max(self.cells - 1, 1), 1)
        return Window((size, size), (stride, stride))


class Part(NamedTuple):
    """A stage, ready to run."""

    stage: Stage
    network: Network
    pooling: Array  # (cells, places): the share that each place has in each cell's mean
    span: slice  # where its features are


class Base(Frozen):
    name: str
    side: int = Field(ge=32, le=512)  # of the square pictures that it takes
    mean: tuple[float, float, float]  # is taken off red, green and blue, which run from 0 to 255
    stages: tuple[Stage, ...] = Field(min_length=1, max_length=8)
    values: Tensor  # each layer's weights and then its biases

    @model_validator(mode="after")
    def _check_layers(self) -> Self:
        try:
            _prepared(self)
        except GlassnetError as error:
            raise ValueError(str(error)) from error
        return self

    @model_validator(mode="before")
    @classmethod
    def _check_whole(cls, described: Any) -> Any:
        if isinstance(described, str):
            raise GlassnetError("It is an export of a model of photos. Use the model's own file.")
        return described

    @model_serializer(mode="wrap")
    def _described(self, whole: Any, info: Any) -> Any:
        """An export has its layers in its own form, so only a model file needs them here."""
        return self.name if info.context is None else whole(self)

    @property
    def parts(self) -> list[Part]:
        return _prepared(self)

    @property
    def size(self) -> int:
        """How many features a picture has."""
        return int(self.parts[-1].span.stop)

    def pixels(self, picture: Any) -> Array:
        """The whole picture, stretched to the square that the base takes."""
        return coloured(resize_quickly(plain_picture(picture), (self.side, self.side)))

    def features(self, pixels: Array) -> Array:
        features = np.empty((len(pixels), self.size), np.float32)
        for at in range(0, len(pixels), _AT_ONCE):
            features[at : at + _AT_ONCE] = self.pooled(self.maps(pixels[at : at + _AT_ONCE]))
        return features

    def maps(self, pixels: Array) -> list[Array]:
        """What each stage makes of pictures of bytes: (pictures, down, across, channels)."""
        x, maps = self.centred(pixels), []
        for part in self.parts:
            maps.append(x := engine.predict(part.network, x))
        return maps

    def centred(self, pixels: Array) -> Array:
        rows = pixels.reshape(-1, 3 * self.side).astype(np.float32)  # NumPy is slow in threes
        rows -= np.tile(np.array(self.mean, np.float32), self.side)
        return rows.reshape(-1, self.side, self.side, 3)

    def pooled(self, maps: list[Array]) -> Array:
        features = []
        for x, part in zip(maps, self.parts, strict=True):
            squares = (part.pooling @ np.square(x).reshape(len(x), -1, x.shape[-1])).reshape(
                len(x), -1
            )
            squares **= POWER
            squares /= squares.sum(axis=1, keepdims=True).clip(SHORTEST**2)
            features.append(np.sqrt(squares) * part.stage.length)
        return np.hstack(features)


@lru_cache(maxsize=2)
def _prepared(base: Base) -> list[Part]:
    values, used = base.values.array.ravel(), 0

    def take(shape: Shape) -> Array:
        nonlocal used
        start, used = used, used + math.prod(shape)
        if used > len(values):
            raise GlassnetError("the base has too few weights for its layers")
        taken = aligned_copy(values[start:used].astype(np.float32).reshape(shape))
        taken.flags.writeable = False  # so that the engine need not look for changes
        return taken

    parts: list[Part] = []
    shape: Shape = (base.side, base.side, 3)
    for stage in base.stages:
        *inputs, shape = checked_shapes(shape, stage.layers)
        sizes = [layer.weight_shape(x) for layer, x in zip(stage.layers, inputs, strict=True)]
        weights, biases = zip(*[(take(size), take(size[-1:])) for size in sizes], strict=True)
        network = Network(inputs[0], stage.layers, [*weights], [*biases])
        window, places = stage.window(shape[0]), np.arange(shape[0] * shape[1])
        cells = window.patches(places.reshape(1, *shape[:2], 1)).reshape(-1, math.prod(window.size))
        pooling = np.zeros((len(cells), places.size), np.float32)
        np.put_along_axis(pooling, cells, 1 / cells.shape[1], axis=1)
        start = parts[-1].span.stop if parts else 0
        parts.append(Part(stage, network, pooling, slice(start, start + len(cells) * shape[2])))
    return parts
