"""Decoding in the installed program."""

import warnings
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from glassnet.errors import MissingExtraError
from glassnet.imaging.colours import plain
from glassnet.imaging.decoding.terms import Decoded, Wanted
from glassnet.nn import Array

_PHOTOMETRIC = ExifTags.Base.PhotometricInterpretation
_BAND = 60_000  # pixels to copy at once. Pillow would hold a whole photo twice more


def decode(file: BinaryIO, wanted: Wanted) -> Decoded:
    wanted = _with_plugin(file, wanted)
    try:
        # Pillow warns of sizes within our limit, and of odd metadata that does not harm the pixels.
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(file, formats=wanted.formats)
            pages = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
            if wanted.page:
                picture.seek(wanted.page)
            if picture.width * picture.height > wanted.max_pixels:
                raise Image.DecompressionBombError
            if wanted.enough is not None:
                picture.draft(None, (wanted.enough, wanted.enough))
            picture.load()
            kind = "JPEG" if picture.format == "MPO" else str(picture.format)
            return Decoded(pixels_of(picture, wanted.upright), kind, pages)
    except Image.DecompressionBombError as error:
        raise wanted.too_large() from error
    except UnidentifiedImageError as error:
        raise wanted.unknown() from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError) as error:
        raise wanted.damaged(" ".join(str(error).split())) from error


def _with_plugin(file: BinaryIO, wanted: Wanted) -> Wanted:
    """Pillow reads HEIC through a plugin, which is slow to load and not always installed."""
    start = file.read(32)
    file.seek(0)
    if "HEIF" not in wanted.formats or start[4:8] != b"ftyp" or b"avi" in start[8:]:
        return wanted._replace(formats=tuple(name for name in wanted.formats if name != "HEIF"))
    try:
        from pillow_heif import register_heif_opener
    except ImportError:
        raise MissingExtraError(
            f"{wanted.name} is a HEIC photo, which needs glassnet's extra heic. Add it with"
            " `pip install pillow-heif`, or save the photo as a JPEG."
        ) from None
    register_heif_opener()
    return wanted


def pixels_of(picture: Image.Image, upright: bool = True) -> Array:
    # Pillow undoes a TIFF's WhiteIsZero only up to 8 bits.
    is_inverted = picture.format == "TIFF" and picture.getexif().get(_PHOTOMETRIC) == 0
    if upright and picture.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):
        return ~plain(np.asarray(picture)) if is_inverted else np.asarray(picture)
    mode = "L" if picture.mode in ("1", "L", "LA") else "RGB"
    mode += "A" * picture.has_transparency_data
    if picture.mode != mode:
        picture = picture.convert(mode)
    width, height = picture.size
    if width * height <= _BAND:
        return np.asarray(picture)
    pixels = np.empty((height, width, len(mode))[: 2 if mode == "L" else 3], np.uint8)
    step = _BAND // width + 1
    for top in range(0, height, step):
        pixels[top : top + step] = np.asarray(
            picture.crop((0, top, width, min(top + step, height)))
        )
    return pixels
