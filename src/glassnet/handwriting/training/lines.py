"""Whole made-up lines, each with its surroundings and the text that it should be read as."""

import math
from collections.abc import Iterator
from itertools import pairwise
from random import Random

import numpy as np

from glassnet.handwriting.training.camera import Paper, corners_of
from glassnet.handwriting.training.glyphs import Glyphs
from glassnet.handwriting.training.hand import Hand, typeset
from glassnet.handwriting.training.texts import invent_text
from glassnet.kinds.lines.encoder import HEIGHT, as_strip
from glassnet.nn import Array

_BLANK_SHARE = 0.03


def invent_lines(glyphs: Glyphs, seed: int) -> Iterator[tuple[Array, str]]:
    """Strips and their texts, without end."""
    luck, rng = Random(seed), np.random.default_rng(seed)
    while True:
        grey, text = _photo(glyphs, luck, rng)
        yield as_strip(grey), text


def _photo(glyphs: Glyphs, luck: Random, rng: np.random.Generator) -> tuple[Array, str]:
    text, hand = invent_text(luck), Hand(glyphs, luck)
    is_print = luck.random() < (0.25 if any(map(str.isalpha, text)) else 0.07)
    points, ink, spaces = typeset(text, glyphs, luck) if is_print else hand.write(text)

    if not any(map(str.isdigit, text)) and len(text) > 1 and luck.random() < 0.6:
        # With no digit to go by, a word is sized and centred by its own letters.
        top, bottom = np.quantile(points.imag, (0.01, 0.99))
        scale = luck.uniform(0.95, 1.3) / max(bottom - top, 0.6)
        points, ink = (points - 0.5j * (top + bottom)) * scale + 0.5j, ink * scale
        spaces = [space * scale for space in spaces]
    size = luck.triangular(13, 25, 19.5)  # of a digit, in pixels
    length = float(np.ptp(points.real)) + 1
    slope = luck.gauss(0, min(0.07, 0.25 / length))
    left, right = (size * (luck.expovariate(2.2) + luck.uniform(0.05, 0.25)) for _ in range(2))
    start = float(points.real.min())
    middle = HEIGHT / 2 + luck.triangular(-1, 1) * (HEIGHT - size) * 0.36
    points = (points - start - length / 2 - 0.5j) * size * complex(1, slope)
    points += left + size * length / 2 + 1j * middle
    width = max(math.ceil(left + size * (length - 1) + right), 12)
    paper = Paper((HEIGHT, width), size, luck, rng)

    if luck.random() < _BLANK_SHARE:
        text, points, ink, spaces = "", points[:0], ink[:0], []
        paper.roughen(luck.choice((0, 0.2, 0.6)))
    for side in (-1, 1):  # the lines above and below reach in
        if luck.random() < 0.13:
            other = hand.write(invent_text(luck))
            edge = max(
                HEIGHT / 2 + luck.uniform(0, 0.45) * size,
                1.08 * size + side * (middle - HEIGHT / 2),
            )
            place = luck.uniform(-1, 1.5) * size + 1j * (HEIGHT / 2 + side * edge - size / 2)
            points, ink = np.r_[points, other.points * size + place], np.r_[ink, other.ink]
    paper.write(points, ink, is_print)
    if luck.random() < 0.08:
        ghost = hand.write(invent_text(luck))
        place = complex(luck.uniform(-size, paper.width), luck.uniform(-5, 15))
        paper.show_through(ghost.points * size * luck.uniform(0.5, 1) + place, ghost.ink)
    if luck.random() < 0.15:
        paper.speckle(luck.randint(1, 4))
    if luck.random() < 0.1:
        paper.roughen(luck.uniform(0.03, 0.2))

    walls = [left + (space - start) * size for space in spaces]
    _rule(paper, (left, paper.width - right), middle, size, slope, walls, luck)
    return paper.photograph(), text


def _rule(
    paper: Paper,
    ends: tuple[float, float],
    middle: float,
    size: float,
    slope: float,
    walls: list[float],
    luck: Random,
) -> None:
    """Leave the paper plain, or make it lined, squared or a table's cell."""
    kind = luck.choices(("plain", "lined", "squared", "cell"), (40, 17, 7, 60 if walls else 34))[0]
    strength, thickness = luck.uniform(0.25, 1.08) ** 2, luck.uniform(0.5, 1.1)
    slope = slope * luck.random() + luck.gauss(0, 0.005)
    foot = middle + size * (0.4 + luck.expovariate(4))
    head = middle - size * (0.45 + luck.expovariate(3))
    if kind == "squared":
        pitch, strength = size * luck.uniform(0.45, 1.5), luck.uniform(0.06, 0.42)
        for row in np.arange(luck.uniform(0, pitch), HEIGHT, pitch).tolist():
            paper.rule(row, slope, strength, 0.7 * thickness)
        for column in np.arange(luck.uniform(0, pitch), paper.width, pitch).tolist():
            paper.wall(column, strength, 0.7 * thickness, (0, HEIGHT))
    elif kind != "plain":
        for row in (head, foot):
            if luck.random() < 0.85:
                paper.rule(row, slope, strength * luck.uniform(0.5, 1.1), thickness)
        if luck.random() < 0.15:  # writing does not always keep to the lines
            paper.rule(
                luck.uniform(head, foot), slope, luck.uniform(0.08, 0.4), luck.uniform(0.5, 1.6)
            )
    if kind == "cell":
        # Only its length, and the corners that it makes, tell a wall from a 1.
        is_closed = luck.random() < 0.4 and foot - head > 1.35 * size
        rows = (head, foot) if is_closed else (0, HEIGHT)
        outer = [luck.uniform(-1, ends[0]), luck.uniform(ends[1], paper.width + 1)]
        if luck.random() < 0.25:  # the writing is right against one
            side = luck.randrange(2)
            outer[side] = ends[side] + size * luck.uniform(-0.05, 0.25) * (2 * side - 1)
        columns = sorted(outer + walls * (luck.random() < 0.6))
        for column in columns:
            if luck.random() < 0.8:
                paper.wall(column, strength * luck.uniform(0.5, 1.4), thickness, rows)
        if luck.random() < 0.12:
            start, end = luck.choice([*pairwise([-1, *columns, paper.width])])
            paper.shade(corners_of(start, -1, end, HEIGHT), luck.uniform(0.6, 0.95))
