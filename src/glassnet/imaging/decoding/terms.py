"""What both decoders take, give and raise."""

from typing import NamedTuple

from glassnet.errors import GlassnetError
from glassnet.nn import Array


class Wanted(NamedTuple):
    name: str  # of the file, for errors
    formats: tuple[str, ...]  # by Pillow's names
    otherwise: str  # what to say of a file that has none of them
    max_pixels: int
    upright: bool = True  # turned as the camera was held
    enough: int | None = None  # a JPEG may be halved while its sides stay at least this long
    page: int = 0  # of a TIFF

    def unknown(self) -> GlassnetError:
        return GlassnetError(f"{self.name} {self.otherwise}")

    def damaged(self, cause: str) -> GlassnetError:
        return GlassnetError(f"{self.name} is damaged or cut short ({cause}). Copy it again.")

    def too_large(self) -> GlassnetError:
        limit = f"past the limit of {self.max_pixels:,} pixels"
        return GlassnetError(f"{self.name} is too large: {limit}. Save a smaller copy.")


class Decoded(NamedTuple):
    pixels: Array  # (height, width), or with 2 to 4 channels. Only grey may be deeper than bytes
    format: str
    pages: int = 1
