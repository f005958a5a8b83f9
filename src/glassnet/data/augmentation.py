"""Random changes to training pictures, drawn afresh for every epoch."""

import math
import sys
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, ValidationError

from glassnet import engine
from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError, check_choice
from glassnet.nn import Array, Examples, Ragged

Fraction = Annotated[float, Field(ge=0, lt=1)]

_KNOTS = 5  # elastic distortion moves a grid of this many points a side
_UNCHANGED = 0.1  # resampling blurs a little, so some pictures stay as sharp as later ones will be


class Augmentation(Frozen):
    """The most that each change may be. Small changes are drawn more often than large ones."""

    shift: NonNegativeFloat = 0.0  # in pixels
    rotation: NonNegativeFloat = 0.0  # in degrees
    scale: Fraction = 0.0  # 0.1 is up to a tenth larger or smaller
    stretch: Fraction = 0.0  # the same, for the width alone
    shear: NonNegativeFloat = 0.0  # sideways, in pixels for each pixel down
    elastic: NonNegativeFloat = 0.0  # in pixels, as if the picture were on rubber
    stroke: Fraction = 0.0  # in pixels, on each side of a bright stroke
    mirror: bool = False  # left for right, half of the time
    edges: Literal["black", "repeat"] = "black"  # what comes in from outside the picture
    # These two are for MNIST alone. `ink.penmanship` describes them.
    world_styles: Fraction = 0.0  # the share that is written again in a style that MNIST lacks
    non_digits: Fraction = 0.0  # the share that is replaced by something that is no digit

    def __init__(self, **changes: Any) -> None:
        try:
            super().__init__(**changes)
        except ValidationError as error:
            first = error.errors()[0]
            name = first["loc"][0]
            check_choice("augmentation", name, type(self).model_fields)
            problem = first["msg"].replace("Input", f"The augmentation's {name}")
            raise GlassnetError(f"{problem}, not {first['input']!r}.") from None

    def apply(self, examples: Examples, rng: np.random.Generator) -> Examples:
        """Changed copies of the examples, in the same order."""
        return deque(self.in_steps(examples, rng), maxlen=1)[0]

    def in_steps(
        self, examples: Examples, rng: np.random.Generator, step_values: int = sys.maxsize
    ) -> Iterator[Examples]:
        """The same, given after each step of that many values. Only the last time are all done."""
        from glassnet.ink import penmanship

        if isinstance(examples.inputs, Ragged) or examples.inputs.ndim != 4:
            raise GlassnetError("Augmentation changes pictures, and these examples are not.")
        if self.world_styles or self.non_digits:
            for so_far in penmanship.rewrite(examples, self.world_styles, self.non_digits, rng):
                yield (examples := so_far)
        pictures = np.ascontiguousarray(examples.inputs)
        changed = np.empty_like(pictures)  # first, or smaller arrays split the room that it needs
        strength = (rng.random(len(pictures)) >= _UNCHANGED).astype(np.float32)

        def draw(most: float, *shape: int) -> Generator[Examples, None, Array]:
            spread = np.empty((*shape, len(pictures)), np.float32)
            for part in np.atleast_2d(spread):
                rng.random(dtype=np.float32, out=part)
                yield examples
            for part in np.atleast_2d(spread):
                part -= rng.random(part.shape, np.float32)
                part *= most * strength
                yield examples
            return spread.T

        is_mirrored = self.mirror & (rng.random(len(pictures)) < 0.5)
        heights = 1 + (yield from draw(self.scale))
        widths = heights * (1 + (yield from draw(self.stretch))) * np.where(is_mirrored, -1, 1)
        angles = np.radians((yield from draw(self.rotation)))
        linear = _undoing(heights, widths, angles, (yield from draw(self.shear)))
        centre = (np.array(pictures.shape[1:3]) - 1) / 2
        offsets = centre - linear @ centre + (yield from draw(self.shift, 2))
        maps = np.dstack([linear, offsets]).astype(np.float32)
        bends = yield from draw(self.elastic, _KNOTS, _KNOTS, 2)
        strokes = yield from draw(self.stroke)

        count = max(step_values // math.prod(pictures.shape[1:]), 1)
        for start in range(0, max(len(pictures), 1), count):
            *given, done = (a[start:][:count] for a in (pictures, maps, bends, strokes, changed))
            engine.painter().warp(*given, self.edges == "repeat", done)
            yield replace(examples, inputs=changed)


def _undoing(heights: Array, widths: Array, angles: Array, shears: Array) -> Array:
    """(n, 2, 2) matrices that lead from a place in a changed picture back to the original."""
    cos, sin = np.cos(angles), np.sin(angles)
    row = np.stack([cos, -sin], axis=1)
    column = np.stack([sin, cos], axis=1) + shears[:, None] * row
    return np.stack([row / heights[:, None], column / widths[:, None]], axis=1)
