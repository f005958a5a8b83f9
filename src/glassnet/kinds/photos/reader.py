"""Photos from a folder or a zip. Other pictures, and photos without a base, are only pixels."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.pictures.folders import find_pictures, is_picture
from glassnet.errors import GlassnetError
from glassnet.imaging.colours import grey
from glassnet.imaging.resizing import sample
from glassnet.kinds.photos import mobilenet
from glassnet.kinds.photos.learning import looks_at, photos_dataset
from glassnet.kinds.pictures import reader as pictures
from glassnet.kinds.pictures.gathering import gather
from glassnet.nn import Array
from glassnet.notes import Note, Option
from glassnet.tasks.source import DataSource

read_examples, read_inputs = pictures.read_examples, pictures.read_inputs

_SAMPLE = 9  # pictures, most of which must be photos
_SMALLEST = 64  # pixels a side
_FEW = 1_000  # photos. More gain nothing from a closer look at each


def recognises(source: DataSource) -> bool:
    options, base = source.options, source.options.own.get("base")
    if base == "none" or not any(is_picture(parts[-1]) for parts in source.listing):
        return False
    if base is not None or options.size is not None or options.colour is False:
        return base is not None
    votes = []
    with suppress(GlassnetError):  # which the reader of pictures will report
        found = find_pictures(str(source), source.listing)
        some = found._replace(entries=found.entries[:: -(-len(found.entries) // _SAMPLE)])
        votes = [vote for _, vote in some.opened(is_photo)]
    return 2 * sum(votes) > len(votes)


def is_photo(picture: Array) -> bool:
    """Not a tiny picture, nor one of a few flat colours, nor thin lines on white or on black."""
    if min(picture.shape[:2]) < _SMALLEST:
        return False
    tones = grey(sample(picture, (_SMALLEST, _SMALLEST))).astype(np.int32)
    if np.sort(np.bincount(tones.ravel()))[-4:].sum() > 0.92 * tones.size:
        return False
    paper = np.median(tones)
    is_marked = abs(tones - paper) > 40
    is_solid = np.lib.stride_tricks.sliding_window_view(is_marked, (7, 7)).all(axis=(2, 3))
    return bool(
        20 < paper < 235 or is_marked.mean() > 0.3 or is_solid.sum() > 0.1 * is_marked.sum()
    )


def read_dataset(source: DataSource) -> Dataset:
    options, named = source.options, source.options.own.get("base")
    source.allow_only("photos on a base", "base", "split", *["colour"] * bool(options.colour))
    plain = DataSource(source.file, replace(options, own={}))
    try:
        base = mobilenet.named(named)
    except mobilenet.NoBaseError as error:
        if named:
            raise
        dataset = pictures.read_dataset(plain)
        why = Note(error.note, " So this learns from nothing. ", mobilenet.USE_A_COPY)
        return replace(dataset, notes=(why, *dataset.notes))

    found = pictures.folder_in(source)
    photos = gather(found, partial(looks_at, base, closer=len(found.entries) <= _FEW))
    dataset = photos_dataset(base, photos, options.seed, options.split)
    summary = Note(
        f"{len(photos.values):,} photos, in {photos.answers.classes_in_words()}. They are seen"
        f" through the pretrained base {base.name}. ",
        Option("base", "none"),
        " learns from nothing.",
    )
    return replace(
        dataset.with_raw(partial(pictures.encode_all, found)),
        notes=(summary, *found.notes, *dataset.notes),
        from_nothing=None if named else partial(pictures.read_dataset, plain),
    )
