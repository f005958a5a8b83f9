"""The Digits page has four networks. Each opens already trained."""

from functools import cache

from glassnet.data.dataset import Dataset
from glassnet.errors import check_choice
from glassnet.kinds.pictures.digits import mnist
from glassnet.lab.state.run import Run
from glassnet.lab.state.workspace import Workspace
from glassnet.model import shipped
from glassnet.nn import Examples
from glassnet.tasks.catalog import examples_for

_KINDS = {"textbook": "Dense", "parts": "Parts", "cnn": "Conv", "digits": "Deep"}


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
        return _all_digits()


WORKSPACE = DigitsWorkspace
_all_digits = cache(mnist)


@cache
def _test_digits() -> Dataset:
    """The training digits are large, and wait until someone trains."""
    model = shipped("textbook")
    test, _ = examples_for(model, "mnist")
    none = Examples(test.inputs[:0], test.targets[:0])
    return Dataset(
        model.encoder, model.decoder, none, test, "mnist", name="digits", defaults="mnist"
    )
