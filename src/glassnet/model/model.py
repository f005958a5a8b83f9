"""A model is an encoder, a network and a decoder: raw input in, the user's own terms out."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from glassnet import engine
from glassnet.data.codecs import AnyEncoder, Decoder
from glassnet.data.encoder import unmasked
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, write_whole
from glassnet.model.file import Description, pack, read, storable
from glassnet.model.history import Epoch, Evaluation
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Network, Ragged

SHIPPED_MODELS = Path(__file__).parents[1] / "models"


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    encoder: AnyEncoder
    network: Network
    decoder: Decoder
    recipe: Recipe
    history: tuple[Epoch, ...] = ()
    # The lowest and highest value seen in training: of the input, then of each layer's output.
    ranges: tuple[tuple[float, float], ...] = ()
    evaluation: Evaluation | None = None  # on examples that it did not learn from
    built_in: str | None = None  # the built-in dataset that it learned, such as "mnist"
    notes: tuple[str, ...] = ()  # on how training went. They are not saved

    def predict(self, x: object) -> Array:
        """One answer for each example of raw input: a class, bits, a number or a text."""
        return self.decoder.decode(self.outputs(self.encoder.encode(unmasked(x))))

    def predict_proba(self, x: object) -> Any:
        """For each example, the probability of each class, or of each bit being 1."""
        return self.decoder.probabilities(self.outputs(self.encoder.encode(unmasked(x))))

    def outputs(self, inputs: Array | Ragged) -> Any:
        """The last layer's activations for encoded inputs: an array, or Ragged for strips."""
        outputs = engine.predict(self.network, inputs)
        if not np.isfinite(outputs.values if isinstance(outputs, Ragged) else outputs).all():
            raise GlassnetError("The input is so large that the network's sums overflow.")
        return outputs

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(Path(path), self.to_bytes())

    def to_bytes(self, half_precision: bool = False) -> bytes:
        """The content of a model file. Half precision rounds the weights and halves the size."""
        fields = {
            name: value for name, value in vars(self).items() if name not in ("network", "notes")
        }
        description = Description(layers=storable(self.network), **fields)
        return pack(description, self.network, half_precision)

    def __repr__(self) -> str:
        return (
            f"<Model: {self.encoder.kind} to {self.decoder.kind},"
            f" {self.network.parameters:,} parameters>"
        )


def load(path: str | PathLike[str] | InMemoryFile) -> Model:
    """Open a model file. The name "digits" means the digit reader that ships with glassnet."""
    path = SHIPPED_MODELS / "digits.safetensors" if path == "digits" else path
    description, network = read(path if isinstance(path, InMemoryFile) else Path(path))
    fields = {name: value for name, value in description if name != "layers"}
    return Model(network=network, **fields)
