"""A model is an encoder, a network and a decoder: raw input in, the user's own terms out."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from glassnet import engine
from glassnet.data.encoder import Encoder, unmasked
from glassnet.data.targets.decoders import Decoder
from glassnet.displayable import Displayable
from glassnet.errors import GlassnetError
from glassnet.files import File, InMemoryFile, write_whole
from glassnet.model.familiar import Familiar
from glassnet.model.file import Apart, Description, pack, read
from glassnet.model.history import Epoch, Evaluation, History
from glassnet.model.own_parts import OwnPart, Parts, saved
from glassnet.model.recipe import Recipe
from glassnet.model.sketch import Sketch
from glassnet.nn import Array, Network, Ragged
from glassnet.nn.arrays import is_finite
from glassnet.nn.checks import check_network
from glassnet.wording import describe_score

SHIPPED_MODELS = Path(__file__).parents[1] / "models"
_NAMED = ("digits", "tiny", "alice", "names")


@dataclass(frozen=True, eq=False, repr=False)
class Model(Displayable):
    encoder: Encoder
    network: Network
    decoder: Decoder
    recipe: Recipe
    history: tuple[Epoch, ...] = ()
    # The lowest and highest value seen in training: of the input, then of each layer's output.
    ranges: tuple[tuple[float, float], ...] = ()
    evaluation: Evaluation | None = None  # on examples that it did not learn from
    built_in: str | None = None  # the built-in dataset that it learned, such as "mnist"
    learned: str | None = None  # the digest of the dataset, if that was cross-validated
    sketches: tuple[Sketch, ...] = ()  # by which it recognises sets of examples that it learned
    familiar: Familiar | None = None  # what its examples were like, for kinds that can tell
    notes: tuple[str, ...] = ()  # on how training went. They are not saved
    # The evaluation, with the checksum of the weights that earned it. `replace` hands it on.
    _scored: tuple[Evaluation, int] | None = None

    def __post_init__(self) -> None:
        check_network(self.network)
        object.__setattr__(self, "history", History(self.history))
        evaluation = vars(self)["evaluation"]
        if evaluation is None or self._scored is None or self._scored[0] is not evaluation:
            scored = evaluation and (evaluation, self.network.checksum())
            object.__setattr__(self, "_scored", scored)

    def predict(self, x: object) -> Array:
        """One answer for each example of raw input: a class, bits, a number or a text."""
        return self.decoder.decode(self.outputs(self.encoder.encode(unmasked(x))))

    def predict_proba(self, x: object) -> Any:
        """For each example, the probability of each class, or of each bit being 1."""
        outputs = self.outputs(self.encoder.encode(unmasked(x)))
        is_done = self.network.layers[-1].activation == "softmax"
        return outputs if is_done else self.decoder.probabilities(outputs)

    def unfamiliar(self, x: object) -> Array:
        """For each example, whether it is unlike anything learned, and its answer a guess."""
        if self.familiar is None:
            raise GlassnetError(f"This model of {self.encoder.entry.noun} cannot tell.")
        return self.familiar.lacks(self.encoder.encode(unmasked(x)))

    def generate(self, prompt: str = "", **options: Any) -> list[str]:
        """Samples that go on from a prompt. The options are temperature, count, length and seed."""
        return self._writing().generate(self, prompt, **options)  # type: ignore[no-any-return]

    def next_letters(self, prompt: str = "") -> dict[str, float]:
        """The probability that each letter comes next, from the likeliest down."""
        return self._writing().next_letters(self, prompt)  # type: ignore[no-any-return]

    def _writing(self) -> Any:
        if not (kind := self.encoder.entry).writing:
            raise GlassnetError(f"Only a model of a text can write. This one takes {kind.noun}.")
        return kind.part("writing")

    def outputs(self, inputs: Array | Ragged) -> Any:
        """The last layer's activations for encoded inputs: an array, or Ragged for strips."""
        return finite_outputs(engine.predict(self.network, inputs))

    def neuron_names(self, layer: int) -> list[str]:
        """Of a layer's first neurons, where they have any: the answers, or the recipe's parts."""
        weighted = self.network.weighted
        if layer == weighted[-1]:
            return list(self.decoder.output_names())
        return list(self.recipe.parts) if [layer] == weighted[1:2] else []

    def without_traces(self) -> "Model":
        """Without the means to check whose rows it learned."""
        return replace(self, sketches=(), learned=None)

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(as_path(path), self.to_bytes())

    def export(
        self,
        path: str | PathLike[str],
        to: str | None = None,
        *,
        int8: bool = False,
        strings: bool = True,
    ) -> None:
        """Write the format that the file's name shows: .sb3, .ts, .py, .js, .h, .onnx or .json."""
        from glassnet.export import formats  # upward: see pyproject.toml

        formats.write(self, as_path(path), to, int8=int8, strings=strings)

    def to_bytes(self, half_precision: bool = False, apart: Apart | None = None) -> bytes:
        """The content of a model file. Half precision rounds the weights and halves the size."""
        check_network(self.network)
        names = Description.model_fields.keys() & {field.name for field in fields(self)}
        kept = {name: getattr(self, name) for name in names}
        kept["recipe"] = replace(self.recipe, layers=saved(self.recipe.layers))
        description = Description(layers=saved(self.network.layers), **kept)
        return pack(description, self.network, half_precision, apart)

    def __repr__(self) -> str:
        result = self.evaluation
        score = f", test {describe_score(result.metric, result.score)}" if result else ""
        return f"<Model: {self.encoder.kind} to {self.decoder.kind}, {self.network}{score}>"


def finite_outputs(outputs: Array | Ragged) -> Any:
    if not is_finite(outputs.values if isinstance(outputs, Ragged) else outputs):
        raise GlassnetError("The input is so large that the network's sums overflow.")
    return outputs


def _evaluation(model: Model) -> Evaluation | None:
    """Changed weights lose their score."""
    scored = model._scored
    return scored[0] if scored and scored[1] == model.network.checksum() else None


def _note_evaluation(model: Model, evaluation: Evaluation | None) -> None:
    vars(model)["evaluation"] = evaluation


Model.evaluation = property(_evaluation, _note_evaluation)  # type: ignore[assignment]


def load(path: str | PathLike[str] | InMemoryFile, parts: Iterable[OwnPart] = ()) -> Model:
    """Open a model file. "digits", "tiny", "alice" and "names" mean models that glassnet ships.

    `parts` are your own activations, losses and layers, if the model has any.
    """
    path = SHIPPED_MODELS / f"{path}.safetensors" if path in _NAMED else path
    return from_file(path if isinstance(path, InMemoryFile) else as_path(path), Parts(parts), {})


def from_file(file: File, parts: Parts, apart: Apart) -> Model:
    description, network = read(file, parts, apart)
    kept = {name: value for name, value in description if name not in ("layers", "probe")}
    return Model(network=network, **kept)


@cache
def shipped(name: str) -> Model:
    """One of the models that come with glassnet. Everyone who asks shares it."""
    return load(SHIPPED_MODELS / f"{name}.safetensors")


def as_path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise GlassnetError(f"A file is named by a text or a Path, not by {path!r:.40}.")
    return Path(path)
