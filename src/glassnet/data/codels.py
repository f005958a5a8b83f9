"""Piet pictures as grids of codels, the squares of one colour that a program is made of.

A grid is an array of colour numbers: 3 * hue + lightness for the 18 colours, then white and black.
"""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from glassnet.data.codel_grid import codel_centres, leftover_stretch
from glassnet.errors import GlassnetError
from glassnet.files import File, replacing
from glassnet.imaging import png
from glassnet.imaging.colours import coloured, plain, without_alpha
from glassnet.imaging.decoding import decode
from glassnet.imaging.decoding.terms import Wanted
from glassnet.notes import Option, warn

if TYPE_CHECKING:  # Pillow is imported on use, since a browser has none
    from PIL import Image

Codels: TypeAlias = NDArray[np.uint8]  # (rows, columns)

HUES, LIGHTNESSES = 6, 3
COLOURS = HUES * LIGHTNESSES
WHITE, BLACK, _UNKNOWN = COLOURS, COLOURS + 1, COLOURS + 2
MAX_PIXELS = 64_000_000
PICTURE_SUFFIXES = (".png", ".gif", ".ppm", ".bmp")

_HUE_CHANNELS = [(1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1), (1, 0, 1)]
_OFF_AND_ON = [(0xC0, 0xFF), (0x00, 0xFF), (0x00, 0xC0)]  # light, normal, dark
PALETTE = np.array(
    [[levels[on] for on in hue] for hue in _HUE_CHANNELS for levels in _OFF_AND_ON]
    + [[0xFF] * 3, [0x00] * 3],
    dtype=np.uint8,
)

_FORMATS = ("PNG", "GIF", "PPM", "BMP", "TIFF", "WEBP", "JPEG")
_LONGEST_GIF_SIDE = 65_535
_LEAST_SHARP_SHARE = 0.2  # of the edges of colour blocks; see _is_blurred
_LEAST_SEAMS, _LEAST_SEAM_SHARE = 20, 0.1  # of the borders between colours; see _has_seams
_MIDDLE, _NEAR = 0xC0, 16  # the level that palettes lack, and how far they move it


def read_codels(path: File, codel_size: int | None = None) -> Codels:
    """The codels of a picture file. Without `codel_size`, the coarsest grid that fits is taken."""
    codels, notes = load_codels(path, codel_size)
    warn(notes)
    return codels


def load_codels(file: File, codel_size: int | None = None) -> tuple[Codels, tuple[str, ...]]:
    """The same, with its notes."""
    name, (pixels, file_format) = str(file), _decode(file)
    if codel_size is not None:
        pixels = _sample(pixels, codel_size, name)
    colours = _colour_numbers(pixels)
    unknown = colours == _UNKNOWN
    notes: tuple[str, ...] = ()
    if unknown.any():
        _check_colours(pixels, colours, file_format, name)
        notes = (f"{name} has colours that are not among Piet's twenty. They count as white.",)
        colours[unknown] = WHITE
    if codel_size:
        return colours, notes
    rows, columns = codel_centres(colours, without_padding(colours).shape)
    codels = colours.take(rows, axis=0).take(columns, axis=1)
    if stretch := leftover_stretch(codels):
        raise GlassnetError(
            f"The {stretch[1]} of {name} look stretched {stretch[0]:.3g} times, which would make it"
            " another program. Use the original picture, or rescale by one whole number both ways."
            " If it was painted like this, give ",
            Option("codel_size", round(len(colours) / len(codels))),
            ".",
        )
    return codels, notes


def without_padding(codels: Codels) -> Codels:
    """Drop black rows from the bottom and black columns from the right. They change nothing."""
    painted = codels != BLACK
    last_row = np.flatnonzero(painted.any(axis=1)).max(initial=0)
    last_column = np.flatnonzero(painted.any(axis=0)).max(initial=0)
    return codels[: last_row + 1, : last_column + 1]


def to_picture(codels: Codels, codel_size: int = 1) -> "Image.Image":
    """Paint a grid, with `codel_size` pixels to the side of each codel."""
    from PIL import Image

    return Image.fromarray(_painted(codels, codel_size))


def to_png(codels: Codels, codel_size: int = 1) -> bytes:
    return png.encode(_painted(codels, codel_size))


def save_picture(picture: "Image.Image", path: Path) -> None:
    """In the format that the name's suffix says, which is one of PICTURE_SUFFIXES."""
    if path.suffix.lower() == ".gif" and max(picture.size) > _LONGEST_GIF_SIDE:
        raise GlassnetError(f"A GIF ends at {_LONGEST_GIF_SIDE:,} pixels a side. Save a PNG.")
    with replacing(path) as scratch:
        picture.save(scratch)


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise GlassnetError(
            f"{name} is too large: {width:,} by {height:,} pixels, "
            f"and the limit is {MAX_PIXELS:,} pixels in all."
        )


def _painted(codels: Codels, codel_size: int) -> NDArray[np.uint8]:
    height, width = (side * codel_size for side in codels.shape)
    check_size(width, height, "The picture")
    return PALETTE.take(codels.repeat(codel_size, axis=1), axis=0).repeat(codel_size, axis=0)


def _decode(file: File) -> tuple[NDArray[np.uint8], str]:
    """Red, green and blue of each pixel. Transparency is dropped, as npiet drops it."""
    otherwise = "is not a PNG, GIF, PPM or BMP picture."
    wanted = Wanted(str(file), _FORMATS, otherwise, MAX_PIXELS, upright=False)
    pixels, file_format, _ = decode(file, wanted)
    return coloured(plain(without_alpha(pixels))), file_format


def _sample(pixels: NDArray[np.uint8], codel_size: int, name: str) -> NDArray[np.uint8]:
    """The top left pixel of each whole codel."""
    height, width = pixels.shape[:2]
    if not 1 <= codel_size <= min(height, width):
        raise GlassnetError(
            f"{name} is {width} by {height} pixels, so its codel size cannot be {codel_size}."
        )
    return pixels[: height - codel_size + 1 : codel_size, : width - codel_size + 1 : codel_size]


def _colour_numbers(pixels: NDArray[np.uint8]) -> Codels:
    numbers = np.full(4**3, _UNKNOWN, dtype=np.uint8)
    numbers[_pack(PALETTE)] = np.arange(len(PALETTE))
    return numbers[_pack(pixels)]


def _pack(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Two bits for each channel: one of Piet's three levels, or any other."""
    level = np.full(256, 3, dtype=np.uint8)
    level[[0x00, 0xC0, 0xFF]] = 0, 1, 2
    red, green, blue = (level[pixels[..., channel]] for channel in range(3))
    return np.asarray(red << 4 | green << 2 | blue, dtype=np.uint8)


def _check_colours(pixels: NDArray[np.uint8], colours: Codels, file_format: str, name: str) -> None:
    """Unknown colours may be a painter's decoration, but not damage to the program itself."""
    if file_format == "JPEG":
        raise GlassnetError(
            f"{name} is a JPEG. Its compression shifts colours, and Piet needs them exact. "
            "Use the original PNG or GIF: converting this file will not bring them back."
        )
    if _is_blurred(pixels, colours) or _has_seams(pixels, colours):
        raise GlassnetError(
            f"The colours of {name} are not Piet's twenty. Smooth rescaling, JPEG compression "
            "and colour profiles all blend or shift them. Use the original picture, and "
            "rescale only with nearest neighbour."
        )
    if level := _shifted_level(pixels, colours):
        raise GlassnetError(
            f"The light and dark colours of {name} have {level} where Piet's have {_MIDDLE}, as "
            f"after saving with a fixed palette. Use the original picture, or repaint them."
        )


def _is_blurred(pixels: NDArray[np.uint8], colours: Codels) -> bool:
    """In a program, blocks border on Piet's colours. Blurring puts many shades in between."""
    sharp, shades = 0, []
    for turns in range(4):
        grid = np.rot90(colours, turns)
        edge = (grid[:-1] < COLOURS) & (grid[:-1] != grid[1:])
        soft = edge & (grid[1:] == _UNKNOWN)
        sharp += int(np.count_nonzero(edge & ~soft))
        shades.append(np.rot90(pixels, turns)[1:][soft] @ np.array([1 << 16, 1 << 8, 1]))
    beside = np.concatenate(shades)
    one_background = len(np.unique(beside)) == 1
    return not one_background and bool(sharp <= _LEAST_SHARP_SHARE * (sharp + len(beside)))


def _has_seams(pixels: NDArray[np.uint8], colours: Codels) -> bool:
    """Mild smoothing leaves some borders sharp, and blends the others in a line one pixel thick."""
    sharp = seams = 0
    for shades, grid in ((pixels, colours), (pixels.swapaxes(0, 1), colours.T)):
        is_colour = grid < COLOURS
        sharp += int(np.count_nonzero(is_colour[:-1] & is_colour[1:] & (grid[:-1] != grid[1:])))
        thin = is_colour[:-2] & (grid[1:-1] == _UNKNOWN) & is_colour[2:]
        before, line, after = shades[:-2][thin], shades[1:-1][thin], shades[2:][thin]
        is_blend = (np.minimum(before, after) <= line) & (line <= np.maximum(before, after))
        seams += int(np.count_nonzero(is_blend.all(axis=1)))
    return seams >= max(_LEAST_SEAMS, _LEAST_SEAM_SHARE * (sharp + seams))


def _shifted_level(pixels: NDArray[np.uint8], colours: Codels) -> int | None:
    """The level that stands in for the middle one, in several colours, if no colour has that."""
    if ((colours < COLOURS) & (colours % LIGHTNESSES != 1)).any():
        return None
    strange = pixels[colours == _UNKNOWN]
    is_near = (strange >= _MIDDLE - _NEAR) & (strange <= _MIDDLE + _NEAR)
    meant = _colour_numbers(np.where(is_near, _MIDDLE, strange))
    is_mended = meant != _UNKNOWN
    if is_mended.mean() < 0.5 or len(np.unique(meant[is_mended])) < 2:
        return None
    return int(np.bincount(strange[is_mended][is_near[is_mended]]).argmax())
