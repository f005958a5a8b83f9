"""Pictures in classes, from a folder, a zip or a drawing pad, as pixels of one size."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from glassnet.data.albums import Album, Entry, folder_album, zip_album
from glassnet.data.answers import Answers
from glassnet.data.arrays import pictures_builder
from glassnet.data.decoders import ClassDecoder
from glassnet.data.encoders import PixelsEncoder
from glassnet.data.pictures import plain_picture
from glassnet.data.study import Study, hold_out
from glassnet.data.tables import spelling
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Examples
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


def read_folder(path: Path, size: int | None = None, colour: bool | None = None) -> Pictures:
    """Where `size` or `colour` is None, it follows from the pictures."""
    return gather(folder_album(path), size, colour)


def read_zip(
    content: bytes, name: str, size: int | None = None, colour: bool | None = None
) -> Pictures:
    return gather(zip_album(content, name), size, colour)


def labelled(
    pictures: Iterable[tuple[str, Image.Image]], size: int | None = None, colour: bool | None = None
) -> Pictures:
    entries = [Entry(label, partial(plain_picture, picture)) for label, picture in pictures]
    return gather(Album("The set of pictures", entries, []), size, colour)


def gather(album: Album, size: int | None, colour: bool | None) -> Pictures:
    """Open every picture, and bring them all to one size."""
    if size is not None and size not in SIZES:
        raise GlassnetError(f"The size runs from {SIZES[0]} to {SIZES[-1]} pixels, not {size}.")
    largest = size or USUAL_SIZE
    if len(album.entries) * largest**2 * 3 > MAX_PIXEL_BYTES:
        raise GlassnetError(
            f"{len(album.entries):,} pictures of {largest} by {largest} are past the limit of"
            f" {MAX_PIXEL_BYTES:,} bytes. Use a smaller size."
        )
    notes, entries, small = list(album.notes), [], []
    for entry, picture in album.opened(notes):
        entries.append(entry)
        small.append(
            _resized(picture, largest, largest) if max(picture.size) > largest else picture
        )

    # test/Cat is train/cat, but folders such as a and A, side by side, are two classes.
    key = spelling.key_among({entry.label for entry in entries if not entry.is_test})
    names = {key(entry.label): entry.label for entry in reversed(entries)}
    if len(names) < 2:
        found = f"only one class, {listed(list(names.values()))}" if names else "no pictures"
        problem = f"{album.name} has {found}. Learning needs pictures of at least two classes."
        raise GlassnetError(" ".join([problem, *notes]))
    codes = {label: code for code, label in enumerate(sorted(names, key=spelling.natural_order))}
    size = size or max(SIZES[0], statistics.median_high(max(picture.size) for picture in small))
    colour = any(map(_has_colour, small)) if colour is None else colour
    encoder = PixelsEncoder(height=size, width=size, channels=3 if colour else 1)
    return Pictures(
        album.name,
        np.stack([pixels_of(encoder, picture) for picture in small]),
        np.array([codes[key(entry.label)] for entry in entries]),
        tuple(names[label] for label in codes),
        np.array([entry.is_test for entry in entries]),
        notes,
    )


def pixels_of(encoder: PixelsEncoder, picture: Image.Image) -> Array:
    """A picture as the pixels that this encoder takes, the same in training and afterwards."""
    if encoder.style != "picture":
        from glassnet.data.ink.digit import prepare_digit  # they load SciPy
        from glassnet.data.ink.drawing import prepare_drawing

        figure = (prepare_digit if encoder.style == "digit" else prepare_drawing)(picture)
        if figure is None:
            raise GlassnetError(f"No {encoder.style} was found: the picture looks blank.")
        return figure.reshape(encoder.shape)
    resized = _resized(picture, encoder.width, encoder.height)
    return np.asarray(resized.convert("RGB" if encoder.channels == 3 else "L")).reshape(
        encoder.shape
    )


def _resized(picture: Image.Image, width: int, height: int) -> Image.Image:
    return picture.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3)


def _has_colour(picture: Image.Image) -> bool:
    return picture.mode == "RGB" and bool(np.ptp(np.asarray(picture), axis=2).max() > _TINT)


def study_pictures(pictures: Pictures, seed: int) -> Study:
    answers = Answers(pictures.labels, pictures.classes, "class")
    build = pictures_builder(pictures.pixels, answers)
    train, test = np.flatnonzero(~pictures.is_test), np.flatnonzero(pictures.is_test)
    if len(train) < 2 * len(pictures.classes):
        raise GlassnetError(
            f"{pictures.name} has too few pictures: {len(train)} for {len(pictures.classes)}"
            " classes. Learning and then testing takes at least two of each, and dozens are better."
        )
    counts = np.bincount(pictures.labels, minlength=len(pictures.classes))
    classes = [f"{name} ({count:,})" for name, count in zip(pictures.classes, counts, strict=True)]
    _, size, _, channels = pictures.pixels.shape
    summary = (
        f"{len(pictures.labels):,} pictures, at {size} by {size} in"
        f" {'colour' if channels == 3 else 'grey'}, in {len(classes)} classes: {listed(classes)}."
    )
    notes = (summary, *pictures.notes, *answers.notes_on_rare_classes(train))
    if test.size:
        return Study(build(train, test), notes=notes)
    return Study(*hold_out(build, train, answers.values, seed), notes)


def examples_in(
    album: Album, encoder: PixelsEncoder, decoder: ClassDecoder
) -> tuple[Examples, list[str]]:
    """For scoring a model: the album's test pictures, or all if it has none, and notes."""
    album = replace(album, entries=[e for e in album.entries if e.is_test] or album.entries)
    key = spelling.key_among(map(str, decoder.names))
    codes = {key(str(name)): code for code, name in enumerate(decoder.names)}
    if unknown := sorted({entry.label for entry in album.entries if key(entry.label) not in codes}):
        raise GlassnetError(
            f"{album.name} has folders that are not among the model's classes: {listed(unknown)}."
            f" The model knows: {listed(decoder.names)}."
        )
    notes, pixels, labels = list(album.notes), [], []
    for entry, picture in album.opened(notes):
        try:
            pixels.append(pixels_of(encoder, picture))
        except GlassnetError:  # a blank picture is still an example
            pixels.append(np.zeros(encoder.shape, np.uint8))
        labels.append(codes[key(entry.label)])
    if not pixels:
        raise GlassnetError(" ".join([f"{album.name} has no picture that can be opened.", *notes]))
    return Examples(np.stack(pixels), np.array(labels, np.int32)), notes
