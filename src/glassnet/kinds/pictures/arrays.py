"""Datasets from an array of pictures."""

from functools import partial
from typing import Any

import numpy as np

from glassnet.data.dataset import Builder, Split, SplitKind
from glassnet.data.splitting.duplicates import copied_pictures
from glassnet.data.targets.answers import Targets
from glassnet.data.targets.arrays import read_answers
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.kinds.pictures.encoder import PixelsEncoder, as_pictures, looks_like_mnist
from glassnet.nn import Array
from glassnet.tasks.options import DataOptions
from glassnet.tasks.splitting import AS_ASKED, Unsplit, around_copies
from glassnet.training.splits import Plan


def from_arrays(x: Any, y: Any, options: DataOptions, file: File | None) -> Unsplit | None:
    x = as_pictures(x) if file else x
    if not isinstance(x, np.ndarray) or x.ndim < 3 or x.dtype.kind not in "biuf":
        return None
    # In a file, whole numbers beside pictures are classes, however many there are.
    is_coded = file and y.dtype.kind in "iu" and y.size == len(y)
    answers = read_answers(y, options.task or ("classification" if is_coded else None))
    build, plan = pictures_builder(x, answers), partial(plan_for_pictures, x, np.arange(len(x)))
    return Unsplit(build, answers, plan, answers.notes_on_file(file, "pictures", x))


def pictures_builder(images: Array, answers: Targets) -> Builder:
    answers.check_count(len(images))
    shape = images.shape[1:] if images.ndim > 3 else (*images.shape[1:], 1)
    if len(shape) != 3 or shape[2] not in (1, 3) or not images.size:
        raise GlassnetError(
            f"x has shape {images.shape}. Pictures are (n, height, width), or that and then 1 or 3"
            " channels."
        )
    encoder = PixelsEncoder(height=shape[0], width=shape[1], channels=1 if shape[2] == 1 else 3)
    pixels = encoder.encode(images)
    sample = pixels[:200, ..., 0] * (1 if pixels.dtype == np.uint8 else 255)
    if encoder.channels == 1 and looks_like_mnist(sample):
        # Preparing a digit drops stray marks, which in an i or a ÷ are meant.
        is_digits = all(str(name).isdecimal() for name in answers.classes)
        encoder = encoder.model_copy(update={"style": "digit" if is_digits else "drawing"})
    return partial(answers.dataset, encoder, pixels.__getitem__)


def plan_for_pictures(pixels: Array, rows: Array, kind: SplitKind | None) -> Plan:
    return asked_plan(rows, kind) or around_copies(copied_pictures(pixels[rows]), "picture")


def asked_plan(rows: Array, kind: SplitKind | None) -> Plan | None:
    if kind == "time":
        reason = "Scored on the last fifth of the pictures, as you asked."
        return Plan(Split("time", reason), moments=rows)
    return AS_ASKED if kind == "random" else None
