"""The one way to open a user's picture: upright, opaque, and 8-bit grey or RGB."""

import io
import warnings
from os import PathLike
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from glassnet.errors import GlassnetError

MAX_PIXELS = 150_000_000  # above a 108-megapixel phone, and A4 scanned at 1200 dpi

# Pillow's name for each format that is read. Others, such as EPS, would run outside programs.
_FORMATS = {
    "PNG": (".png",),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "GIF": (".gif",),
    "BMP": (".bmp",),
    "TIFF": (".tif", ".tiff"),
    "WEBP": (".webp",),
    "PPM": (".pbm", ".pgm", ".ppm", ".pnm"),
    "AVIF": (".avif",),
    "HEIF": (".heic", ".heif"),
}
PICTURE_SUFFIXES = frozenset(suffix for suffixes in _FORMATS.values() for suffix in suffixes)

_DEEP_WHITES = (1, 255, 4095, 65535)  # what white may be in a file of more than 8 bits
_PALE = 160  # a drawing with nothing darker than this would be lost on white


def open_picture(
    source: str | PathLike[str] | bytes, name: str | None = None, *, enough: int | None = None
) -> Image.Image:
    """Decode a file, or its bytes, into mode "L" or "RGB". Errors call it `name`.

    A caller that will shrink it anyway says how many pixels a side are `enough`. A JPEG then
    comes back several times sooner, and smaller, though not below that.
    """
    file = io.BytesIO(source) if isinstance(source, bytes) else Path(source)
    name = name or (str(file) if isinstance(file, Path) else "The picture")
    if isinstance(file, Path) and (file.is_dir() or not file.exists()):
        problem = "is a folder, not a picture" if file.is_dir() else "does not exist"
        raise GlassnetError(f"{name} {problem}.")
    try:
        return plain_picture(_decode(file, enough))
    except Image.DecompressionBombError as error:
        raise GlassnetError(
            f"{name} is past the limit of {MAX_PIXELS:,} pixels. Save a smaller copy."
        ) from error
    except UnidentifiedImageError as error:
        raise GlassnetError(
            f"{name} is not a picture, or its start is damaged."
            " Use PNG, JPEG, HEIC, WebP, AVIF, GIF, BMP, TIFF or PNM."
        ) from error
    except PermissionError as error:
        raise GlassnetError(f"{name} cannot be read: {error.strerror}.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError) as error:
        reason = " ".join(str(error).split())
        raise GlassnetError(f"{name} is damaged or cut short ({reason}). Copy it again.") from error


def plain_picture(picture: Image.Image) -> Image.Image:
    """Any Pillow image as a viewer shows it, in mode "L" or "RGB"."""
    if picture.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):
        return _to_eight_bits(picture)
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    if picture.has_transparency_data:
        return _on_backdrop(picture.convert("RGBA"), mode)
    return picture if picture.mode == mode else picture.convert(mode)


def _decode(file: Path | io.BytesIO, enough: int | None) -> Image.Image:
    from pillow_heif import register_heif_opener

    register_heif_opener()
    # Pillow warns of sizes within our limit, and of odd metadata that does not harm the pixels.
    with warnings.catch_warnings(action="ignore"), Image.open(file, formats=[*_FORMATS]) as picture:
        if picture.width * picture.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if enough is not None:
            picture.draft(None, (enough, enough))
        picture.load()
        ImageOps.exif_transpose(picture, in_place=True)
        return picture


def _to_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow's own conversion cuts off at 255, which turns a 16-bit scan all white."""
    values = np.nan_to_num(np.array(picture, np.float32), copy=False, posinf=0, neginf=0)
    highest = float(values.max())
    values *= 255 / next((white for white in _DEEP_WHITES if highest <= white), highest)
    return Image.fromarray(values.round(out=values).clip(0, 255, out=values).astype(np.uint8))


def _on_backdrop(picture: Image.Image, mode: str) -> Image.Image:
    """White goes behind a transparent picture, or black if it is drawn in white or near it."""

    def over(colour: str) -> Image.Image:
        backdrop = Image.new(mode, picture.size, colour)
        backdrop.paste(picture, mask=picture)
        return backdrop

    on_white = over("white")
    darkest = np.asarray(on_white.convert("L")).min()
    if darkest < _PALE:
        return on_white
    on_black = over("black")
    return on_black if np.asarray(on_black.convert("L")).max() > 255 - darkest else on_white


def resized(picture: Image.Image, width: int, height: int) -> Image.Image:
    return picture.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3)
