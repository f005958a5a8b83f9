"""What all figures share. Positive is blue and negative is red, so nothing else is either."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PatchCollection
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import Rectangle
from PIL import Image

from glassnet.explain.figures.pictures import Pictures
from glassnet.nn import Array

BLUE, RED = "#2468c8", "#d63a3a"
INK, MUTED, FAINT = "#1d2433", "#667085", "#dfe3ea"
TEAL, AMBER, VIOLET = "#0f8b7d", "#d98a0b", "#7552c4"

SIGNED = LinearSegmentedColormap.from_list(
    "signed", ["#8f1420", RED, "#f3a99c", "white", "#9cc3f0", BLUE, "#123a80"], N=255
)
GLOW = LinearSegmentedColormap.from_list("glow", ["#10141f", "#15756f", "#e9c46a", "#fffbea"])
GREY = LinearSegmentedColormap.from_list("grey", ["#10141f", "white"])

UNUSED = 0.1  # weights under this share of the strongest stay pale, not blown up into noise
WIDTH = 10.0  # inches
DPI = 150
_MARGIN, _HEADING = 0.35, 0.33
_LONGEST_NAME = 32
_LETTERS_PER_LINE = 128
# For the scripts that Matplotlib's own font lacks, on Linux, Windows and macOS.
_MORE_FONTS = (
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Arial Unicode MS",
)


class Figure(matplotlib.figure.Figure):
    """It keeps its style whenever it is drawn, and a notebook shows it without pyplot."""

    def draw(self, renderer: Any) -> None:
        with drawing():
            super().draw(renderer)

    def picture(self) -> Image.Image:
        """Drawn once, where `savefig` would draw it twice."""
        self.set_dpi(DPI)
        pixels, size = FigureCanvasAgg(self).print_to_buffer()  # type: ignore[no-untyped-call]
        return Image.frombuffer("RGBA", size, pixels)

    def _repr_png_(self) -> bytes:
        self.savefig(content := io.BytesIO(), format="png", dpi=100)
        return content.getvalue()


class Page(NamedTuple):
    name: str  # of its file
    title: str
    caption: str
    figure: Figure


@contextmanager
def drawing() -> Iterator[None]:
    installed = font_manager.get_font_names()
    settings = {
        "text.parse_math": False,  # or "$5 to $10" would be set as mathematics
        "font.family": ["DejaVu Sans", *(font for font in _MORE_FONTS if font in installed)],
        "font.size": 9.5,
        "text.color": INK,
        "text.hinting": "no_hinting",  # which is slow, and does little for letters this large
        "axes.edgecolor": FAINT,
        "axes.labelcolor": MUTED,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10.5,
        "axes.titley": 1.0,  # or Matplotlib measures every tick, to see if one is in the way
        "axes.axisbelow": True,
        "grid.color": "#eef0f4",
        "xtick.color": FAINT,
        "ytick.color": FAINT,
        "xtick.labelcolor": MUTED,
        "ytick.labelcolor": MUTED,
        "legend.frameon": False,
        "image.interpolation": "nearest",
        "savefig.dpi": DPI,
    }
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def new_page(name: str, title: str, caption: str, height: float) -> Page:
    """An empty figure under its heading, with `height` inches to draw in."""
    lines = textwrap.wrap(caption, _LETTERS_PER_LINE)
    total = height + 0.8 + 0.2 * len(lines) + _MARGIN / 2
    left = _MARGIN / WIDTH
    area = (left, _MARGIN / 2 / total, 1 - 2 * left, height / total)
    figure = Figure((WIDTH, total), layout=ConstrainedLayoutEngine(rect=area))
    figure.text(left, 1 - 0.45 / total, title, size=15, weight="bold")
    figure.text(left, 1 - 0.6 / total, "\n".join(lines), va="top", color=MUTED, linespacing=1.45)
    return Page(name, title, caption, figure)


def label(name: str, longest: int = _LONGEST_NAME) -> str:
    """A user's name on one short line. Its two ends are what tell it from its neighbours."""
    line = "".join(c if c.isprintable() else " " for c in name)
    return line if len(line) <= longest else f"{line[: longest // 2]}…{line[1 - longest // 2 :]}"


def write_in_cell(axes: Axes, x: float, y: float, text: str, size: float, is_dark: bool) -> None:
    colour = "white" if is_dark else INK
    axes.text(x, y, text, ha="center", va="center", size=size, color=colour, in_layout=False)


def unit_scaled(pictures: Array, least: float = 0.0) -> Array:
    """Each picture over its own largest magnitude, or over `least` of the largest of all."""
    largest = np.abs(pictures).max(axis=tuple(range(1, pictures.ndim)), keepdims=True)
    scaled: Array = pictures / np.maximum(largest, max(least * largest.max(), 1e-30))
    return scaled


class Tiles(NamedTuple):
    """Pictures in rows. Signed ones run from -1 to 1, and the others from 0 to 1."""

    pictures: Array  # (n, height, width), with or without a last axis of 1 or 3 channels
    columns: int
    colours: Colormap = SIGNED
    labels: Sequence[str] = ()

    @property
    def aspect(self) -> float:
        """A tile's height over its width. Very long pictures are squeezed."""
        return min(max(float(self.pictures.shape[1] / self.pictures.shape[2]), 0.2), 2)

    @property
    def height(self) -> float:
        """In inches, when the rows fill the page's width."""
        return math.ceil(len(self.pictures) / self.columns) * self._row_inches

    @property
    def _column_inches(self) -> float:
        return (WIDTH - 2 * _MARGIN) / self.columns

    @property
    def _row_inches(self) -> float:
        lines = max((text.count("\n") + 1 for text in self.labels), default=0)
        return self._column_inches * (0.92 * self.aspect + 0.08) + 0.17 * lines

    def draw(self, axes: Axes) -> None:
        width = 0.92 * self._column_inches
        height, is_signed = width * self.aspect, self.colours is SIGNED
        places = (divmod(i, self.columns) for i in range(len(self.pictures)))
        corners = [(column * self._column_inches, row * self._row_inches) for row, column in places]
        boxes = [(*corner, width, height) for corner in corners]
        pictures = self.pictures[..., 0] if self.pictures.shape[3:] == (1,) else self.pictures
        axes.add_artist(Pictures(pictures, boxes, self.colours, -1 if is_signed else 0))
        if is_signed:
            frames = [Rectangle(corner, width, height) for corner in corners]
            outlines = PatchCollection(frames, facecolors="none", edgecolors=FAINT, clip_on=False)
            axes.add_collection(outlines, autolim=False)
        for (left, top), text in zip(corners, self.labels, strict=False):
            place = (left + width / 2, top + height + 0.05)
            axes.text(*place, text, ha="center", va="top", size=8, color=MUTED)
        axes.set(xlim=(0, self.columns * self._column_inches), ylim=(self.height, 0))
        axes.set_axis_off()


def tiles_page(name: str, title: str, caption: str, sections: dict[str, Tiles]) -> Page:
    """Groups of tiles, one under another, each under its heading unless that is empty."""
    height = sum(tiles.height + _HEADING * bool(text) for text, tiles in sections.items()) + 0.1
    page = new_page(name, title, caption, height)
    figure, top = page.figure, _MARGIN / 2 + height - 0.05
    figure.set_layout_engine("none")  # every size is known
    inches = np.tile(figure.get_size_inches(), 2)
    for heading, tiles in sections.items():
        top -= tiles.height + _HEADING * bool(heading)
        place = np.divide((_MARGIN, top, WIDTH - 2 * _MARGIN, tiles.height), inches)
        axes = figure.add_axes(tuple(place))
        axes.set_title(heading)
        tiles.draw(axes)
    return page


def shown_of(shown: int, count: int, things: str, which: str = "first") -> str:
    """For the end of a caption, if some are left out."""
    return f" These are the {which} {shown:,} of {count:,} {things}." if shown < count else ""
