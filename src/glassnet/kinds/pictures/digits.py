"""MNIST, and other folders of IDX files, as datasets."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.pictures.idx import MNIST_FOLDER, Labelled, read_split
from glassnet.data.recoding import class_codes
from glassnet.data.targets.decoders import ClassDecoder
from glassnet.errors import GlassnetError
from glassnet.kinds.pictures.encoder import PixelsEncoder, looks_like_mnist
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.training.splits import split_rows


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
    names = np.flatnonzero(np.bincount(np.r_[train.labels, test.labels] if test else train.labels))
    if len(names) < 2:
        raise GlassnetError(f"Every label in {folder} is {names[0]}. Learning needs two classes.")
    style: Literal["digit", "picture"] = "digit" if looks_like_mnist(train.images) else "picture"
    encoder = PixelsEncoder(height=size[0], width=size[1], style=style)
    decoder = ClassDecoder(names=tuple(names.tolist()))

    def examples(split: Labelled) -> Examples:
        return Examples(encoder.encode(split.images), decoder.encode(split.labels))

    built_in = "mnist" if folder == MNIST_FOLDER else None
    dataset = Dataset(encoder, decoder, examples(train), test and examples(test), built_in)
    dataset = replace(dataset, name=folder.resolve().name, defaults="mnist")
    if test is not None:
        return dataset
    kept, held_out = split_rows(len(dataset.train), 0.1, np.random.default_rng(0))
    note = f"{folder} has no test files, so a tenth of its pictures is kept for testing."
    everything = dataset.train
    return replace(
        dataset, train=everything.take(kept), test=everything.take(held_out), notes=(note,)
    )


def idx_examples(model: Model, folder: Path) -> Examples:
    split = read_split(folder, "test") or read_split(folder, "train")
    if split is None:
        raise GlassnetError(f"{folder} has no IDX files whose names say train, test or t10k.")
    targets = class_codes(split.labels.tolist(), model.decoder, folder.resolve().name)
    return Examples(model.encoder.encode(split.images), targets)
