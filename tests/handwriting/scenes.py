"""Made-up drawings, scans and photos of digits, for the tests and the benchmark."""

import io
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

from glassnet.ink.penmanship import SHAPES, pen_paths
from glassnet.kinds.pictures.digits import mnist

PENS = [(15, 15, 20), (30, 50, 160), (190, 30, 40), (20, 110, 60), (105, 105, 110), (110, 40, 140)]
PAPERS = [(250, 250, 248), (225, 220, 205), (250, 240, 150), (245, 200, 210), (190, 215, 240)]
_NOTE_PAPERS = ["photo", "photo", "shadow", "ruled"]
CANVASES = [
    ("white", "black"),
    ("white", "black"),
    ("black", "white"),
    ("black", "white"),
    ("white", "orange"),
    ("navy", "yellow"),
    ("green", "red"),
    ("grey", "black"),
]


@cache
def _mnist():
    return mnist()


class Scribe:
    """Writes with MNIST's digits from one split, and with a round pen."""

    def __init__(self, seed, split="train"):
        self.rng = np.random.default_rng(seed)
        self.examples = getattr(_mnist(), split)

    def pick(self, options):
        return options[self.rng.integers(len(options))]

    def glyph(self, digit, height, pen):
        """One digit's ink, from 0 to 1, with strokes about `pen` times its height wide."""
        size = max(2 * height, 120)
        if self.rng.random() < 0.5:
            mask = self._with_pen(digit, size, pen)
        else:
            mask = self._from_mnist(digit, size, pen)
        mask = mask.crop(mask.getbbox())
        scale = height / max(mask.size)
        shrunk = [max(1, round(side * scale)) for side in mask.size]
        return np.asarray(mask.resize(shrunk, Image.Resampling.BOX), np.float32) / 255

    def _with_pen(self, digit, size, pen):
        mask, width = Image.new("L", (3 * size, 2 * size)), max(2, round(pen * size))
        draw = ImageDraw.Draw(mask)
        for path in pen_paths(self.pick(SHAPES[digit]), 1, self.rng):
            points = [tuple(point) for point in path[0, :, ::-1] * size / 9 + (size, size / 2)]
            draw.line(points, 255, width)
            for point in points:
                draw.circle(point, width / 2 - 0.5, 255)
        return mask

    def _from_mnist(self, digit, size, pen):
        row = self.pick(np.flatnonzero(self.examples.targets == digit))
        large = Image.fromarray(self.examples.inputs[row, ..., 0]).resize((168, 168), 3)
        shape = np.asarray(large) > 110
        depth = ndimage.distance_transform_edt(shape)
        ridge = shape & (depth >= ndimage.maximum_filter(depth, 3) - 0.6)
        if pen < 0.1:
            shape = ndimage.distance_transform_edt(~ridge) <= pen * 60
        return Image.fromarray(shape.astype(np.uint8) * 255).resize((size * 7 // 5,) * 2, 2)

    def write(self, lines, size, height, pen, gap=(0.2, 0.6), slope=0.0):
        """The ink of some lines of digits, near the middle of a sheet of (width, height)."""
        placed = []
        for number, line in enumerate(lines):
            left = self.rng.uniform(0, 0.4) * height
            for digit in line:
                glyph = self.glyph(int(digit), round(height * self.rng.uniform(0.85, 1.1)), pen)
                top = (1.7 * number + self.rng.uniform(0, 0.15)) * height + slope * left
                placed.append((top, left, glyph))
                left += glyph.shape[1] + self.rng.uniform(*gap) * height
        ink = np.zeros(size[::-1], np.float32)
        if not placed:
            return ink
        first = np.min([(top, left) for top, left, _ in placed], axis=0)
        last = np.max([np.add((top, left), glyph.shape) for top, left, glyph in placed], axis=0)
        start = (ink.shape - (last - first)) * self.rng.uniform(0.25, 0.75, 2) - first
        for top, left, glyph in placed:
            row, column = np.maximum(start + np.array([top, left]), 0).astype(int)
            patch = ink[row : row + glyph.shape[0], column : column + glyph.shape[1]]
            np.maximum(patch, glyph[: patch.shape[0], : patch.shape[1]], out=patch)
        return ink

    def clouds(self, shape, cells):
        """Smooth noise of about unit size, with that many bumps (down, across)."""
        coarse = self.rng.normal(size=cells).astype(np.float32)
        return np.asarray(Image.fromarray(coarse).resize(shape[::-1], Image.Resampling.BICUBIC))

    def drawing(self, ink):
        canvas, pen = (Image.new("RGB", ink.shape[::-1], c) for c in self.pick(CANVASES))
        return Image.composite(pen, canvas, Image.fromarray((ink * 255).astype(np.uint8)))

    def photo(self, ink, kind="photo", spacing=40, printed=1):
        """Ink on paper under uneven light, a little blurred and grainy, and saved as a JPEG."""
        rng, shape = self.rng, ink.shape
        pixels = np.ones((*shape, 3), np.float32) * np.float32(self.pick(PAPERS)) * printed
        if kind in ("ruled", "squared", "notebook"):
            colour = self.pick([(150, 180, 220), (170, 170, 170), (110, 130, 170), (70, 70, 80)])
            _paint(pixels, self._ruling(shape, kind, max(spacing, 16)), colour)
        pressure = np.clip(0.9 + 0.12 * self.clouds(shape, (30, 30)), 0, 1)
        if kind == "notebook":
            self._bind(pixels, ink)
        if kind in ("pencil", "chalk"):
            tooth = self.clouds(shape, np.floor_divide(shape, rng.integers(1, 4)))
            pressure *= np.clip(rng.uniform(0.45, 0.8) + 0.25 * tooth, 0, 1)
        if kind == "chalk":
            pixels[:] = self.pick([(45, 70, 55), (40, 40, 42)])
            _paint(pixels, np.clip(0.05 * self.clouds(shape, (9, 6)), 0, 1), (255, 255, 255))
        pen = {"pencil": (80, 80, 85), "chalk": (245, 245, 235)}.get(kind) or self.pick(PENS)
        _paint(pixels, ink * pressure, pen)
        specks = self.pick([0, 3, 20]) if min(shape) > 200 else 0
        for row, column in rng.integers(0, shape, (specks, 2)):
            side = rng.integers(1, 3 + max(shape) // 500)
            pixels[row : row + side, column : column + side] *= rng.uniform(0.2, 0.8)
        if kind == "table":
            self._lay_on_table(pixels)
        light = rng.uniform(0.6, 0.95) * (1 + 0.07 * self.clouds(shape, (3, 3)))
        if kind == "vignette":
            down, across = np.ogrid[-1 : 1 : shape[0] * 1j, -1 : 1 : shape[1] * 1j]
            light *= 1 - rng.uniform(0.15, 0.35) * (down**2 + across**2)
        if kind == "shadow":
            edge = self.clouds(shape, (3, 4)) * self.pick([3, 10, 40])
            light *= 1 - rng.uniform(0.25, 0.55) * (1 + np.tanh(edge)) / 2
        pixels *= light[..., None]
        pixels += rng.standard_normal((*shape, 1), np.float32) * rng.uniform(1, 6)
        picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        blurred = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.8)))
        return Image.open(io.BytesIO(saved(blurred, "JPEG", quality=int(rng.integers(50, 95)))))

    def _ruling(self, shape, ruling, spacing):
        rows, columns = np.indices(shape, np.float32)
        slope, thickness = self.rng.normal(0, 0.04), max(0.9, spacing / 35)
        bow = self.clouds(shape, (2, 3)) * max(shape) / 600
        places = [rows + slope * columns + bow, columns - slope * rows + bow]
        offsets = [abs((p + self.rng.uniform(0, spacing)) % spacing - spacing / 2) for p in places]
        nearest = np.minimum(*offsets) if ruling == "squared" else offsets[0]
        return np.clip(thickness / 2 + 0.5 - nearest, 0, 1)

    def _bind(self, pixels, ink):
        """A red margin, punched holes, and writing that shows through from the back."""
        height, width = ink.shape
        _paint(pixels, 0.1 * np.roll(ink[:, ::-1], height // 7, axis=0), (40, 40, 60))
        pixels[:, width // 11 : width // 11 + width // 600 + 1] = (215, 110, 120)
        holes = Image.new("L", (width, height))
        for row in np.linspace(0, height, self.pick([4, 6, 20]))[1:-1]:
            ImageDraw.Draw(holes).circle((width / 25, row), width / 75, 1)
        _paint(pixels, np.asarray(holes, np.float32), (50, 45, 40))

    def _lay_on_table(self, pixels):
        shape = pixels.shape[:2]
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        inwards = (1 - 2 * corners) * self.rng.uniform(-0.04, 0.12, (4, 2))
        corners = (corners + inwards) * shape[::-1]
        outside = Image.new("L", shape[::-1], 1)
        ImageDraw.Draw(outside).polygon([tuple(corner) for corner in corners], 0)
        grain = 1 + self.rng.uniform(0.02, 0.15) * self.clouds(
            shape, self.pick([(150, 8), (9, 120)])
        )
        wood = np.float32(self.pick([(140, 95, 55), (40, 40, 45), (190, 160, 120)]))
        _paint(pixels, np.asarray(outside, np.float32), wood * grain[..., None])

    def _lay_as_note(self, paper):
        """A small sheet, askew, on wood, on a patterned cloth or on a plain desk."""
        rng = self.rng
        size = np.rint(np.multiply(paper.size, rng.uniform(1.4, 2.4, 2))).astype(int)
        cells, roughness = self.pick([((200, 6), 0.15), ((30, 40), 0.3), ((3, 3), 0.05)])
        colour = np.float32(self.pick([(120, 80, 50), (45, 45, 50), (60, 90, 140), (90, 110, 70)]))
        pixels = colour * (1 + roughness * self.clouds(size[::-1].tolist(), cells)[..., None])
        table = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
        note = paper.convert("RGBA").rotate(rng.uniform(-10, 10), Image.Resampling.BICUBIC, True)
        corner = (size - note.size) * rng.uniform(0.15, 0.85, 2)
        table.paste(note, tuple(corner.astype(int).tolist()), note)
        return table

    def single(self, kind, digit):
        """A picture of one digit, of a kind in SINGLES."""
        rng, text, digit = self.rng, [str(digit)], int(digit)
        if kind == "note":
            return self._lay_as_note(self.single(self.pick(_NOTE_PAPERS), digit))
        if kind in ("tiny", "enlarged", "plotted"):
            ink = self.write(text, (28, 28), rng.integers(12, 25), rng.uniform(0.05, 0.18))
            return self._from_tiny(kind, self.drawing(ink))
        if kind in ("cropped", "cropped photo"):
            glyph = self.glyph(digit, int(rng.integers(30, 200)), rng.uniform(0.04, 0.2))
            ink = np.pad(glyph, rng.integers(0, 5) + (4 if digit == 1 else 0))
            return self.drawing(ink) if kind == "cropped" else self.photo(ink)
        side = int(rng.integers(300 if kind == "distant" else 120, 640))
        size = (round(side * self.pick([1, 1, 1.33, 1.7])), side)
        heights = {"table": (0.2, 0.55), "distant": (0.06, 0.15)}
        height = round(side * rng.uniform(*heights.get(kind, (0.2, 0.8))))
        pens = {"hairline": (0.003, 0.012), "thick": (0.17, 0.26), "drawing": (0.03, 0.15)}
        pen = rng.uniform(*pens.get(kind, (max(0.02, 2 / height), 0.12)))
        ink = self.write(text, size, height, pen)
        if kind == "broken":
            cells = (12 * side // height, 12 * size[0] // height)
            ink *= self.clouds(ink.shape, cells) > -0.9
        if kind == "framed":
            inset, width = self.pick([0, 0, 2, side // 40]), self.pick([1, 2, side // 40])
            frame = np.pad(
                np.zeros(np.subtract(ink.shape, 2 * (inset + width))), width, constant_values=1
            )
            ink = np.maximum(ink, np.pad(frame, inset))
        if kind == "screenshot":  # with slivers of the window around the canvas
            for turns in rng.choice(4, rng.integers(1, 4)):
                np.rot90(ink, turns)[: rng.integers(1, 2 + side // 20)] = rng.uniform(0.15, 1)
        if kind in (*pens, "framed", "screenshot"):
            return self.drawing(ink)
        if kind == "fax":
            return self._faxed(ink)
        photo = self.photo(ink, kind, height * rng.uniform(0.3, 1.2))
        blur = ImageFilter.GaussianBlur(pen * height * rng.uniform(0.3, 0.6))
        return photo.filter(blur) if kind == "blurred" else photo

    def _from_tiny(self, kind, tiny):
        if kind == "tiny":
            return tiny
        side = int(self.rng.integers(100, 400))
        large = tiny.resize((side, side), self.pick([Image.NEAREST, Image.BILINEAR]))
        if kind == "enlarged":
            return large
        return ImageOps.expand(large, tuple(self.rng.integers(3, side // 3, 4).tolist()), "white")

    def _faxed(self, ink):
        """Pure black and white, with ragged strokes and peppered paper."""
        noise = self.rng.normal(0, self.rng.uniform(0.1, 0.19), ink.shape)
        return Image.fromarray(0.8 * ink + noise < 0.5)

    def page(self, kind, size=(1200, 900), blank=False):
        """A picture of a kind in PAGES, and the lines that are written on it."""
        rng = self.rng
        if kind == "note":
            paper, lines = self.page(self.pick(_NOTE_PAPERS), (size[0] // 2, size[1] // 2), blank)
            return self._lay_as_note(paper), lines
        heights = {"close": (0.1, 0.18), "full": (0.018, 0.025), "strip": (0.05, 0.07)}
        height = round(size[0] * rng.uniform(*heights.get(kind, (0.025, 0.07))))
        columns, rows = min(int(0.55 * size[0] / height), 10), min(int(0.3 * size[1] / height), 5)
        lengths = rng.integers(3, columns + 1, 0 if blank else rng.integers(1, rows + 1))
        if kind == "full":
            lengths = [int(0.8 * size[0] / height)] * int(0.45 * size[1] / height)
        if kind == "strip":
            lengths, size = [columns + 2], (size[0], round(height * rng.uniform(1.5, 2.5)))
        if kind == "column":
            lengths, size = [1] * (rows + 2), (2 * height, size[1])
        lines = ["".join(map(str, rng.integers(0, 10, length))) for length in lengths]
        gap = (-0.08, 0.15) if kind == "touching" else (0.15, 0.5)
        slope = rng.uniform(-0.25, 0.25) if kind == "slanted" else rng.normal(0, 0.015)
        pen = rng.uniform(0.02 if kind == "close" else 0.05, 0.11)
        if kind == "boxes":
            return self.photo(self._in_boxes(lines, size, height, pen)), lines
        if kind == "two sizes":
            half = (size[0], size[1] // 2)
            lines = [lines[0][:4], lines[-1][::-1]]
            tall, short = size[1] // 5, round(size[1] / rng.uniform(10, 20))
            halves = (
                self.write(lines[:1], half, tall, pen / 2),
                self.write(lines[1:], half, short, pen),
            )
            return self.photo(np.vstack(halves)), lines
        ink = self.write(lines, size, height, pen, gap, slope)
        if kind in ("drawing", "fax"):
            return (self.drawing if kind == "drawing" else self._faxed)(ink), lines
        return self.photo(ink, kind, height * rng.uniform(0.7, 1.8)), lines

    def _in_boxes(self, lines, size, height, pen):
        """A printed form, with a box for each digit."""
        side, wall = round(1.5 * height), max(1, height // 25)
        ink = np.zeros(size[::-1], np.float32)
        for row, line in enumerate(lines):
            for column, digit in enumerate(line):
                top, left = round((1.3 * row + 1) * side), size[0] // 12 + column * side
                box = self.write([digit], (side - wall, side - wall), height, pen)
                box = np.pad(box, wall, constant_values=0.8)
                ink[top : top + len(box), left : left + len(box)] = box
        return ink


PAPER_KINDS = ("photo", "shadow", "vignette", "ruled", "squared", "table", "pencil", "chalk", "fax")
SINGLES = (
    *("drawing", "tiny", "enlarged", "plotted", "hairline", "thick", "framed", "screenshot"),
    *("cropped", "cropped photo", "broken", "blurred", "distant", "note", *PAPER_KINDS),
)
PAGES = (
    *("drawing", *PAPER_KINDS, "notebook", "boxes", "slanted", "touching"),
    *("close", "full", "strip", "column", "two sizes", "note"),
)


def saved(picture, file_format="PNG", **options):
    buffer = io.BytesIO()
    picture.save(buffer, file_format, **options)
    return buffer.getvalue()


def _paint(pixels, cover, colour):
    pixels += cover[..., None] * (np.float32(colour) - pixels)
