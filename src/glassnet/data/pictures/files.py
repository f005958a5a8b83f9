"""The one way to open a user's picture: as upright, opaque bytes, in grey or in three colours."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from glassnet import notes
from glassnet.engine import map_together
from glassnet.errors import GlassnetError
from glassnet.files import File, InMemoryFile
from glassnet.imaging.colours import plain
from glassnet.imaging.decoding import decode
from glassnet.imaging.decoding.terms import Decoded, Wanted
from glassnet.nn import Array

if TYPE_CHECKING:
    from PIL import Image

MAX_PIXELS = 150_000_000  # above a 108-megapixel phone, and A4 scanned at 1200 dpi
MAX_PAGES = 200
# Pixels a side, down to which a JPEG may be reduced as it is decoded, which is much quicker.
ENOUGH_TO_READ, ENOUGH_TO_RESIZE = 1_000, 336
_AT_ONCE = 16  # pictures

T = TypeVar("T")
Source = str | PathLike[str] | bytes | InMemoryFile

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
_OTHERWISE = (
    "is not a picture, or its start is damaged."
    " Use PNG, JPEG, HEIC, WebP, AVIF, GIF, BMP, TIFF or PNM."
)
PICTURE_SUFFIXES = frozenset(suffix for suffixes in _FORMATS.values() for suffix in suffixes)


def open_picture(source: Source, name: str | None = None, *, enough: int | None = None) -> Array:
    """Decode a file, or its bytes, into grey or coloured pixels. Errors call it `name`."""
    return plain(_decoded(source, name, enough=enough).pixels)


def open_each(
    files: Sequence[Callable[[], File]], prepare: Callable[[Array], T], enough: int
) -> Iterator[tuple[str, T | GlassnetError]]:
    """Each file's name, with what `prepare` makes of it or why it could not. None is kept whole."""

    def attempt(give: Callable[[], File]) -> tuple[str, T | GlassnetError]:
        name = place = ""  # an error in opening it names it already
        try:
            name = str(file := give())
            picture, place = open_picture(file, enough=enough), f"{name}: "
            return name, prepare(picture)
        except GlassnetError as error:
            return name, type(error)(place, error.note)

    return chain.from_iterable(in_batches(attempt, files))


def in_batches(work: Callable[[Any], T], pictures: Sequence[Any] | Array) -> Iterator[list[T]]:
    """The results of work that decodes, a few at a time. Many pictures get a progress bar."""
    count = len(pictures)
    with notes.progress_bar("Reading pictures") if count > _AT_ONCE else nullcontext() as show:
        for at in range(0, count, _AT_ONCE):
            if show:
                show(at / count, f"{at:,} of {count:,}")
            with warnings.catch_warnings():  # whose filters the threads would leave muddled
                found = map_together(work, [*pictures[at : at + _AT_ONCE]])
            yield found


def open_pages(source: Source, name: str | None = None) -> Iterator[Array]:
    """Each page of a TIFF, or the one picture of any other file."""
    page, pages = 0, 1
    while page < pages:
        pixels, _, pages = _decoded(source, name, page=page)
        if pages > MAX_PAGES:
            raise GlassnetError(
                f"{name or 'The file'} has {pages:,} pages, and the limit is {MAX_PAGES}. Split it."
            )
        yield plain(pixels)
        page += 1


def _decoded(source: Source, name: str | None, **wishes: Any) -> Decoded:
    source = InMemoryFile("The picture", source) if isinstance(source, bytes) else source
    file = source if isinstance(source, InMemoryFile) else Path(source)
    if isinstance(file, Path) and (file.is_dir() or not file.exists()):
        problem = "is a folder, not a picture" if file.is_dir() else "does not exist"
        raise GlassnetError(f"{name or file} {problem}.")
    return decode(file, Wanted(name or str(file), (*_FORMATS,), _OTHERWISE, MAX_PIXELS, **wishes))


def plain_picture(picture: "Array | Image.Image") -> Array:
    """Pixels, or any Pillow image, in the form that `open_picture` gives."""
    if isinstance(picture, np.ndarray):
        return plain(picture)
    from glassnet.imaging.decoding.pillow import pixels_of

    return plain(pixels_of(picture))
