"""The Digits page has four networks. Each opens already trained."""

import gzip
from dataclasses import replace
from functools import cache

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.pictures.idx import MNIST_FOLDER, read_idx
from glassnet.errors import check_choice
from glassnet.lab.state.run import Run
from glassnet.lab.state.workspace import Workspace
from glassnet.model import shipped
from glassnet.nn import Examples
from glassnet.tasks.catalog import examples_for
from glassnet.training.slices import Steps, finished

_KINDS = {"textbook": "Dense", "parts": "Parts", "cnn": "Conv", "digits": "Deep"}
_HEADER_BYTES = 16


class DigitsWorkspace(Workspace):
    @property
    def caption(self) -> str:
        return f"Digits: {_KINDS[self.variant]}"

    def first_run(self) -> Run:
        check_choice("network", self.variant, _KINDS)
        return Run(shipped(self.variant))

    def read_dataset(self) -> Dataset:
        return _test_digits()

    def training_data(self) -> Dataset:
        finished(unzip())
        return _all_digits[0]


WORKSPACE = DigitsWorkspace
_all_digits: list[Dataset] = []  # once they are unzipped


def unzip() -> Steps[None]:
    """Read the training digits, a thousand at a time."""
    if _all_digits:
        return
    labels, digits = read_idx(MNIST_FOLDER / "train-labels-idx1-ubyte.gz", 1), _test_digits()
    pixels = np.empty((len(labels), *digits.encoder.shape), np.uint8)
    with gzip.open(MNIST_FOLDER / "train-images-idx3-ubyte.gz") as file:
        file.read(_HEADER_BYTES)
        for part in np.array_split(pixels, len(labels) // 1000):
            file.readinto(part.data)
            yield
        file.read()  # at its end, gzip checks that nothing was damaged
    _all_digits.append(replace(digits, train=Examples(pixels, digits.decoder.encode(labels))))


@cache
def _test_digits() -> Dataset:
    """The training digits are large, and wait until someone trains."""
    model = shipped("textbook")
    test, _ = examples_for(model, "mnist")
    none = Examples(test.inputs[:0], test.targets[:0])
    return Dataset(
        model.encoder, model.decoder, none, test, "mnist", name="digits", defaults="mnist"
    )
