"""A picture of a reading: a box around each digit, and below it what the network saw."""

import math
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from glassnet.handwriting.reader import Digit, Page

_SURE, _UNSURE = "#0b6bcb", "#c2410c"  # blue and orange, which colour-blind eyes tell apart
_SMALLEST, _LARGEST = 280, 1200  # the picture's longer side, as drawn
_DIGIT, _CROWDED = 48, 2400  # small writing is enlarged to this height, or up to this side
_TILE, _GAP, _CAPTION = 56, 10, 18
SIGNATURE = "Drawn by glassnet read"  # near the start of the file, to know it again


def draw_reading(page: Page, title: str) -> Image.Image:
    scale = _scale(page)
    width, height = (max(1, round(side * scale)) for side in page.picture.size)
    columns = max(width, _SMALLEST) // (_TILE + _GAP)
    rows = [line[i : i + columns] for line in page.digits for i in range(0, len(line), columns)]
    top, pitch = 2 * _CAPTION + _GAP, _TILE + _CAPTION + _GAP
    size = max(width, _SMALLEST) + 2 * _GAP, top + height + _GAP + len(rows) * pitch

    figure = Image.new("RGB", size, "#eeeeee")
    draw, font = ImageDraw.Draw(figure), ImageFont.load_default(14)
    draw.text((_GAP, _GAP // 2), title if rows else f"{title}: no digit was found", "black", font)
    method = Image.Resampling.NEAREST if scale > 4 else Image.Resampling.BICUBIC
    figure.paste(page.picture.resize((width, height), method, reducing_gap=2), (_GAP, top))
    for row, digits in enumerate(rows):
        for column, digit in enumerate(digits):
            left, upper, right, lower = (edge * scale for edge in digit.box)
            _draw_box(draw, digit, (left + _GAP, upper + top, right + _GAP, lower + top))
            x, y = _GAP + column * (_TILE + _GAP), top + height + _GAP + row * pitch
            seen = Image.fromarray(digit.pixels).resize((_TILE, _TILE), Image.Resampling.NEAREST)
            figure.paste(seen, (x, y))
            caption = f"{digit}  {math.floor(100 * digit.confidence)}%"
            draw.text((x, y + _TILE + 1), caption, _colour(digit), font)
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
    return max(scale, min(_DIGIT / median(heights), _CROWDED / side)) if heights else scale


def _draw_box(draw: ImageDraw.ImageDraw, digit: Digit, box: tuple[float, ...]) -> None:
    left, top, right, bottom = box
    draw.rectangle((left - 3, top - 3, right + 2, bottom + 2), outline=_colour(digit), width=2)
    font, corner = ImageFont.load_default(min(max((bottom - top) // 3, 12), 20)), (left, top - 4)
    edges = draw.textbbox(corner, str(digit), font, anchor="lb")
    draw.rectangle((edges[0] - 3, edges[1] - 2, edges[2] + 2, edges[3] + 1), _colour(digit))
    draw.text(corner, str(digit), "white", font, anchor="lb")


def _colour(digit: Digit) -> str:
    return _UNSURE if digit.is_unsure else _SURE
