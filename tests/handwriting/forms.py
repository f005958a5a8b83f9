"""Made-up photos of whole pages, with their answers: forms, score pads, boxes and sums."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.handwriting.scenes import Scribe

FORMS = (
    *("plain", "lined", "printed", "drawn", "drawn on lines", "drawn on squares"),
    *("score pad", "ringed", "against walls", "boxes", "sums", "dim pencil"),
)
_WORDS = ("Amira", "Ben Okoro", "Chloe", "Eve Martin", "Total", "Marks", "Sign & date", "Hugo")
_PRINTS = [(20, 20, 20), (20, 20, 20), (235, 90, 130), (60, 90, 170), (130, 130, 130)]
_TINTS = [(200, 200, 195), (250, 225, 170), (190, 225, 200), (195, 210, 245)]
_SIGNS = {  # strokes, with 1 for a digit's height
    "-": [(0, 0.5, 0.5, 0.5)],
    "+": [(0, 0.5, 0.6, 0.5), (0.3, 0.2, 0.3, 0.8)],
    "x": [(0, 0.3, 0.5, 0.85), (0.5, 0.3, 0, 0.85)],
    "=": [(0, 0.38, 0.6, 0.38), (0, 0.66, 0.6, 0.66)],
    "/": [(0.55, -0.15, 0, 1.15)],
    ".": [(0, 0.92, 0.04, 0.95)],
}


class Pupil(Scribe):
    def form(self, kind):
        """A photo of a kind in FORMS, and its rows. A cell with a word in it is empty."""
        rng = self.rng
        self.height, self.pen = int(rng.integers(20, 46)), rng.uniform(0.05, 0.11)
        is_sums = kind in ("sums", "dim pencil")
        rows = self._sums(kind) if is_sums else self._table(kind)
        askew = self._askew(self.ink.size)
        ink = np.asarray(askew(self.ink, 0), np.float32) / 255
        printed = np.asarray(askew(self.printed, "white"), np.float32) / 255
        if kind == "dim pencil":
            printed *= rng.uniform(0.55, 0.8)
            return self.photo(ink * rng.uniform(0.5, 0.9), "pencil", printed=printed), rows
        return self.photo(ink, self.pick(["photo", "vignette", "shadow"]), printed=printed), rows

    def _sheet(self, width, height):
        self.ink = Image.new("L", (round(width), round(height)))
        self.printed = Image.new("RGB", self.ink.size, "white")

    def _askew(self, size):
        """How the camera sees it: turned a little, and not square on."""
        corners = np.array([(0, 0), (0, 1), (1, 1), (1, 0)]) * size - np.divide(size, 2)
        turn = self.rng.normal(0, 0.6 * self.height / max(size))
        corners = corners @ [[1, turn], [-turn, 1]] + self.rng.normal(0, self.height / 5, (4, 2))
        quad = (1.03 * corners + np.divide(size, 2)).ravel().tolist()
        return lambda layer, fill: layer.transform(size, Image.QUAD, quad, Image.BICUBIC, 1, fill)

    def _sums(self, kind):
        rng, height = self.rng, self.height * 3 // 2
        texts = [self._sum() for _ in range(rng.integers(1, 5))]
        lines = [self._written(text, height, rng.uniform(0.15, 0.6)) for text in texts]
        pitch, margin = height * rng.uniform(1.7, 2.6), height * rng.uniform(0.1, 2)
        self._sheet(max(line.width for line in lines) + 3 * height, pitch * len(lines) + 2 * margin)
        self._ruled(self.pick([None, pitch, pitch / 2]), margin + 1.65 * height, rng.random() < 0.3)
        for number, line in enumerate(lines):
            corner = round(height * rng.uniform(0.5, 2.2)), round(margin + number * pitch)
            self.ink.paste(255, corner, line)
        return [[text] for text in texts]

    def _sum(self):
        numbers = [str(self.rng.integers(self.pick([10, 100, 1000]))) for _ in range(3)]
        first, second = self.pick(["+", "-", "x", "/", "x+", "x-"]), self.pick("+-==")
        return numbers[0] + first + numbers[1] + self.pick(["", second + numbers[2]])

    def _table(self, kind):
        rng, height = self.rng, self.height
        rows, columns = int(rng.integers(2, 9)), int(rng.integers(2, 7))
        most, tail = self.pick([10, 21, 101]), self.pick([[""], ["", "", "", ".5"]])
        has_names = kind in ("plain", "lined", "printed") or rng.random() < 0.3
        if kind in ("boxes", "ringed"):
            most, tail, has_names = 10, [""], False
        if kind == "boxes":
            rows, columns = 1, columns + 4
        cells = [
            [f"{rng.integers(most)}{self.pick(tail)}" for _ in range(columns)] for _ in range(rows)
        ]
        if rows > 3:
            cells[1][columns // 2] = cells[rows - 2][0] = ""
        marks = [[self._written(text, height, 0.17) for text in row] for row in cells]
        room = {"plain": (2, 4), "lined": (2, 4), "boxes": (0.25, 0.6), "ringed": (1.3, 2)}
        breadth = max(mark.width for row in marks for mark in row)
        breadth += height * rng.uniform(*room.get(kind, (0.4, 2.5)))
        pitch = height * rng.uniform(
            *{"ringed": (2, 2.5), "boxes": (1.4, 1.8)}.get(kind, (1.4, 2.4))
        )
        margin = height * rng.uniform(0.5, 2.5)
        xs = margin + 6 * height * has_names + breadth * np.arange(columns + 1)
        ys = margin + pitch * np.arange(rows + 1)
        self._sheet(xs[-1] + margin, ys[-1] + margin)
        colour = self.pick(_PRINTS)
        self._rule(kind, np.r_[[margin] * has_names, xs], ys, colour)
        font = ImageFont.load_default(rng.uniform(0.55, 0.85) * height)
        for top, row in zip(ys, marks, strict=False):
            if has_names:
                corner = margin + height / 3, top + pitch / 2
                ImageDraw.Draw(self.printed).text(corner, self.pick(_WORDS), colour, font, "lm")
            for left, mark in zip(xs, row, strict=False):
                self._fill_in(kind, mark, left, top, breadth, pitch)
        if kind == "boxes":
            return [["".join(cells[0])]]
        return [[""] * has_names + row for row in cells]

    def _fill_in(self, kind, mark, left, top, breadth, pitch):
        rng, height, spare = self.rng, self.height, breadth - mark.width
        across = rng.uniform(0.35, 0.65) if kind in ("plain", "lined", "ringed") else rng.random()
        left += 0.12 * height + across * (spare - 0.24 * height)
        if kind == "against walls":
            left += self.pick([-across, 1 - across]) * (spare - 0.1 * height)
        top += (pitch - mark.height) / 2 + rng.normal(0, (pitch - height) / 8)
        self.ink.paste(255, (round(left), round(top)), mark)
        if kind == "ringed" and rng.random() < 0.5:
            turns = np.linspace(0, rng.uniform(5.9, 7), 30) + rng.uniform(0, 7)
            ring = np.c_[np.cos(turns), np.sin(turns)] * height * rng.uniform(0.72, 0.95, 2)
            self._stroke(self.ink, ring + np.add((left, top), np.divide(mark.size, 2)), height)

    def _stroke(self, layer, points, height):
        width = max(round(self.pen * height), 2)
        ImageDraw.Draw(layer).line(np.ravel(points).tolist(), 255, width, "curve")

    def _written(self, text, height, gap):
        line, left = Image.new("L", (2 * height * len(text) + 1, 3 * height // 2)), 0.0
        for symbol in text:
            top = height * self.rng.normal(0.25, 0.04)
            if symbol in _SIGNS:
                strokes = np.reshape(_SIGNS[symbol], (-1, 2, 2))
                shaken = strokes + self.rng.normal(0, 0.025, strokes.shape) * (symbol != ".")
                for stroke in shaken * height + (left, top):
                    self._stroke(line, stroke, height * (1 + (symbol == ".")))
                left += (strokes[..., 0].max() + gap) * height
                continue
            ink = self.glyph(int(symbol), round(height * self.rng.uniform(0.9, 1.08)), self.pen)
            line.paste(255, (round(left), round(top)), Image.fromarray(np.uint8(255 * ink)))
            left += ink.shape[1] + self.rng.uniform(0.08, 0.27) * height
        return line.crop((0, 0, (line.getbbox() or (0, 0, 1))[2], line.height))

    def _ruled(self, pitch, start, is_squared):
        """A notebook's pale lines."""
        draw, (width, height) = ImageDraw.Draw(self.printed), self.printed.size
        colour = self.pick([(170, 195, 230), (190, 190, 190), (140, 160, 200)])
        for y in np.arange(start % pitch, height, pitch) if pitch else ():
            draw.line((0, y, width, y), colour, 1 + self.height // 30)
        for x in np.arange(0, width, pitch) if pitch and is_squared else ():
            draw.line((x, 0, x, height), colour, 1 + self.height // 30)

    def _rule(self, kind, xs, ys, colour):
        draw, pitch, width = ImageDraw.Draw(self.printed), ys[1] - ys[0], self.pick([1, 2, 2, 3])
        if kind in ("lined", "drawn on lines", "drawn on squares"):
            self._ruled(pitch / 2 if "squares" in kind else pitch, ys[0], "squares" in kind)
        if kind == "score pad":
            tint, colour = self.pick(_TINTS), self.pick([colour, (170, 170, 170), (190, 190, 185)])
            for left, right in zip(xs[::2], xs[1::2], strict=False):
                draw.rectangle((left, ys[0], right, ys[-1]), tint)
        strokes = [((x, ys[0]), (x, ys[-1])) for x in xs]
        strokes += [((xs[0], y), (xs[-1], y)) for y in (ys[[0, -1]] if "lines" in kind else ys)]
        for start, end in strokes * (kind not in ("plain", "lined")):
            if kind.startswith("drawn"):
                wobble = self.rng.normal(0, self.height / 16, (6, 2))
                self._stroke(self.ink, np.linspace(start, end, 6) + wobble, self.height)
            else:
                draw.line((start, end), colour, width)
