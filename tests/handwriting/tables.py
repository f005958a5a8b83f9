"""Made-up photos of tables, for the tests and the benchmark."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.handwriting.scenes import Scribe

TABLES = ("plain", "lined", "printed", "drawn", "drawn on lines", "drawn on squares")
_NAMES = ("Amira", "Ben Okoro", "Chloe", "Dmitri", "Eve Martin", "Farah", "Hugo", "Kenji")


class Clerk(Scribe):
    def table(self, kind, rows=7, columns=3, height=30):
        """A photo, and its rows. The first column has names, and the fourth row is empty."""
        rng = self.rng
        pitch, breadth = round(height * rng.uniform(1.6, 2.1)), round(height * rng.uniform(4, 5))
        xs = 60 + np.r_[0, 6 * height + breadth * np.arange(columns + 1)]
        ys = 60 + pitch * np.arange(rows + 1)
        sheet = Image.new("L", (xs[-1] + 60, ys[-1] + 60))
        self._rule(ImageDraw.Draw(sheet), kind, xs, ys, sheet.size)
        cells = [[self._mark() for _ in range(columns)] for _ in range(rows)]
        cells[3], cells[1][columns // 2], cells[rows - 2][0] = [""] * columns, "", ""
        for number, (top, row) in enumerate(zip(ys, cells, strict=False)):
            if number != 3:
                font, name = ImageFont.load_default(0.85 * height), self.pick(_NAMES)
                ImageDraw.Draw(sheet).text((xs[0] + 12, top + pitch / 2), name, 255, font, "lm")
            for left, text in zip(xs[1:], row, strict=False):
                corner = (
                    left + rng.uniform(0.3, 0.9) * height,
                    top + rng.uniform(0.3, 0.9) * (pitch - height),
                )
                self._fill_in(sheet, text, *corner, height)
        askew = sheet.rotate(rng.uniform(-4, 4), Image.Resampling.BICUBIC)
        return self.photo(np.asarray(askew, np.float32) / 255), [["", *row] for row in cells]

    def _mark(self):
        whole = str(self.rng.integers(self.pick([10, 21, 101])))
        return whole + self.pick(["", "", "", ".5"])

    def _fill_in(self, sheet, text, left, top, height):
        for symbol in text:
            if symbol == ".":
                ImageDraw.Draw(sheet).circle((left + 2, top + 0.93 * height), height / 14, 255)
                left += 0.3 * height
                continue
            glyph = Image.fromarray((255 * self.glyph(int(symbol), height, 0.07)).astype(np.uint8))
            sheet.paste(255, (round(left), round(top)), glyph)
            left += glyph.width + self.rng.uniform(0.1, 0.25) * height

    def _rule(self, draw, kind, xs, ys, size):
        pitch = ys[1] - ys[0]
        if kind in ("lined", "drawn on lines", "drawn on squares"):
            step = pitch / 2 if "squares" in kind else pitch
            for y in np.arange(ys[0] % step, size[1], step):
                draw.line((0, y, size[0], y), 70, 2)
            for x in np.arange(0, size[0] * ("squares" in kind), step):
                draw.line((x, 0, x, size[1]), 70, 2)
        if kind in ("plain", "lined"):
            return
        strokes = [((x, ys[0]), (x, ys[-1])) for x in xs]
        strokes += [((xs[0], y), (xs[-1], y)) for y in (ys[[0, -1]] if "lines" in kind else ys)]
        for start, end in strokes:
            points = np.linspace(start, end, 6) + self.rng.normal(0, 1.5, (6, 2)) * (
                kind != "printed"
            )
            draw.line(points.ravel().tolist(), 255, 2)
