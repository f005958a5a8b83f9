"""Decoding in the static site, whose worker offers ImageMagick as the module `picture_decoder`."""

from importlib import import_module
from typing import BinaryIO

import numpy as np

from glassnet.imaging.decoding.terms import Decoded, Wanted

_TAB_PIXELS = 50_000_000  # a 48-megapixel photo takes half a gigabyte to decode


class DecoderNeeded(BaseException):
    """Python cannot wait for it to load. This passes every handler on its way to the worker."""


def decode(file: BinaryIO, wanted: Wanted) -> Decoded:
    decoder = import_module("picture_decoder")
    if not decoder.isLoaded():
        raise DecoderNeeded
    wanted = wanted._replace(max_pixels=min(wanted.max_pixels, _TAB_PIXELS))
    found = decoder.decode(
        file.read(),
        " ".join(wanted.formats),
        wanted.max_pixels,
        wanted.upright,
        wanted.enough or 0,
        wanted.page,
    )
    match found.problem:
        case "":
            pixels = np.frombuffer(found.pixels.to_memoryview(), np.uint8)
            pixels = pixels.reshape(found.height, found.width, -1)
            if pixels.shape[2] == 1:  # A deep scan may use few of its bits, and be stretched later.
                pixels = pixels[..., 0] * np.uint16(255) if found.isDeep else pixels[..., 0]
            return Decoded(pixels, found.format, found.pages)
        case "format":
            raise wanted.unknown()
        case "size":
            raise wanted.too_large()
    raise wanted.damaged(found.problem)
