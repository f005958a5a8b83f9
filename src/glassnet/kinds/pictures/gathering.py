"""Pictures in classes, from a folder, a zip or a drawing pad, as pixels of one size."""

import statistics
from dataclasses import dataclass

import numpy as np

from glassnet.data.pictures.folders import Entry, PictureFolder
from glassnet.data.tables.cells import spelling
from glassnet.errors import GlassnetError
from glassnet.imaging.resizing import resize_quickly
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.nn import Array
from glassnet.wording import listed

USUAL_SIZE = 32
SIZES = range(8, 257)
MAX_PIXEL_BYTES = 2_000_000_000
_TINT = 12  # grey pictures saved in colour have channels that differ by less than this


@dataclass(frozen=True, eq=False)
class Pictures:
    name: str
    pixels: Array  # uint8, (n, size, size, channels)
    labels: Array  # positions in `classes`
    classes: tuple[str, ...]
    is_test: Array
    notes: list[str]


def gather(found: PictureFolder, size: int | None, colour: bool | None) -> Pictures:
    """Open every picture, and bring them all to one size."""
    if size is not None and size not in SIZES:
        raise GlassnetError(f"The size runs from {SIZES[0]} to {SIZES[-1]} pixels, not {size}.")
    largest = size or USUAL_SIZE
    if len(found.entries) * largest**2 * 3 > MAX_PIXEL_BYTES:
        raise GlassnetError(
            f"{len(found.entries):,} pictures of {largest} by {largest} are past the limit of"
            f" {MAX_PIXEL_BYTES:,} bytes. Use a smaller size."
        )
    notes, entries, small = list(found.notes), [], []
    for entry, picture in found.opened(notes):
        entries.append(entry)
        is_large = max(picture.shape[:2]) > largest
        small.append(resize_quickly(picture, (largest, largest)) if is_large else picture)

    labels, classes = classes_of(entries, found.name, notes)
    size = size or max(SIZES[0], statistics.median_high(max(p.shape[:2]) for p in small))
    colour = any(map(_has_colour, small)) if colour is None else colour
    encoder = PixelsEncoder(height=size, width=size, channels=3 if colour else 1)
    return Pictures(
        found.name,
        np.stack([encoder.from_picture(picture) for picture in small]),
        labels,
        classes,
        np.array([entry.is_test for entry in entries]),
        notes,
    )


def classes_of(entries: list[Entry], name: str, notes: list[str]) -> tuple[Array, tuple[str, ...]]:
    """Each picture's position among the classes, and their names."""
    # test/Cat is train/cat, but folders such as a and A, side by side, are two classes.
    key = spelling.key_among({entry.label for entry in entries if not entry.is_test})
    names = {key(entry.label): entry.label for entry in reversed(entries)}
    if len(names) < 2:
        has = f"only one class, {listed(list(names.values()))}" if names else "no pictures"
        problem = f"{name} has {has}. Learning needs pictures of at least two classes."
        raise GlassnetError(" ".join([problem, *notes]))
    codes = {label: code for code, label in enumerate(sorted(names, key=spelling.natural_order))}
    return np.array([codes[key(e.label)] for e in entries]), tuple(names[label] for label in codes)


def _has_colour(picture: Array) -> bool:
    return picture.ndim == 3 and bool(np.ptp(picture, axis=2).max() > _TINT)
