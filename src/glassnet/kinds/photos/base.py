"""A base: a network that has learned from a million photos, and describes any other by features."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveFloat, model_serializer, model_validator

from glassnet import engine
from glassnet.data.frozen import Frozen, Tensor
from glassnet.data.pictures.files import plain_picture
from glassnet.errors import GlassnetError
from glassnet.imaging.colours import coloured
from glassnet.imaging.resizing import resize_quickly
from glassnet.nn import Add, Array, AvgPool, Conv, Depthwise, Network, Shape
from glassnet.nn.arrays import aligned_copy
from glassnet.nn.limits import checked_shapes

SHORTEST = 1e-6  # length, by which features are divided if theirs is less
POWER = 0.7  # to which features are raised, so that a few strong ones do not drown the rest


class Stage(Frozen):
    """Some layers. A feature is the root mean square of one of their last maps, over one cell.

    Or it is the root of a covariance: of one of the first `paired` maps with one of the others.
    That says what comes together in one place, and takes no notice of an even background.
    """

    layers: tuple[Annotated[Conv | Depthwise | AvgPool | Add, Field(discriminator="kind")], ...]
    cells: int = Field(default=1, ge=1, le=4)  # down and across
    paired: NonNegativeInt = 0
    length: PositiveFloat  # that its features are scaled to, so that contrast matters less

    def pooling(self, side: int) -> Array:
        """(cells, places): each place's share in each cell's mean. Cells overlap if they must."""
        size = -(-side // self.cells)
        places = np.arange(side) - np.linspace(0, side - size, self.cells).astype(int)[:, None]
        shares = ((places >= 0) & (places < size)) / size
        return np.kron(shares, shares).astype(np.float32)


class Part(NamedTuple):
    """A stage, ready to run."""

    stage: Stage
    network: Network
    pooling: Array
    span: slice  # where its features are

    def moments(self, maps: Array) -> Array:
        """What its features come from, as a matrix for each picture."""
        x, paired = maps.reshape(len(maps), -1, maps.shape[-1]), self.stage.paired
        x = x - self.pooling[:1] @ x if paired else x
        found: Array = x[..., :paired].mT @ x[..., paired:] if paired else self.pooling @ x**2
        return found


class Base(Frozen):
    name: str
    side: int = Field(ge=32, le=512)  # of the square pictures that it takes
    mean: tuple[float, float, float]  # is taken off red, green and blue, which run from 0 to 255
    stages: tuple[Stage, ...] = Field(min_length=1, max_length=8)
    values: Tensor  # each layer's weights and then its biases

    @model_validator(mode="wrap")
    @classmethod
    def _check(cls, described: Any, validate: Callable[[Any], Self]) -> Self:
        if isinstance(described, str):
            raise GlassnetError("It is an export of a model of photos. Use the model's own file.")
        _prepared(base := validate(described))
        return base

    @model_serializer(mode="wrap")
    def _described(self, whole: Any, info: Any) -> Any:
        """An export has its layers in its own form, so only a model file needs them here."""
        return self.name if info.context is None else whole(self)

    @cached_property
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
        return self.pooled(self.maps(pixels))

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
            moments = part.moments(x).reshape(len(x), -1)
            squares = abs(moments) ** POWER
            squares /= squares.sum(axis=1, keepdims=True).clip(SHORTEST**2)
            features.append(np.sign(moments) * np.sqrt(squares) * part.stage.length)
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
        start = parts[-1].span.stop if parts else 0
        count = (stage.paired or stage.cells**2) * (shape[2] - stage.paired)
        if count < 1 or shape[0] != shape[1]:
            raise GlassnetError("a stage of the base has too few maps, or they are not square")
        parts.append(Part(stage, network, stage.pooling(shape[0]), slice(start, start + count)))
    return parts
