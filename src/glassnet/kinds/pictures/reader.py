"""Pictures from a folder or a zip with a subfolder for each class, or from IDX files."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset, SplitKind
from glassnet.data.encoder import Encoder
from glassnet.data.pictures import idx
from glassnet.data.pictures.files import open_picture
from glassnet.data.pictures.folders import ENOUGH_PIXELS, PictureFolder, find_pictures, is_picture
from glassnet.data.recoding import class_codes
from glassnet.data.splitting.duplicates import copied_pictures
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.kinds.pictures.arrays import pictures_builder, plan_for_pictures
from glassnet.kinds.pictures.digits import idx_dataset, idx_examples
from glassnet.kinds.pictures.gathering import Pictures, gather
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.notes import Option
from glassnet.tasks.answers import Inputs
from glassnet.tasks.source import DataSource
from glassnet.tasks.splitting import GIVEN
from glassnet.training.splits import hold_out
from glassnet.wording import counted


def recognises(source: DataSource) -> bool:
    names = (parts[-1] for parts in source.listing)
    return any(is_picture(Path(name)) or idx.is_idx_name(name) for name in names)


def _idx_folder(source: DataSource) -> Path | None:
    folder = idx.MNIST_FOLDER if source.built_in else source.file
    return folder if isinstance(folder, Path) and idx.is_idx_folder(folder) else None


def read_dataset(source: DataSource) -> Dataset:
    if folder := _idx_folder(source):
        source.allow_only(folder.resolve().name)
        return idx_dataset(folder)
    source.allow_only("pictures in folders", "size", "colour", "split")
    found, options = find_pictures(str(source), source.listing), source.options
    pictures = gather(found, options.size, options.colour)
    dataset = pictures_dataset(pictures, options.seed, options.split)
    return dataset.with_raw(partial(encode_all, found))


def encode_all(found: PictureFolder, encoder: Encoder) -> Array:
    if encoder.entry.control != "picture":
        raise GlassnetError(f"{found.name} holds pictures, which this model does not take.")
    return np.stack([_pixels(encoder, picture) for _, picture in found.opened([])])


def _pixels(encoder: Encoder, picture: Any) -> Array:
    try:
        return encoder.from_picture(picture)
    except GlassnetError:  # a blank picture is still an example
        return np.zeros(encoder.shape, np.uint8)


def pictures_dataset(pictures: Pictures, seed: int, split: SplitKind | None = None) -> Dataset:
    answers = Targets(pictures.labels, pictures.classes, "class")
    build = pictures_builder(pictures.pixels, answers)
    train, test = np.flatnonzero(~pictures.is_test), np.flatnonzero(pictures.is_test)
    if len(train) < 2 * len(pictures.classes):
        raise GlassnetError(
            f"{pictures.name} has too few pictures: {len(train)} for {len(pictures.classes)}"
            " classes. Learning and then testing takes at least two of each, and dozens are better."
        )
    _, size, _, channels = pictures.pixels.shape
    summary = (
        f"{len(pictures.labels):,} pictures, at {size} by {size} in"
        f" {'colour' if channels == 3 else 'grey'}, in {answers.classes_in_words()}."
    )
    notes = (summary, *pictures.notes, *answers.notes_on_rare_classes(train))
    if test.size:
        if split is not None:
            raise GlassnetError(
                f"{pictures.name} has a test folder: leave out ", Option("split"), "."
            )
        groups = copied_pictures(pictures.pixels)
        is_learned = np.isin(groups[test], groups[train])
        if copies := int(is_learned.sum()):
            notes += (f"Left out {counted(copies, 'test picture')} that training has a copy of.",)
        if not is_learned.all():
            return replace(build(train, test[~is_learned]), notes=notes, split=GIVEN)
    plan = plan_for_pictures(pictures.pixels, train, split)
    return replace(hold_out(build, train, answers.values, seed, plan), notes=notes)


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    """Of folders, the test pictures, or all if there are none."""
    if folder := _idx_folder(source):
        return idx_examples(model, folder), []
    if not source.holds_files:
        from glassnet.tasks import tables  # which says what the file is, if it is no table

        return tables.read_examples(model, source)
    source.allow_only("pictures in folders")
    found = find_pictures(str(source), source.listing)
    found = replace(found, entries=[e for e in found.entries if e.is_test] or found.entries)
    notes = list(found.notes)
    opened = [(e.label, _pixels(model.encoder, picture)) for e, picture in found.opened(notes)]
    if not opened:
        raise GlassnetError(" ".join([f"{found.name} has no picture that can be opened.", *notes]))
    labels, pixels = zip(*opened, strict=True)
    return Examples(np.stack(pixels), class_codes(labels, model.decoder, found.name)), notes


def read_inputs(model: Model, source: DataSource) -> Iterator[Inputs]:
    inside = (give() for p, give in source.listing.items() if give and is_picture(Path(p[-1])))
    file = None
    for file in inside if source.holds_files else [source.file]:
        place = ""  # an error in opening it names it already
        try:
            picture, place = open_picture(file, enough=ENOUGH_PIXELS), f"{file}: "
            yield Inputs(model.encoder.from_picture(picture)[None], [str(file)])
        except GlassnetError as error:
            yield Inputs(GlassnetError(place, error.note), [str(file)])
    if file is None:
        raise GlassnetError(f"{source} has no pictures in it.")
