"""The Digits page has four networks. Each opens already trained."""

from dataclasses import replace
from functools import cache

from glassnet.data.dataset import Dataset
from glassnet.data.pictures.idx import MNIST_FOLDER, read_idx, read_idx_in_steps
from glassnet.errors import check_choice
from glassnet.lab.state.run import Loading, Run
from glassnet.lab.state.workspace import Workspace
from glassnet.model import shipped
from glassnet.nn import Examples
from glassnet.tasks.catalog import examples_for

_KINDS = {"textbook": "Dense", "parts": "Parts", "cnn": "Conv", "digits": "Deep"}
_TRAINING_PICTURES = MNIST_FOLDER / "train-images-idx3-ubyte.gz"


class DigitsWorkspace(Workspace):
    @property
    def caption(self) -> str:
        return f"Digits: {_KINDS[self.variant]}"

    def first_run(self) -> Run:
        check_choice("network", self.variant, _KINDS)
        return Run(shipped(self.variant))

    def read_dataset(self) -> Dataset:
        return _test_digits()

    def training_data(self) -> Loading:
        return self.project.borrowing(_TRAINING_PICTURES, _read_all_digits())


WORKSPACE = DigitsWorkspace
_all_digits: list[Dataset] = []  # once they are unzipped


def _read_all_digits() -> Loading:
    if not _all_digits:
        for pixels in read_idx_in_steps(_TRAINING_PICTURES, 3):  # noqa: B007
            yield 0
        labels, digits = read_idx(MNIST_FOLDER / "train-labels-idx1-ubyte.gz", 1), _test_digits()
        train = Examples(pixels[..., None], digits.decoder.encode(labels))
        _all_digits[:] = _all_digits or [replace(digits, train=train)]  # another run may be ahead
    yield _all_digits[0]


@cache
def _test_digits() -> Dataset:
    """The training digits are large, and wait until someone trains."""
    model = shipped("textbook")
    test, _ = examples_for(model, "mnist")
    none = Examples(test.inputs[:0], test.targets[:0])
    return Dataset(
        model.encoder, model.decoder, none, test, "mnist", name="digits", defaults="mnist"
    )
