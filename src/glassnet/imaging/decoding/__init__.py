"""From a picture file to its pixels: with Pillow, or in a browser with ImageMagick."""

import sys

from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.imaging.decoding.terms import Decoded, Wanted


def decode(file: File, wanted: Wanted) -> Decoded:
    """One frame, with no colour profile applied."""
    if sys.platform == "emscripten":
        from glassnet.imaging.decoding import magick as decoder
    else:
        from glassnet.imaging.decoding import pillow as decoder
    try:
        with file.open("rb") as stream:
            return decoder.decode(stream, wanted)
    except OSError as error:
        raise GlassnetError(f"Cannot read {wanted.name}: {error.strerror or error}.") from error
