"""What both decoders take, give and raise."""

from typing import NamedTuple

from glassnet.nn import Array


class Wanted(NamedTuple):
    formats: tuple[str, ...]  # by Pillow's names
    max_pixels: int
    upright: bool = True  # turned as the camera was held
    enough: int | None = None  # a JPEG may be halved while its sides stay at least this long
    page: int = 0  # of a TIFF


class Decoded(NamedTuple):
    pixels: Array  # (height, width), or with 2 to 4 channels. Only grey may be deeper than bytes
    format: str
    pages: int = 1


class UnknownFormatError(Exception):
    pass


class NoDecoderError(Exception):
    pass


class DamagedError(Exception):
    pass


class TooLargeError(Exception):
    def __init__(self, max_pixels: int) -> None:
        self.max_pixels = max_pixels
