"""Datasets from a folder or a zip that has a subfolder of pictures for each class."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from glassnet.data.codecs import AnyEncoder
from glassnet.data.dataset import Dataset, SplitKind
from glassnet.data.pictures.folders import PictureFolder, find_in_folder, find_in_zip
from glassnet.data.splitting.duplicates import copied_pictures
from glassnet.data.tables.cells import spelling
from glassnet.data.targets.answers import Targets
from glassnet.data.targets.arrays import pictures_builder
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.kinds.pictures.gathering import Pictures, gather
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.notes import Option
from glassnet.tasks.options import DataOptions
from glassnet.tasks.splitting import GIVEN, plan_for_pictures
from glassnet.training.splits import hold_out
from glassnet.wording import counted, listed


def read_dataset(file: File, options: DataOptions) -> Dataset:
    found = _find(file)  # first, since it may turn out to hold a table instead
    options.allow_only("pictures in folders", "size", "colour", "split")
    pictures = gather(found, options.size, options.colour)
    dataset = pictures_dataset(pictures, options.seed, options.split)
    return dataset.with_raw(partial(_encode_all, found))


def _encode_all(found: PictureFolder, encoder: AnyEncoder) -> Array:
    if not encoder.takes_pixels:
        raise GlassnetError(f"{found.name} holds pictures, which this model does not take.")
    return np.stack([_pixels(encoder, picture) for _, picture in found.opened([])])


def _pixels(encoder: AnyEncoder, picture: Any) -> Array:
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
    counts = np.bincount(pictures.labels, minlength=len(pictures.classes))
    classes = [f"{name} ({count:,})" for name, count in zip(pictures.classes, counts, strict=True)]
    _, size, _, channels = pictures.pixels.shape
    summary = (
        f"{len(pictures.labels):,} pictures, at {size} by {size} in"
        f" {'colour' if channels == 3 else 'grey'}, in {len(classes)} classes: {listed(classes)}."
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


def read_examples(model: Model, file: File, options: DataOptions) -> tuple[Examples, list[str]]:
    """The test pictures, or all if there are none."""
    options.allow_only("pictures in folders")
    encoder, decoder = model.encoder, model.decoder
    if not encoder.takes_pixels or decoder.kind != "class":
        raise GlassnetError(f"{file} holds pictures in classes, which this model did not learn.")
    found = _find(file)
    found = replace(found, entries=[e for e in found.entries if e.is_test] or found.entries)
    key = spelling.key_among(map(str, decoder.names))
    codes = {key(str(name)): code for code, name in enumerate(decoder.names)}
    if unknown := sorted({entry.label for entry in found.entries if key(entry.label) not in codes}):
        raise GlassnetError(
            f"{found.name} has folders that are not among the model's classes: {listed(unknown)}."
            f" The model knows: {listed(decoder.names)}."
        )
    notes, pixels, labels = list(found.notes), [], []
    for entry, picture in found.opened(notes):
        pixels.append(_pixels(encoder, picture))
        labels.append(codes[key(entry.label)])
    if not pixels:
        raise GlassnetError(" ".join([f"{found.name} has no picture that can be opened.", *notes]))
    return Examples(np.stack(pixels), np.array(labels, np.int32)), notes


def _find(file: File) -> PictureFolder:
    if isinstance(file, Path) and file.is_dir():
        return find_in_folder(file)
    return find_in_zip(file.read_bytes(), str(file))
