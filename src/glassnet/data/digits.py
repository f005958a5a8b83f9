"""MNIST, and other folders of IDX files, as datasets."""

from pathlib import Path
from typing import Literal

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.decoders import ClassDecoder
from glassnet.data.encoders import PixelsEncoder
from glassnet.data.idx import MNIST_FOLDER, Labelled, read_split
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Examples

# MNIST's makers centred each digit's mass, to the nearest pixel, at row 14 and column 14.
_MNIST_BOX = 20  # pixels, along a digit's longer side
_FAINTEST_INK = 32
_MNIST_CENTRE = 14


def mnist() -> Dataset:
    """The 60,000 training and 10,000 test digits that ship with glassnet."""
    return idx_dataset(MNIST_FOLDER)


def idx_dataset(folder: Path) -> Dataset:
    train, test = read_split(folder, "train"), read_split(folder, "test")
    if train is None:
        raise GlassnetError(f"{folder} has no training files, such as train-images-idx3-ubyte.gz.")
    size = train.images.shape[1:]
    if test is not None and test.images.shape[1:] != size:
        raise GlassnetError(
            f"{folder} has training images of shape {size} but test images of"
            f" {test.images.shape[1:]}. The files do not match: take all from one download."
        )
    names = np.unique(train.labels if test is None else np.r_[train.labels, test.labels])
    if len(names) < 2:
        raise GlassnetError(f"Every label in {folder} is {names[0]}. Learning needs two classes.")
    style: Literal["digit", "picture"] = "digit" if looks_like_mnist(train.images) else "picture"
    encoder = PixelsEncoder(height=size[0], width=size[1], style=style)
    decoder = ClassDecoder(names=tuple(names.tolist()))

    def examples(split: Labelled) -> Examples:
        return Examples(encoder.encode(split.images), decoder.encode(split.labels))

    built_in = "mnist" if folder == MNIST_FOLDER else None
    return Dataset(encoder, decoder, examples(train), test and examples(test), built_in)


def looks_like_mnist(images: Array) -> bool:
    """Whether (n, height, width) pictures were prepared as MNIST's, so that new ones must be."""
    if images.shape[1:] != (28, 28):
        return False
    sample = images[:200].astype(np.float32)
    ink = np.maximum(sample.sum(axis=(1, 2)), 1)
    rows, columns = (sample.sum(axis=axis) @ np.arange(28) / ink for axis in (2, 1))
    is_centred = np.maximum(abs(rows - _MNIST_CENTRE), abs(columns - _MNIST_CENTRE)) <= 0.6
    # Preparing a picture rescales it, which would ruin classes that differ in size.
    is_inked = sample > _FAINTEST_INK
    lines = (is_inked.max(axis=axis) for axis in (2, 1))
    spans = np.maximum(*(28 - line.argmax(axis=1) - line[:, ::-1].argmax(axis=1) for line in lines))
    is_fitted = abs(spans - _MNIST_BOX) <= 1
    return bool((is_centred & is_fitted).mean() > 0.9 and (sample == 0).mean() > 0.6)
