"""Pictures from a folder or a zip with a subfolder for each class, or from IDX files."""

import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from glassnet.data.dataset import Dataset, SplitKind
from glassnet.data.encoder import Encoder
from glassnet.data.pictures import idx
from glassnet.data.pictures.files import ENOUGH_TO_READ, ENOUGH_TO_RESIZE, open_each
from glassnet.data.pictures.folders import Entry, PictureFolder, find_pictures, is_picture
from glassnet.data.recoding import class_codes
from glassnet.data.splitting.duplicates import copied_pictures
from glassnet.errors import GlassnetError
from glassnet.imaging.resizing import resize_quickly
from glassnet.kinds.pictures.arrays import pictures_builder, plan_for_pictures
from glassnet.kinds.pictures.digits import idx_dataset, idx_examples
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.pictures.gathering import Pictures, gather
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.notes import Option
from glassnet.tasks.answers import Inputs
from glassnet.tasks.source import DataSource

USUAL_SIZE = 32
SIZES = range(8, 257)
MAX_PIXEL_BYTES = 2_000_000_000
_TINT = 12  # grey pictures saved in colour have channels that differ by less than this


def recognises(source: DataSource) -> bool:
    return any(is_picture(p[-1]) or idx.is_idx_name(p[-1]) for p in source.listing)


def read_dataset(source: DataSource) -> Dataset:
    if folder := _idx_folder(source):
        source.allow_only(folder.resolve().name)
        return idx_dataset(folder)
    source.allow_only("pictures in folders", "size", "colour", "split")
    found, options = folder_in(source), source.options
    pictures = of_one_size(found, options.size, options.colour)
    dataset = pictures_dataset(found.name, pictures, options.seed, options.split)
    dataset = replace(dataset, notes=(*dataset.notes, *found.notes))
    return dataset.with_raw(partial(encode_all, found))


def folder_in(source: DataSource) -> PictureFolder:
    found = find_pictures(str(source), source.listing)
    if source.options.split and any(entry.is_test for entry in found.entries):
        raise GlassnetError(f"{source} has a test folder: leave out ", Option("split"), ".")
    return found


def of_one_size(found: PictureFolder, size: int | None, colour: bool | None) -> Pictures:
    if size is not None and size not in SIZES:
        raise GlassnetError(f"The size runs from {SIZES[0]} to {SIZES[-1]} pixels, not {size}.")
    side = size or USUAL_SIZE
    if len(found.entries) * side**2 * 3 > MAX_PIXEL_BYTES:
        raise GlassnetError(
            f"{len(found.entries):,} pictures of {side} by {side} are past the limit of"
            f" {MAX_PIXEL_BYTES:,} bytes. Use a smaller size."
        )
    small = gather(found, lambda p: resize_quickly(p, (side, side)) if max(p.shape) > side else p)
    size = size or max(SIZES[0], statistics.median_high(max(p.shape[:2]) for p in small.values))
    if colour is None:
        colour = any(p.ndim == 3 and np.ptp(p, axis=2).max() > _TINT for p in small.values)
    encoder = PixelsEncoder(height=size, width=size, channels=3 if colour else 1)
    return small._replace(values=np.stack([*map(encoder.from_picture, small.values)]))


def pictures_dataset(
    name: str, pictures: Pictures, seed: int = 0, split: SplitKind | None = None
) -> Dataset:
    pixels, classes = np.asarray(pictures.values), len(pictures.answers.classes)
    if (count := np.sum(~pictures.is_test)) < 2 * classes:
        raise GlassnetError(
            f"{name} has too few pictures: {count} for {classes} classes. Learning and then"
            " testing takes at least two of each, and dozens are better."
        )
    build = pictures_builder(pixels, pictures.answers)
    groups = copied_pictures(pixels) if pictures.is_test.any() else np.arange(len(pixels))
    dataset = pictures.split(build, groups, partial(plan_for_pictures, pixels, kind=split), seed)
    _, size, _, channels = pixels.shape
    summary = (
        f"{len(pixels):,} pictures, at {size} by {size} in"
        f" {'colour' if channels == 3 else 'grey'}, in {pictures.answers.classes_in_words()}."
    )
    return replace(dataset, notes=(summary, *dataset.notes))


def encode_all(found: PictureFolder, encoder: Encoder) -> Array:
    if encoder.entry.control != "picture":
        raise GlassnetError(f"{found.name} holds pictures, which this model does not take.")
    return np.stack([inputs for _, inputs in _encoded(found, encoder)])


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    """Of folders, the test pictures, or all if there are none."""
    if folder := _idx_folder(source):
        return idx_examples(model, folder), []
    if not source.holds_files:
        from glassnet.tasks import tables  # which says what the file is, if it is no table

        return tables.read_examples(model, source)
    source.allow_only("pictures in folders")
    name, entries, notes = found = find_pictures(str(source), source.listing)
    found = found._replace(entries=[entry for entry in entries if entry.is_test] or entries)
    if not (opened := [(e.label, inputs) for e, inputs in _encoded(found, model.encoder)]):
        raise GlassnetError(" ".join([f"{name} has no picture that can be opened.", *notes]))
    labels, inputs = zip(*opened, strict=True)
    return Examples(np.stack(inputs), class_codes(labels, model.decoder, name)), notes


def read_inputs(model: Model, source: DataSource) -> Iterator[Inputs]:
    inside = [give for path, give in source.listing.items() if give and is_picture(path[-1])]
    if not (files := inside if source.holds_files else [lambda: source.file]):
        raise GlassnetError(f"{source} has no pictures in it.")
    for name, found in open_each(files, model.encoder.from_picture, _enough_for(model.encoder)):
        yield Inputs(found if isinstance(found, GlassnetError) else found[None], [name])


def _idx_folder(source: DataSource) -> Path | None:
    folder = idx.MNIST_FOLDER if source.built_in else source.file
    return folder if isinstance(folder, Path) and idx.is_idx_folder(folder) else None


def _enough_for(encoder: Encoder) -> int:
    return ENOUGH_TO_READ if encoder.is_drawable else ENOUGH_TO_RESIZE


def _encoded(found: PictureFolder, encoder: Encoder) -> Iterator[tuple[Entry, Array]]:
    def encode(picture: Array) -> Array:
        try:
            return encoder.from_picture(picture)
        except GlassnetError:  # a blank picture is still an example
            return np.zeros(encoder.shape, np.uint8)

    return found.opened(encode, _enough_for(encoder))
