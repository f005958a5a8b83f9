"""From points to a photo: the pen, the paper with its ruling and dirt, the lens and the file."""

import io
import math
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from glassnet.imaging.filters import blur, gaussian
from glassnet.nn import Array, Shape

_FINE = 2  # ink is laid on a grid this many times finer
_PENS = (0.012, 0.022, 0.035, 0.055, 0.07)  # from a hairline to a felt tip, in heights


class Paper:
    """A scrap with writing `size` pixels high. Its ink runs from 0 to 1."""

    def __init__(self, shape: Shape, size: float, luck: Random, rng: np.random.Generator) -> None:
        (self.height, self.width), self._size, self._luck, self._rng = shape, size, luck, rng
        self._ink: Array = np.zeros(shape, np.float32)
        self._rows, self._columns = np.indices(shape, np.float32, sparse=True)
        self._tint = np.ones(shape, np.float32)
        self.pen = luck.choices(_PENS, (2.5, 4.3, 2, 0.8, 0.3))[0]

    def write(self, points: Array, ink: Array, is_print: bool, strength: float = 1) -> Array:
        """Gives how fully the strokes cover each pixel."""
        luck, pen = self._luck, self._size * self.pen
        spread = 0.6 if is_print else max(_FINE * pen * luck.uniform(0.8, 1.25), 0.55)
        laid = blur(self._laid(points, ink), gaussian(spread))
        # A stroke's middle is now 1. A wet pen fills up, and a pencil darkens where it crosses.
        laid *= _FINE * self._size * spread * 2.5
        wetness = 1 if is_print else luck.choice((0.4, 0.8, 1.5, 3))
        cover = _halved(np.expm1(-wetness * laid))
        cover /= min(float(np.expm1(-wetness)), 0.8 * float(cover.min()))
        left = cover * strength * luck.uniform(0.7, 1)
        if not is_print:
            left *= np.exp(self._clouds(luck.uniform(3, 12)) * luck.uniform(0, 0.3))
            if luck.random() < 0.15:  # pencil or chalk
                left *= 1 + luck.uniform(0.1, 0.35) * self._noise(cover.shape)
        self._add(left)
        return cover

    def show_through(self, points: Array, ink: Array) -> None:
        """Writing that was rubbed out, or is on the other side."""
        ghost = blur(_halved(self._laid(points, ink)), gaussian(self._luck.uniform(0.7, 2)))
        self._ink += ghost * (self._luck.uniform(0.05, 0.22) / max(ghost.max(), 1e-6))

    def rule(self, row: float, slope: float, strength: float, thickness: float) -> None:
        bend = self._luck.expovariate(4) * np.sin(self._columns / 25 + self._luck.uniform(0, 7))
        self._line(
            self._rows - row - slope * (self._columns - self.width / 2) - bend, strength, thickness
        )

    def wall(
        self, column: float, strength: float, thickness: float, rows: tuple[float, float]
    ) -> None:
        course = column + self._luck.gauss(0, 0.035) * (self._rows - self.height / 2)
        reach = (rows[0] <= self._rows) & (rows[1] >= self._rows)
        self._line(self._columns - course, strength * reach, thickness)

    def shade(self, corners: Array, light: float, roughness: float = 0) -> None:
        """A tinted cell, a hole in the paper, or the table beside it."""
        mask = Image.new("1", (self.width, self.height))
        ImageDraw.Draw(mask).polygon([(z.real, z.imag) for z in corners.tolist()], 1)
        luck, inside = self._luck, np.asarray(mask)
        self._tint[inside] = light
        if roughness:
            grain = self._clouds(luck.choice((1.5, 3, 8, 30)), luck.choice((0.05, 0.2, 1, 6, 30)))
            self._tint[inside] *= np.exp(roughness * grain[inside])

    def speckle(self, count: int) -> None:
        luck = self._luck
        for _ in range(count):
            across, down = (
                self._columns - luck.uniform(0, self.width),
                self._rows - luck.uniform(0, self.height),
            )
            spot = np.exp(-(across**2) / luck.uniform(0.3, 1.5) - down**2 / luck.uniform(0.3, 1.5))
            self._ink += spot * luck.uniform(0.1, 0.45)

    def crease(self, count: int) -> None:
        """Folds cast soft streaks of shadow."""
        luck, size = self._luck, self._size
        for _ in range(count):
            middle = complex(luck.uniform(0, self.width), luck.uniform(0, self.height))
            turn = np.exp(1j * luck.uniform(0, 7))
            away = (self._columns + 1j * self._rows - middle) * turn / size
            along, across = away.real / luck.uniform(0.3, 4), away.imag / luck.uniform(0.1, 0.5)
            self._ink += np.exp(-np.minimum(along**2 + across**2, 20)) * luck.uniform(0.1, 0.6)

    def roughen(self, strength: float) -> None:
        """Wood, cloth or a fold."""
        self._ink += strength * abs(
            self._clouds(self._luck.uniform(2, 10), self._luck.choice((0.2, 1, 6)))
        )

    def photograph(self, shadows: float = 0.08) -> Array:
        luck, size = self._luck, self._size
        is_poor = luck.random() < 0.5
        contrast = luck.uniform(0.12, 0.7) if is_poor else luck.uniform(0.3, 1)
        light = luck.uniform(110, 250) * np.exp(self._clouds(40) * luck.uniform(0, 0.06))
        if luck.random() < shadows:  # the edge of a shadow, or of the paper
            edge = (
                self._columns
                - luck.uniform(0, self.width)
                + luck.gauss(0, 2) * (self._rows - self.height / 2)
            )
            light *= 1 - luck.uniform(0.05, 0.28) * (1 + np.tanh(edge / luck.uniform(0.5, 6)))
        ink = self._ink
        if is_poor:  # a lens blurs a hairline and a broad stroke to much the same
            ink = blur(ink, gaussian(size * luck.triangular(0.005, 0.075, 0.04)))
            ink /= max(min(float(ink.max()), 1), 0.5)
        grey = light * self._tint * (1 - contrast * np.minimum(ink, 1.3))

        scale = min(luck.triangular(9, 28, 14) / size, 1) if is_poor else 1
        small = max(round(self.width * scale), 2), round(self.height * scale)
        grey = np.array(Image.fromarray(grey).resize(small, Image.Resampling.BILINEAR))
        grey += self._noise(grey.shape) * (
            contrast * luck.uniform(0, 1.9 if is_poor else 2.3) ** 2 + 0.3
        )
        if luck.random() < 0.3:  # cameras sharpen
            grey += luck.uniform(0.3, 1.5) * (grey - blur(grey, np.ones(luck.choice((3, 5)))))
        picture = Image.fromarray(grey.clip(0, 255).astype(np.uint8))
        if is_poor and luck.random() < 0.6:
            picture.save(file := io.BytesIO(), "JPEG", quality=luck.randint(55, 95))
            picture = Image.open(file)
        return np.asarray(picture.resize((self.width, self.height), Image.Resampling.BICUBIC))

    def _laid(self, points: Array, ink: Array) -> Array:
        height, width = _FINE * self.height, _FINE * self.width
        rows, columns = (np.floor(_FINE * axis).astype(int) for axis in (points.imag, points.real))
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        laid = np.bincount((rows * width + columns)[inside], ink[inside], height * width)
        return laid.reshape(height, width).astype(np.float32)

    def _line(self, distance: Array, strength: float | Array, thickness: float) -> None:
        line = strength * np.exp(-np.minimum((distance / thickness) ** 2, 20))
        if self._luck.random() < 0.35:  # worn, or partly rubbed out
            line *= (0.6 + 0.6 * self._clouds(self._luck.uniform(6, 25))).clip(0, 1.2)
        self._add(line)

    def _add(self, ink: Array) -> None:
        self._ink = np.maximum(self._ink, ink) + 0.3 * np.minimum(self._ink, ink)

    def _clouds(self, size: float, stretch: float = 1) -> Array:
        """Smooth noise, with patches about that many pixels across."""
        shape = math.ceil(self.height / size) + 1, math.ceil(self.width / size / stretch) + 1
        coarse = Image.fromarray(self._noise(shape))
        return np.asarray(coarse.resize((self.width, self.height), Image.Resampling.BILINEAR))

    def _noise(self, shape: tuple[int, ...]) -> Array:
        return self._rng.standard_normal(shape, np.float32)


def corners_of(left: float, top: float, right: float, bottom: float) -> Array:
    corners: Array = np.array([left, right, right, left]) + 1j * np.array(
        [top, top, bottom, bottom]
    )
    return corners


def _halved(fine: Array) -> Array:
    rows = fine[::2] + fine[1::2]
    halved: Array = (rows[:, ::2] + rows[:, 1::2]) / 4
    return halved
