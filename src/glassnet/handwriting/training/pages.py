"""Squares from made-up pages, each with a map of its writing, its lines and its walls."""

import cmath
import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random

import numpy as np

from glassnet.handwriting.layout.segmenting import HEIGHT, as_planes, as_targets
from glassnet.handwriting.training.camera import Paper, corners_of
from glassnet.handwriting.training.glyphs import Glyphs, evenly
from glassnet.handwriting.training.hand import Hand, Writing, typeset
from glassnet.handwriting.training.texts import invent_entry, invent_text
from glassnet.nn import Array

SIDE = 112  # pixels

_STEP = 0.02  # between the points of a stroke. Lengths are in heights of the writing


def invent_pages(glyphs: Glyphs, seed: int) -> Iterator[tuple[Array, Array]]:
    """The network's inputs and its wanted outputs, without end."""
    luck, rng = Random(seed), np.random.default_rng(seed)
    while True:
        scene = _Scene(glyphs, luck, rng)
        scene.rule_paper()
        luck.choices((scene.table, scene.lines, lambda: None), (60, 32, 8))[0]()
        scene.clutter()
        planes = as_planes(scene.photograph())
        if luck.random() < 0.4:  # something else on the page is darker
            planes[..., 0] = planes[..., 0] * luck.uniform(0.5, 1)
        yield planes, as_targets(scene.maps, scene.heights)


class _Scene:
    """The middle of the picture is at 0, and it shows about `reach` each way."""

    def __init__(self, glyphs: Glyphs, luck: Random, rng: np.random.Generator) -> None:
        self.glyphs, self.luck, self.rng, self.hand = glyphs, luck, rng, Hand(glyphs, luck)
        # The network must also say when the writing is far too small, or too large.
        octaves = luck.gauss(0, 0.3) if luck.random() < 0.68 else luck.uniform(-2.3, 2.1)
        self.size = HEIGHT * 2**octaves
        self.reach = min(0.58 * SIDE / self.size, luck.uniform(4, 9))
        self.print_size = luck.uniform(0.4, 1)
        self.paper = Paper((SIDE, SIDE), self.size, luck, rng)
        self.turn = cmath.rect(1, luck.gauss(0, luck.choices((0.01, 0.04, 0.14), (3, 5, 2))[0]))
        self.shear, self.curl = luck.gauss(0, 0.04), luck.gauss(0, 0.004)
        self.maps = np.zeros((3, SIDE, SIDE), bool)
        self.heights = np.zeros((SIDE, SIDE), np.float32)
        self.written: list[tuple[Array, Array]] = []
        self.printed: list[tuple[Array, Array]] = []
        self.rings: list[Array] = []  # and other strokes of the pen that say nothing
        self.baselines: Array | None = None
        self.is_squared = False

    def placed(self, points: Array) -> Array:
        bent = points + self.shear * points.imag + 1j * self.curl * points.real**2
        pixels: Array = bent * self.turn * self.size + SIDE / 2 * (1 + 1j)
        return pixels

    def rule_paper(self) -> None:
        """Plain, lined or squared. Squares are only a background."""
        luck, reach = self.luck, self.reach
        kind = luck.choices(("plain", "lined", "squared"), (54, 22, 24))[0]
        pitch = luck.uniform(1.15, 2.8) if kind == "lined" else luck.triangular(0.45, 1.7, 0.8)
        across, down = (np.arange(luck.uniform(0, pitch) - reach, reach, pitch) for _ in range(2))
        lines = [complex(0, y) + np.array([-reach, reach]) for y in down] * (kind != "plain")
        walls = [x + 1j * np.array([-reach, reach]) for x in across] * (kind == "squared")
        if kind == "lined" and luck.random() < 0.25:  # a margin
            walls = [luck.uniform(-reach, reach) + 1j * np.array([-reach, reach])]
        self.rule(lines, walls, luck.uniform(0.28, 0.8) ** 2, is_marked=kind == "lined")
        self.baselines, self.is_squared = down if kind == "lined" else None, kind == "squared"

    def rule(
        self,
        lines: list[Array],
        walls: list[Array],
        strength: float,
        wobble: float = 0,
        is_marked: bool = True,
        dotted: float = 0.06,
    ) -> None:
        """Each rule is its two ends. With a wobble, it is drawn with the writer's pen."""
        luck, pen = self.luck, self.paper.pen
        if not wobble:
            self.paper.pen = luck.choices((0.01, 0.025, 0.06), (5, 3, 1.5 * is_marked))[0]
        dots = luck.uniform(0.2, 0.5) if not wobble and luck.random() < dotted else 0
        for rules, marked in ((lines, self.maps[1]), (walls, self.maps[2])):
            if not rules:
                continue
            paths = [np.linspace(a, b, 2 + int(abs(b - a) / 2.5)) for a, b in rules]
            paths = [p + self.rng.normal(0, wobble, (len(p), 2)) @ [1, 1j] for p in paths]
            points = self.placed(np.concatenate([evenly(path, _STEP) for path in paths]))
            ink = np.full(len(points), _STEP)
            if dots:
                ink *= np.arange(len(points)) * _STEP % dots < 0.6 * dots
            cover = self.paper.write(points, ink, False, strength * luck.uniform(0.7, 1.1))
            marked |= (cover > (0.1 if dots else 0.35)) & is_marked
        self.paper.pen = pen

    def lines(self) -> None:
        """Sums, lists and prose."""
        luck, reach, rows = self.luck, self.reach, self.baselines
        if rows is None or luck.random() < 0.3:
            rows = np.arange(luck.uniform(0.5, 1.9) - reach, reach + 1, luck.uniform(1.2, 3.5))
        is_print, self.print_size = luck.random() < 0.15, 1
        for row in rows[self.rng.random(len(rows)) < luck.uniform(0.5, 1.3)]:
            left = luck.uniform(-reach - 1, 0)
            while left < reach:
                text = invent_text(luck)
                text = re.sub(r"\d", "1", text) if luck.random() < 0.04 else text
                writing, width = self.text(text, is_print, 1)
                corner = complex(left, row - luck.uniform(0.95, 1.3))
                if luck.random() < 0.15:  # a slash or a bracket may be far taller than the digits
                    tall = self.text(luck.choice("//()"), False, luck.uniform(1, 2.3))[0]
                    lift = 0.5j - 1j * tall.points.imag.mean()
                    self.put(tall, corner + width + 0.1 + lift, False)
                self.put(writing, corner, is_print)
                if len(text) < 4 and luck.random() < 0.1:
                    self.rings.append(self.hand.ring(width).points + corner)
                if luck.random() < 0.06:  # under a column of a sum
                    ends = np.array([left - 0.5, left + width + 1]) + 1j * (row + 0.15)
                    self.rule([ends], [], 1, wobble=0.03)
                if luck.random() < 0.06:  # the dots that a form leaves to be written on
                    ends = left + np.array([luck.uniform(-3, width), width + 7]) + 1j * row
                    self.rule([ends], [], luck.uniform(0.6, 1.3), dotted=1)
                left += width + luck.triangular(0.5, 7, 0.5)

    def table(self) -> None:
        luck = self.luck
        odds = (5, 70, 5, 20) if self.is_squared else (45, 20, 20, 15)
        kind = luck.choices(("printed", "drawn", "boxes", "unruled"), odds)[0]
        pitch = luck.uniform(1.15, 2.1) if kind == "boxes" else luck.triangular(1.15, 4.5, 1.4)
        breadth = pitch * luck.uniform(0.65, 1.1) if kind == "boxes" else luck.triangular(1.3, 7, 2)
        xs, ys = self.edges(breadth, kind != "boxes"), self.edges(pitch, kind == "drawn")
        if self.baselines is not None and kind != "boxes" and len(self.baselines) > 1:
            ys = self.baselines
        if kind == "boxes" and luck.random() < 0.6:
            ys = np.array([0, pitch]) + luck.uniform(-2.5, 1)
        fullness, rings = luck.uniform(0.3, 1.4), luck.choice((0, 0, 0.2, 0.7)) * (pitch > 1.6)
        for left, right in pairwise(xs):
            is_print, align = luck.random() < 0.2, luck.choice((None, None, 0.5, 0.15))
            same = "1" if luck.random() < 0.06 else None
            for top, bottom in pairwise(ys):
                if luck.random() < fullness:
                    box = (left, top, right, bottom)
                    self.fill(box, same, is_print, align, luck.random() < rings)
                elif kind == "printed" and luck.random() < 0.08:
                    self.picture(left, top, right, bottom)
        if luck.random() < 0.1:  # empty cells are struck through
            ends = self.rng.uniform(-3, 3, 2) @ [1, 1j] + np.array([-1, 1]) * cmath.rect(
                luck.uniform(2.2, 5), luck.choice((-1, -1, 1)) * luck.uniform(0.25, 1.1)
            )
            self.rings.append(evenly(ends, _STEP))
        if kind == "unruled":
            return
        if kind != "drawn" and luck.random() < 0.25:
            light, is_striped = luck.uniform(0.5, 0.95), luck.random() < 0.6
            for i, (a, b) in enumerate(pairwise(xs if is_striped else ys)):
                box = (a, ys[0], b, ys[-1]) if is_striped else (xs[0], a, xs[-1], b)
                self.paper.shade(self.placed(corners_of(*box)), light if i % 2 else 1)
        self.rule_cells(xs, ys, kind)

    def picture(self, left: float, top: float, right: float, bottom: float) -> None:
        """A score pad names its rows with coloured cells and small pictures."""
        luck, middle = self.luck, complex(left + right, top + bottom) / 2
        if luck.random() < 0.7:
            self.paper.shade(self.placed(corners_of(left, top, right, bottom)), luck.random())
        for _ in range(luck.randint(1, 3)):
            corners, radius = luck.choice((3, 4, 5, 12, 12)), luck.uniform(0.2, 0.7)
            turns = np.arange(corners) * 2 * np.pi / corners + luck.uniform(0, 7)
            outline = middle + complex(*self.rng.normal(0, 0.15, 2)) + radius * np.exp(1j * turns)
            self.paper.shade(self.placed(outline), luck.uniform(0.15, 1.1), luck.choice((0, 0.3)))

    def edges(self, pitch: float, is_uneven: bool) -> Array:
        """Of the columns or the rows. The table may begin or end within the picture."""
        luck, reach = self.luck, self.reach
        steps = pitch * self.rng.lognormal(0, 0.15 * is_uneven, int(2 * reach / pitch) + 3)
        edges: Array = np.cumsum(steps) - reach - pitch * luck.uniform(1, 2)
        first = edges.searchsorted(luck.uniform(-reach, 0)) * (luck.random() < 0.3)
        last = edges.searchsorted(luck.uniform(0, reach) if luck.random() < 0.3 else reach)
        return edges[min(first, len(edges) - 2) : max(last + 1, first + 2)]

    def rule_cells(self, xs: Array, ys: Array, kind: str) -> None:
        luck, is_drawn = self.luck, kind == "drawn"
        lines = [xs[[0, -1]] + 1j * y for y in ys]
        starts = [ys[int(luck.random() < 0.1 and len(ys) > 2)] for _ in xs]  # under a title
        walls = [x + 1j * np.array([start, ys[-1]]) for x, start in zip(xs, starts, strict=True)]
        if kind == "boxes" and luck.random() < 0.25:  # each stands by itself
            inset = luck.uniform(0.04, 0.13)
            boxes = [
                corners_of(left + inset, top + inset, right - inset, bottom - inset)
                for left, right in pairwise(xs)
                for top, bottom in pairwise(ys)
            ]
            lines = [box[side] for box in boxes for side in ([0, 1], [3, 2])]
            walls = [box[side] for box in boxes for side in ([0, 3], [1, 2])]
        elif kind != "boxes" and len(ys) > 2 and luck.random() < 0.25:
            lines, walls = luck.choice(((lines[:1], walls), (lines, [])))
        if is_drawn:  # a hand overshoots, or stops short
            lines = [ends + self.rng.normal(0, 0.2, 2) for ends in lines]
            walls = [ends + 1j * self.rng.normal(0, 0.2, 2) for ends in walls]
        strength = luck.uniform(0.6, 1.15) if is_drawn else luck.uniform(0.35, 1.2) ** 2
        self.rule(lines, walls, strength, luck.uniform(0.01, 0.12) * is_drawn)

    def fill(
        self,
        box: tuple[float, float, float, float],
        text: str | None,
        is_print: bool,
        align: float | None,
        is_ringed: bool,
    ) -> None:
        luck, (left, top, right, bottom) = self.luck, box
        if max(left, top, -right, -bottom) > self.reach:
            return
        scale = self.print_size if is_print else luck.lognormvariate(0, 0.1)
        text = text or (invent_text if is_print or luck.random() < 0.1 else invent_entry)(luck)
        text = text[: max(int((right - left - is_ringed) / scale / 0.75), 1)].strip()
        writing, width = self.text(text, is_print, scale)
        # Writing often touches the rules, and now and then crosses them.
        across = luck.uniform(-0.03, 1.03) if align is None else luck.gauss(align, 0.04)
        down = luck.gauss(0.55, 0.05 if is_print else 0.28)
        corner = complex(
            left + across * (right - left - width), top + down * (bottom - top - scale)
        )
        self.put(writing, corner + luck.gauss(0, 0.05), is_print)
        if is_ringed and width < 2.5:
            self.rings.append(self.hand.ring(width / scale).points * scale + corner)

    def text(self, text: str, is_print: bool, scale: float) -> tuple[Writing, float]:
        luck = self.luck
        found = typeset(text, self.glyphs, luck) if is_print else self.hand.write(text, False)
        points = (found.points - found.points.real.min()) * scale
        ink = found.ink * scale ** (2 if is_print else 1)
        return Writing(points, ink, []), float(points.real.max())

    def put(self, writing: Writing, corner: complex, is_print: bool) -> None:
        (self.printed if is_print else self.written).append((writing.points + corner, writing.ink))

    def clutter(self) -> None:
        luck, paper = self.luck, self.paper
        if luck.random() < 0.15:
            ghost = self.hand.write(invent_text(luck))
            rows = [complex(*self.rng.uniform(-2, 3, 2)) - ghost.points.conj() for _ in range(3)]
            paper.show_through(self.placed(np.concatenate(rows)), np.tile(ghost.ink, 3))
        if luck.random() < 0.3:
            paper.speckle(luck.randint(1, 10))
        if luck.random() < 0.2:
            paper.roughen(luck.uniform(0.02, 0.16))
        if luck.random() < 0.15:
            paper.crease(luck.randint(1, 4))
        if luck.random() < 0.15:
            self.end_paper()

    def end_paper(self) -> None:
        """At the table, or at a binding."""
        luck, paper, reach = self.luck, self.paper, self.reach
        side = 1j ** luck.randrange(4) * cmath.rect(1, luck.gauss(0, 0.1))
        at = luck.uniform(-1, reach)
        light = luck.choice((luck.uniform(0.08, 0.7), luck.uniform(0.7, 1.1)))
        beyond = corners_of(at, -3 * reach, 3 * reach, 3 * reach)
        paper.shade(self.placed(beyond * side), light, luck.choice((0, 0.05, 0.15, 0.4)))
        if luck.random() < 0.5:  # and its edge casts a shadow
            rim = corners_of(at, -3 * reach, at + luck.uniform(0, 0.25), 3 * reach)
            paper.shade(self.placed(rim * side), light * luck.uniform(0.4, 0.8))
        radius, length = luck.uniform(0.15, 0.6), luck.choice((1, 1, 3))
        hole = np.exp(1j * np.arange(12) * np.pi / 6) * radius
        places = np.arange(-reach, reach, luck.uniform(1.3, 8)) if luck.random() < 0.4 else ()
        for place in places:
            outline = hole.real * length + 1j * hole.imag + complex(at - 0.8, place)
            paper.shade(self.placed(outline * side), min(light, 0.5))
        for layer in (self.written, self.printed):
            layer[:] = [(p, ink) for p, ink in layer if (p / side).real.max() < at - 0.2]

    def photograph(self) -> Array:
        luck = self.luck
        for layer, is_print in ((self.written, False), (self.printed, True)):
            if layer:
                points, ink = map(np.concatenate, zip(*layer, strict=True))
                strength = luck.uniform(0.35, 1.1) if luck.random() < 0.4 else 1
                is_inked = self.paper.write(self.placed(points), ink, is_print, strength) > 0.2
                self.maps[0] |= is_inked
                self.heights[is_inked] = self.size * (self.print_size if is_print else 1)
        if self.rings:
            points = self.placed(np.concatenate(self.rings))
            self.paper.write(points, np.full(len(points), _STEP), False)
        return self.paper.photograph(shadows=0.25)
