"""Everything that `glassnet inspect` measures about a model."""

from dataclasses import dataclass

from glassnet.data.pictures import idx
from glassnet.explain import textbook
from glassnet.model import Model
from glassnet.model.history import Evaluation
from glassnet.nn import Array, Examples
from glassnet.training.evaluation import evaluate

_MOST_WEIGHTS = 1_100_000  # in a layer. Past this, testing the textbook's claims takes too long
PROBE_DIGITS = 5_000


@dataclass(frozen=True, eq=False)
class Findings:
    model: Model
    examples: Examples | None
    evaluation: Evaluation | None  # on those examples, or else as the model remembers it
    digits: Array | None  # some of MNIST's test digits, if the model reads pictures like them
    edges: textbook.Edges | None
    parts: textbook.Parts | None

    def verdicts(self) -> dict[str, str]:
        claims = {
            "Does the first layer find edges?": self.edges,
            "Does the second layer find loops?": self.parts,
        }
        return {question: found.verdict() for question, found in claims.items() if found}


def examine(model: Model, examples: Examples | None = None) -> Findings:
    encoder, network = model.encoder, model.network
    hidden = network.weighted[:-1]
    is_textbook = (
        encoder.takes_pixels
        and hidden
        and network.is_dense
        and max(network.weights[position].size for position in network.weighted) <= _MOST_WEIGHTS
    )
    digits = edges = parts = None
    if is_textbook:
        edges = textbook.measure_edges(textbook.weight_pictures(network).sum(axis=-1))
    if encoder.reads_digits:
        test = idx.read_split(idx.MNIST_FOLDER, "test")
        assert test is not None
        digits = test.images[:PROBE_DIGITS, ..., None]
        if is_textbook and len(hidden) > 1:
            labels, named = test.labels[:PROBE_DIGITS], model.neuron_names(hidden[1])
            parts = textbook.second_layer_parts(network, digits, labels, named)
    evaluation = model.evaluation if examples is None else evaluate(model, examples)
    return Findings(model, examples, evaluation, digits, edges, parts)
