"""From a picture file to its pixels: with Pillow, or in a browser with ImageMagick."""

import sys
from typing import BinaryIO

from glassnet.imaging.decoding.terms import Decoded, Wanted


def decode(file: BinaryIO, wanted: Wanted) -> Decoded:
    """One frame, with no colour profile applied. It raises the errors of `terms`."""
    if sys.platform == "emscripten":
        from glassnet.imaging.decoding import magick as decoder
    else:
        from glassnet.imaging.decoding import pillow as decoder
    return decoder.decode(file, wanted)
