"""A picture of a reading: a box around each cell, and below it what the network saw."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from glassnet.handwriting.page import Cell, Page
from glassnet.nn import Array

_SURE, _UNSURE = "#0b6bcb", "#c2410c"  # blue and orange, which colour-blind eyes tell apart
_WORD = "#6b7280"
_SMALLEST, _LARGEST = 280, 1200  # the picture's longer side, as drawn
_DIGIT, _CROWDED = 48, 2400  # small writing is enlarged to this height, or up to this side
_STRIP, _GAP, _CAPTION = 48, 10, 18
SIGNATURE = "Drawn by glassnet read"  # near the start of the file, to know it again


def draw_reading(page: Page, title: str) -> Image.Image:
    scale = _scale(page)
    width, height = (max(1, round(side * scale)) for side in page.picture.size)
    top, room = 2 * _CAPTION + _GAP, max(width, _SMALLEST)
    strips = [_enlarged(strip, room) for strip in page.strips]
    corners, x, y = [], 0, top + height + _CAPTION + 2 * _GAP
    for strip in strips:
        if x + strip.width > room:
            x, y = 0, y + _STRIP + _GAP
        corners.append((x + _GAP, y))
        x += strip.width + _GAP

    figure = Image.new("RGB", (room + 2 * _GAP, y + (_STRIP + _GAP) * bool(strips)), "#eeeeee")
    draw, font = ImageDraw.Draw(figure), ImageFont.load_default(14)
    heading = title if page.lines else f"{title}: no digit was found"
    draw.text((_GAP, _GAP // 2), heading, "black", font)
    method = Image.Resampling.NEAREST if scale > 4 else Image.Resampling.BICUBIC
    figure.paste(page.picture.resize((width, height), method, reducing_gap=2), (_GAP, top))
    for cell in (cell for row in page.cells for cell in row):
        if cell.box:
            left, upper, right, lower = (edge * scale for edge in cell.box)
            _draw_box(draw, cell, (left + _GAP, upper + top, right + _GAP, lower + top))
    if strips:
        draw.text((_GAP, top + height + _GAP), "What the network saw", "black", font)
    for strip, corner in zip(strips, corners, strict=True):
        figure.paste(strip, corner)
    return figure


def side_by_side(figures: Sequence[Image.Image]) -> Image.Image:
    """Several figures on one sheet that is roughly square."""
    columns = math.ceil(math.sqrt(len(figures)))
    rows = [figures[i : i + columns] for i in range(0, len(figures), columns)]
    heights = [max(figure.height for figure in row) for row in rows]
    width = max(sum(figure.width for figure in row) for row in rows)
    sheet = Image.new("RGB", (width, sum(heights)), "#eeeeee")
    for number, row in enumerate(rows):
        left = 0
        for figure in row:
            sheet.paste(figure, (left, sum(heights[:number])))
            left += figure.width
    return sheet


def save_figure(figure: Image.Image, path: Path) -> None:
    info = PngInfo()
    info.add_text("Software", SIGNATURE)
    figure.save(path, "PNG", pnginfo=info)


def _scale(page: Page) -> float:
    side = max(page.picture.size)
    scale = min(max(_SMALLEST, side), _LARGEST) / side
    heights = [digit.box[3] - digit.box[1] for line in page.digits for digit in line]
    return max(scale, min(_DIGIT / max(median(heights), 1), _CROWDED / side)) if heights else scale


def _enlarged(strip: Array, room: int) -> Image.Image:
    scale = min(_STRIP / strip.shape[1], room / len(strip))
    size = max(int(len(strip) * scale), 1), max(int(strip.shape[1] * scale), 1)
    return Image.fromarray(strip.T).resize(size, Image.Resampling.BILINEAR)


def _draw_box(draw: ImageDraw.ImageDraw, cell: Cell, box: tuple[float, ...]) -> None:
    left, top, right, bottom = box
    colour = _UNSURE if cell.is_unsure else _WORD if cell.is_word else _SURE
    draw.rectangle((left - 3, top - 3, right + 2, bottom + 2), outline=colour, width=2)
    label = "word" + str(cell) if cell.is_word else "".join(map(str, cell.symbols))
    font, corner = ImageFont.load_default(min(max((bottom - top) // 3, 14), 20)), (left, top - 4)
    edges = draw.textbbox(corner, label, font, anchor="lb")
    draw.rectangle((edges[0] - 3, edges[1] - 2, edges[2] + 2, edges[3] + 1), colour)
    draw.text(corner, label, "white", font, anchor="lb")
