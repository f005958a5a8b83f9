"""The glyphs that lines are made of, each as points along the middle of its strokes.

Any pen can then write any of them. A point is a complex number, across + down * 1j, and a digit
reaches from 0j at its top left to 1j at its foot.
"""

import string
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.errors import GlassnetError
from glassnet.handwriting.reading.alphabet import DIGITS
from glassnet.handwriting.training import shapes
from glassnet.ink import penmanship
from glassnet.nn import Array

HANDWRITING_FONTS = """
    AoyagiKouzanT.ttf BecauseWeBuild-Regular.otf BecauseWeConnect-Regular.otf
    BecauseWeCreate-Regular.otf BecauseWeLearn-Regular.otf BecauseWeMentor-Regular.otf
    BecauseWeOrganize-Regular.otf Breip.ttf Chilanka-Regular.otf ComicNeue-Regular.otf
    DancingScript-Regular.otf Delphine.ttf dkg.ttf Domestic_Manners.ttf Ecolier-court.ttf
    El_Abogado_Loco.ttf Havana-Regular.otf Humor-Sans.ttf Junkyard.ttf KaushanScript-Regular.otf
    kiloji.ttf KleeOne-Regular.ttf Kristi.ttf LeckerliOne-Regular.ttf lobster.otf Purisa.ttf
    Rufscript010.ttf setofont.ttf SteveHand.ttf YOzRSP.ttf YuseiMagic-Regular.ttf
    Z003-MediumItalic.otf
""".split()  # noqa: SIM905
PRINT_FONTS = """
    C059-Roman.otf DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSansMono.ttf DejaVuSerif.ttf
    LiberationSans-Regular.ttf LiberationSans-Bold.ttf LiberationSerif-Regular.ttf
    LiberationSerif-Bold.ttf LiberationSerif-Italic.ttf NimbusMonoPS-Regular.otf
    NimbusSansNarrow-Regular.otf OpenSans-Regular.ttf OpenSans-Semibold.ttf URWGothic-Book.otf
""".split()  # noqa: SIM905

_ATTEMPTS = 150  # at each pen shape
_STEP = 1 / 50  # between a pen shape's points
_FONT_HEIGHT = 56  # of a capital, in pixels


class Glyph(NamedTuple):
    points: Array
    width: float
    ink: float  # for each point: the length of stroke that it stands for


Drawer = dict[str, list[Glyph]]  # the glyphs of each symbol
Font = dict[str, Glyph]


class Glyphs(NamedTuple):
    penned: dict[str, list[list[Glyph]]]  # for each digit and sign, the attempts at each shape
    mnist: Drawer
    collected: Drawer  # digits, signs and letters from the other public sets
    cursive: Drawer
    handwriting_fonts: list[Font]
    print_fonts: list[Font]  # these have all of their ink, not only its middle


def load_glyphs(collections: Path, fonts: Path, rng: np.random.Generator) -> Glyphs:
    """From a folder of .npz files with `images` and `labels`, and one that holds the fonts."""
    files = {file.name: file for file in sorted(fonts.rglob("*.[ot]tf"))}
    if missing := [name for name in HANDWRITING_FONTS + PRINT_FONTS if name not in files]:
        raise GlassnetError(f"{fonts} lacks the fonts {', '.join(missing)}. Install them.")
    mnist = read_split(MNIST_FOLDER, "train")
    assert mnist is not None
    return Glyphs(
        pen_glyphs(rng),
        traced(mnist.images, mnist.labels.astype(str)),
        _collected(collections),
        cursive_glyphs(rng),
        [font_glyphs(ImageFont.truetype(files[name]), False) for name in HANDWRITING_FONTS],
        [font_glyphs(ImageFont.truetype(files[name]), True) for name in PRINT_FONTS],
    )


def pen_glyphs(rng: np.random.Generator, attempts: int = _ATTEMPTS) -> dict[str, list[list[Glyph]]]:
    forms = {sign: form[0] for sign, form in shapes.SIGNS.items()}
    for digit, usual, more in zip(DIGITS, penmanship.SHAPES, shapes.MORE_DIGITS, strict=True):
        forms[digit] = usual + more
    return {
        symbol: [
            [_fitted(points, _STEP) for points in _attempts(shape, attempts, rng)] for shape in form
        ]
        for symbol, form in forms.items()
    }


def cursive_glyphs(rng: np.random.Generator, attempts: int = _ATTEMPTS) -> Drawer:
    drawer: Drawer = defaultdict(list)
    for letter, shape in shapes.CURSIVE.items():
        for points in _attempts(shape, attempts, rng):
            points = 1.5 * (points - points.real.min())
            drawer[letter].append(Glyph(points, 0.9 * float(points.real.max()), 1.5 * _STEP))
    return drawer


def traced(images: Array, labels: Array) -> Drawer:
    """Glyphs from pictures with light ink. Blotted ones have lost their loops, and are left out."""
    drawer: Drawer = defaultdict(list)
    side = 2 * images.shape[1]
    for start in range(0, len(images), 100):
        batch = images[start : start + 100]
        enlarged = [
            Image.fromarray(image).resize((side, side), Image.Resampling.BICUBIC) for image in batch
        ]
        is_inked = np.array(enlarged) > 0.55 * batch.max(axis=(1, 2), keepdims=True)
        for ink, middle, label in zip(is_inked, thinned(is_inked), labels[start:], strict=False):
            points = _points(middle)
            size = max(np.ptp(points.real), np.ptp(points.imag)) if len(points) > 9 else 0
            if ink.sum() < 0.2 * size * len(points):
                drawer[str(label)].append(
                    _fitted(_upright(points, label == "1") / size, 1.1 / size)
                )
    return drawer


def font_glyphs(font: ImageFont.FreeTypeFont, is_solid: bool) -> Font:
    """Each glyph stays where the font puts it, so that joined letters still meet."""
    _, top, _, bottom = font.font_variant(size=200).getbbox("HE2")
    font = font.font_variant(size=200 * _FONT_HEIGHT / (bottom - top))
    symbols = string.ascii_letters + DIGITS + (".,-+×*/÷:=()%·#&" if is_solid else "")
    pictures = [Image.new("L", (3 * _FONT_HEIGHT, 3 * _FONT_HEIGHT)) for _ in symbols]
    for picture, symbol in zip(pictures, symbols, strict=True):
        ImageDraw.Draw(picture).text((_FONT_HEIGHT / 2, 2 * _FONT_HEIGHT), symbol, 255, font, "ls")
    is_inked = np.array(pictures) > 100
    glyphs = {}
    for symbol, ink in zip(symbols, is_inked if is_solid else thinned(is_inked), strict=True):
        points = _points(ink) / _FONT_HEIGHT - (0.5 + 1j)
        glyph = Glyph(points, font.getlength(symbol) / _FONT_HEIGHT, 1.1 / _FONT_HEIGHT)
        is_figure = symbol in DIGITS and not is_solid
        glyphs[symbol] = _fitted(points, glyph.ink) if is_figure else glyph
    return glyphs


def thinned(is_inked: Array) -> Array:
    """Peel (n, height, width) shapes down to lines one pixel wide, by Guo and Hall's rule."""
    framed = np.pad(is_inked, [(0, 0), (1, 1), (1, 1)])
    middle, (height, width) = framed[:, 1:-1, 1:-1], is_inked.shape[1:]
    clockwise = [(0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0)]
    ring = [framed[:, row : row + height, column : column + width] for row, column in clockwise]
    count = None
    while count != (count := np.count_nonzero(middle)):
        for p in (ring, ring[4:] + ring[:4]):
            crossings, before, after = np.zeros((3, *middle.shape), np.uint8)
            for i in range(0, 8, 2):
                crossings += ~p[i] & (p[i + 1] | p[(i + 2) % 8])
                before += p[i - 1] | p[i]
                after += p[i] | p[i + 1]
            neighbours = np.minimum(before, after)
            is_spared = (p[4] | p[5] | ~p[7]) & p[6]
            middle &= (crossings != 1) | (neighbours < 2) | (neighbours > 3) | is_spared
    return middle


def _collected(folder: Path) -> Drawer:
    drawer: Drawer = defaultdict(list)
    for file in sorted(folder.glob("*.npz")):
        with np.load(file) as arrays:
            for symbol, glyphs in traced(arrays["images"], arrays["labels"]).items():
                drawer[symbol] += glyphs
    if missing := set(DIGITS + string.ascii_lowercase) - set(drawer):
        raise GlassnetError(f"The .npz files in {folder} have no {' '.join(sorted(missing))}.")
    return drawer


def _attempts(shape: str, count: int, rng: np.random.Generator) -> Iterator[Array]:
    for strokes in zip(*penmanship.pen_paths(shape, count, rng), strict=True):
        yield np.concatenate([evenly(stroke @ [1j, 1] / 9, _STEP) for stroke in strokes])


def evenly(path: Array, step: float) -> Array:
    """Points along a path, that far apart."""
    along = np.r_[0, np.cumsum(abs(np.diff(path)))]
    points: Array = np.interp(np.arange(0, along[-1] + step / 2, step), along, path)
    return points.astype(np.complex64)


def _points(is_inked: Array) -> Array:
    rows, columns = np.nonzero(is_inked)
    points: Array = (columns + 1j * rows).astype(np.complex64)
    return points


def _upright(points: Array, is_stem: bool) -> Array:
    """With less slant, since a line has one of its own. Only a stem shows how much there is."""
    x, y = points.real - points.real.mean(), points.imag - points.imag.mean()
    slant = np.clip(x @ y / max(y @ y, 1), -0.7, 0.7)
    upright: Array = points - (0.8 if is_stem else 0.4) * slant * y
    return upright


def _fitted(points: Array, ink: float) -> Glyph:
    height = max(float(np.ptp(points.imag)), 0.01)
    points = (points - complex(points.real.min(), points.imag.min())) / height
    return Glyph(points.astype(np.complex64), float(points.real.max()), ink / height)
