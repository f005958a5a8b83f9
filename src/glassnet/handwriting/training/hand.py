"""One writer's hand: which glyphs it uses, and how it sizes, spaces, joins and slants them."""

import math
from random import Random
from typing import NamedTuple

import numpy as np

from glassnet.handwriting.reading.alphabet import DIGITS, RAISED_DOT
from glassnet.handwriting.training.glyphs import Glyph, Glyphs, evenly
from glassnet.handwriting.training.shapes import SIGNS
from glassnet.nn import Array

_OPERATORS = "+-×*÷:=/"
_TALL, _LOW = "bdfhiklt", "gjpqy"


class Writing(NamedTuple):
    points: Array
    ink: Array  # at each point
    spaces: list[float]  # how far across the middle of each is


class Hand:
    def __init__(self, glyphs: Glyphs, luck: Random) -> None:
        self._glyphs, self._luck = glyphs, luck
        self._font = luck.choice(glyphs.handwriting_fonts)
        self._sources = luck.choice(((8, 1, 1, 0), (1, 8, 1, 0), (4, 4, 2, 1), (3, 3, 2, 3)))
        self._letters = luck.choices(("font", "cursive", "collected"), (5, 3, 1))[0]
        self._habits: dict[str, list[Glyph]] = {}
        self._haste = luck.uniform(0.2, 1.15)
        self._breadth = math.exp(luck.gauss(0.02, 0.19))
        self._slant = luck.triangular(-0.3, 0.6, 0.05)
        self._gap = luck.choices(
            (luck.uniform(-0.09, 0.07), luck.uniform(0.03, 0.3), luck.uniform(0.25, 0.62)),
            (2, 6, 1.7),
        )[0]
        self._sign_gap = max(self._gap, 0.05) + luck.choice((0.1, 0.4, 1.1)) * luck.random()
        self._joins = luck.choice((0, 0, 0, 0.1, 0.6))
        self._zero = luck.uniform(0.55, 0.9) if luck.random() < 0.25 else 1
        self._room_for_one = luck.choice((0, luck.uniform(0, 0.22)))
        self._letter_gap = luck.uniform(0, 0.22) if luck.random() < 0.3 else 0
        self._small_letters = luck.uniform(0.85, 1.25)

    def write(self, text: str, has_extras: bool = True) -> Writing:
        luck, spaces = self._luck, []
        strokes: list[Glyph] = []
        x, growth = 0.0, luck.gauss(0, 0.04 * self._haste) / max(len(text) / 4, 1)
        for i, symbol in enumerate(text):
            before = text[i - 1 : i]
            if symbol == " ":
                space = (
                    max(0.55, 1.7 * self._gap + 0.42) + self._room_for_one + luck.expovariate(2.2)
                )
                spaces.append(x + space / 2)
                x += space
                continue
            if before not in " ":
                x += self._gap_between(before, symbol, strokes[-1].width)
            glyph = self._shaken(self._glyph(symbol), symbol, 1 + growth * (i - len(text) / 2))
            glyph = glyph._replace(points=glyph.points + x)
            if symbol in DIGITS and before.isdigit() and luck.random() < self._joins:
                strokes += self._join(strokes[-1], glyph, before + symbol)
            if luck.random() < 0.025:  # gone over again
                strokes.append(glyph._replace(points=self._bent(glyph.points, 0.05)))
            strokes.append(glyph)
            x += glyph.width
        strokes += self._extras(text, x) if has_extras else []
        points = np.concatenate([stroke.points for stroke in strokes])
        pressures = [stroke.ink * math.exp(luck.gauss(0, 0.15)) for stroke in strokes]
        ink = np.repeat(pressures, [len(stroke.points) for stroke in strokes])
        return Writing(points - self._slant * (points.imag - 0.5), ink, spaces)

    def _gap_between(self, left: str, right: str, left_width: float) -> float:
        luck, pair = self._luck, left + right
        if pair.isalpha():
            apart = luck.uniform(0.03, 0.2) * (self._letters == "collected")
            return self._letter_gap + apart + luck.gauss(0, 0.03)
        gap = self._gap + luck.gauss(0, 0.04 + 0.12 * abs(self._gap))
        if "/" in pair:
            return self._sign_gap * luck.uniform(0.3, 1) - 0.2
        if left in _OPERATORS or right in _OPERATORS:
            return self._sign_gap * luck.uniform(0.5, 1.3)
        if RAISED_DOT in pair:
            return self._sign_gap * luck.uniform(0.4, 0.9) + 0.08
        if "," in pair:
            return max(gap, 0) * luck.random() + luck.uniform(-0.14, 0.25)
        if "." in pair:
            return max(gap, 0) * luck.uniform(0.4, 1) + luck.uniform(0.04, 0.28)
        if pair == "00" and luck.random() < 0.3:
            return min(gap, luck.uniform(-0.35, 0) * left_width)
        if left_width < 0.25:
            return max(gap, 0.14) + self._room_for_one
        return max(gap, 0.1) if right in "1()" else gap

    def _glyph(self, symbol: str) -> Glyph:
        luck, glyphs = self._luck, self._glyphs
        if symbol.isalpha():
            return self._letter(symbol)
        if symbol not in self._habits or luck.random() < 0.15:
            choices = [luck.choice(glyphs.penned[symbol])]
            if symbol in DIGITS:
                choices += [glyphs.mnist[symbol], glyphs.collected[symbol], [self._font[symbol]]]
                # MNIST's 1s are nearly all bare stems.
                weights = (6, 3, 2, 1) if symbol == "1" else self._sources
                choices = luck.choices(choices, weights)
            elif symbol in "+×÷" and luck.random() < 0.5:
                choices = [glyphs.collected["x" if symbol == "×" else symbol]]
            self._habits[symbol] = choices[0]
        glyph = luck.choice(self._habits[symbol])
        if symbol in DIGITS:
            breadth = self._breadth * math.exp(luck.gauss(0, 0.12))
            if symbol == "1" and glyph.width > 0.3:  # a long upstroke may spread like a tent
                breadth *= luck.uniform(0.9, 1.35)
            return _placed(glyph, 1, min(glyph.width * breadth, 1.25), 0.5)
        _, heights, widths, depths = SIGNS[symbol]
        height = luck.uniform(*heights)
        width = luck.uniform(*widths) if widths else height * luck.uniform(0.75, 1.25)
        if symbol == "/":  # it leans more than the digits, however little they do
            width += max(0.0, -self._slant) * height
        placed = _placed(glyph, height, width, luck.uniform(*depths))
        if symbol in f".{RAISED_DOT}":
            return placed._replace(ink=luck.triangular(0.04, 0.35, 0.12) / len(placed.points))
        pressure = {":": 2, ",": luck.uniform(0.45, 1.15)}.get(symbol, 1)
        return placed._replace(ink=pressure * placed.ink)

    def _letter(self, letter: str) -> Glyph:
        if self._letters == "font" or letter.isupper():
            glyph = self._font[letter]
        elif self._letters == "cursive":
            glyph = self._luck.choice(self._glyphs.cursive[letter])
        else:
            glyph = self._luck.choice(self._glyphs.collected[letter])
            height = 0.95 if letter in _TALL + _LOW else 0.6
            depth = 0.88 if letter in _LOW else 1 - height / 2
            glyph = _placed(glyph, height, min(glyph.width * height, 0.9), depth)
        x, y = glyph.points.real * self._breadth, glyph.points.imag
        y = y if letter.isupper() else 1 + (y - 1) * self._small_letters
        return Glyph(x + 1j * y, glyph.width * self._breadth, glyph.ink)

    def _shaken(self, glyph: Glyph, symbol: str, size: float) -> Glyph:
        """No two attempts are the same."""
        luck, haste = self._luck, self._haste * (1 if symbol in DIGITS else 0.5)
        size *= math.exp(luck.gauss(0, 0.09 * haste)) * (self._zero if symbol == "0" else 1)
        if symbol in DIGITS and luck.random() < 0.05:
            size *= luck.uniform(0.45, 0.85) if luck.random() < 0.6 else luck.uniform(1.15, 1.35)
        pivot = 1j * luck.uniform(0.2, 1)
        turn = complex(1, luck.gauss(0, 0.07 * haste))
        points = (glyph.points - pivot - glyph.width / 2) * (size * turn) + glyph.width / 2 * size
        points = self._bent(points + pivot + 1j * luck.gauss(0, 0.06 * haste), 0.035 * haste)
        if symbol in DIGITS and luck.random() < 0.06:  # the pen skipped
            skipped = abs(points - luck.choice(points)) < luck.uniform(0.05, 0.15)
            points = points[~skipped]
        return Glyph(points, glyph.width * size, glyph.ink * size)

    def _bent(self, points: Array, amount: float) -> Array:
        luck = self._luck
        for _ in range(2):
            phase = luck.gauss(0, 4) * points.real + luck.gauss(0, 4) * points.imag
            push = complex(luck.gauss(0, amount), luck.gauss(0, amount))
            points = points + push * np.sin(phase + luck.uniform(0, 7))
        return points

    def _join(self, left: Glyph, right: Glyph, pair: str) -> list[Glyph]:
        """The stroke that a pen leaves when it is not lifted between two digits."""
        if pair[0] not in "025" and self._luck.random() < 0.6:
            return []
        corner = 1 - 1j if pair[0] in "0589" else 1 + 1j
        start = left.points[(left.points * np.conj(corner)).real.argmax()]
        end = right.points[(right.points.real + 1.5 * right.points.imag).argmin()]
        path = np.array([start, (start + end) / 2 + 0.08j, end])
        return [Glyph(evenly(path, 0.02), 0, 0.02 * self._luck.uniform(0.3, 1))]

    def _extras(self, text: str, width: float) -> list[Glyph]:
        """Ink that says nothing: where the pen came to rest, an underline, a ring around a mark."""
        luck, chance = self._luck, self._luck.random()
        if chance < 0.05 and text[-1] in DIGITS:
            dot = self._glyph(".")
            return [dot._replace(points=dot.points + width + luck.uniform(0.05, 0.6))]
        if 0.05 < chance < 0.08:
            ends = [complex(x + luck.gauss(0, 0.2), luck.uniform(1.05, 1.3)) for x in (0, width)]
            return [Glyph(self._bent(evenly(np.array(ends), 0.02), 0.02), 0, 0.02)]
        if 0.08 < chance < 0.13 and len(text) < 5 and text[-1] in DIGITS:
            return [self.ring(width)]
        return []

    def ring(self, width: float) -> Glyph:
        luck = self._luck
        turns = np.linspace(0, luck.uniform(5.9, 7), 40) + luck.uniform(0, 7)
        across, down = 0.6 * width + luck.uniform(0.2, 0.6), luck.uniform(0.65, 1.1)
        ring = width / 2 + 0.5j + across * np.cos(turns) + 1j * down * np.sin(turns)
        return Glyph(self._bent(evenly(ring, 0.02), 0.03), 0, 0.02)


def typeset(text: str, glyphs: Glyphs, luck: Random) -> Writing:
    font, tracking = luck.choice(glyphs.print_fonts), luck.uniform(-0.04, 0.12)
    sign_gap, x, parts, spaces = luck.choice((0, 0.4)), 0.0, [], []
    for symbol in text:
        if symbol == " ":
            space = luck.uniform(0.35, 1) + tracking
            spaces.append(x + space / 2)
            x += space
        else:
            gap = sign_gap * (symbol in _OPERATORS)
            points = font[symbol].points
            if symbol == "/":  # fonts differ most in how far it leans
                points = points + luck.uniform(0, 0.2) * (points.imag - 0.5)
            parts.append(points + x + gap)
            x += font[symbol].width + tracking + 2 * gap
    points = np.concatenate(parts)
    points = points.real * (breadth := luck.uniform(0.8, 1.1)) + 1j * points.imag
    return Writing(points, np.full(len(points), 0.004), [x * breadth for x in spaces])


def _placed(glyph: Glyph, height: float, width: float, depth: float) -> Glyph:
    across = width / max(glyph.width, 0.01)
    points = glyph.points.real * across + 1j * ((glyph.points.imag - 0.5) * height + depth)
    # A stroke is stretched by as much as the side that it mostly runs along.
    stretch = math.hypot(width, height) / math.hypot(glyph.width, 1)
    return Glyph(points, width, glyph.ink * stretch)
