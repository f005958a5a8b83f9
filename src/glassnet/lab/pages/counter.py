"""The Counter page's machines: the register, and a counter for each number of boxes."""

from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.lab.messages import Json
from glassnet.lab.state.workspace import Workspace
from glassnet.model import Model
from glassnet.tasks.catalog import read_data
from glassnet.training.slices import finished

_MOST_SQUARES = 512  # in the picture of which patterns pass


class CounterWorkspace(Workspace):
    @property
    def caption(self) -> str:
        names = {"9": "Nine", "15": "Hex", "register": "Register"}
        return f"Counter: {names.get(self.variant, f'{self.variant} boxes')}"

    def read_dataset(self) -> Dataset:
        if self.variant.isdecimal():
            return read_data("counter", boxes=int(self.variant))
        return read_data("register")

    def details(self, model: Model) -> Json:
        examples = self.known_dataset.train
        # Ordered by their right answer, so that each count is one stretch of the picture.
        order = examples.inputs.sum(axis=1).argsort(kind="stable")
        rows = order[:: max(len(order) // _MOST_SQUARES, 1)]
        decoder: Any = model.decoder
        passes = (decoder.decode(finished(self.outputs(model))) == examples.targets).all(axis=1)
        return {"passed": int(passes.sum()), "rows": rows.tolist(), "passes": passes[rows].tolist()}


WORKSPACE = CounterWorkspace
