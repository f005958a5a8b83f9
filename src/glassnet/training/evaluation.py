"""Scoring a model: accuracy or R², the score of a plain guess, and the confusion matrix."""

from typing import Any, NamedTuple

import numpy as np

from glassnet.data.dataset import Dataset, Subset, digest_of
from glassnet.data.recoding import inputs_for, targets_for
from glassnet.data.targets.answers import FEWEST
from glassnet.data.targets.decoders import Decoder, NumberDecoder
from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.model.history import Evaluation, TypicalError
from glassnet.model.sketch import are_exact, learned_among
from glassnet.nn import Array, Examples
from glassnet.notes import warn
from glassnet.wording import describe_score

MAX_CONFUSION_CLASSES = 1_000
_NOTABLE = 0.03  # a rise in the score
_UNSURE = (
    "The model cannot tell if it learned some of these examples. If so, this score is too high."
)


class ClassFigures(NamedTuple):
    name: str
    examples: int
    recall: float | None  # of the examples of this class, the fraction recognised
    precision: float | None  # of the answers that named this class, the fraction right


def evaluate(model: Model, examples: Examples | Dataset) -> Evaluation:
    """Score a model on examples, or on a dataset: its test part, or all of it if it has none."""
    if isinstance(model, Model) and (score := model.encoder.entry.part("score")):
        return score(model, examples)  # type: ignore[no-any-return]
    examples = scored_examples(model, examples)
    decoder: Any = model.decoder
    outputs, targets = model.outputs(examples.inputs), examples.targets
    result = evaluate_outputs(decoder, outputs, targets)
    share, new = learned_among(model.sketches, examples.inputs)
    if model.learned and model.learned == digest_of(examples):
        share, new = 1.0, new[:0]
    honest = model.evaluation
    if not share:
        is_unsure = model.learned and not are_exact(model.sketches)
        if is_unsure and honest and result.score > honest.score + _NOTABLE:
            score = describe_score(honest.metric, honest.score)
            warn([f"{_UNSURE} On unseen ones it has {score}."])
        return result
    how_many = "these" if share > 0.99 else f"about {round(share * len(examples)):,} of these"
    said = f"The model learned {how_many} examples, so this score is too high for new ones."
    if len(new) >= FEWEST:
        score = describe_score(result.metric, decoder.score(outputs[new], targets[new]))
        said += f" On {len(new):,} of them that are surely new, it has {score}."
    elif honest:
        said += f" On unseen ones it has {describe_score(honest.metric, honest.score)}."
    warn([said])
    return result.model_copy(update={"learned": share})


def scored_examples(model: Model, examples: Examples | Dataset) -> Examples:
    """Those that a score is of, as this model encodes them."""
    if not isinstance(model, Model) or not isinstance(examples, Examples | Dataset):
        raise GlassnetError(
            "This takes a model and a dataset, as in evaluate(model, from_arrays(x, y))."
            + " This dataset has no test set, so give it whole." * (examples is None)
        )
    if isinstance(examples, Dataset):
        examples = examples.test or examples.train
    if not examples:
        raise GlassnetError("There are no examples to score the model on.")
    if isinstance(examples, Subset):
        inputs, notes = inputs_for(model.encoder, examples)
        examples = Examples(inputs, targets_for(model.decoder, examples))
        warn(notes)
    return examples


def evaluate_outputs(decoder: Decoder, outputs: Any, targets: Any) -> Evaluation:
    classes, actual, predicted = decoder.as_classes(outputs, targets)
    if len(classes) > MAX_CONFUSION_CLASSES:
        classes, actual, predicted = [], actual[:0], predicted[:0]
    count = len(classes)
    cells = np.bincount(actual.astype(np.int64) * count + predicted, minlength=count * count)
    return Evaluation(
        metric=decoder.metric,
        score=decoder.score(outputs, targets),
        baseline=decoder.baseline(targets),
        examples=len(targets),
        classes=tuple(classes),
        confusion=tuple(map(tuple, cells.reshape(count, count).tolist())),
        output_scores=decoder.output_scores(outputs, targets),
        errors={
            part.name: _typical_error(part, outputs[:, [i]], targets[:, [i]])
            for i, part in enumerate(decoder.quantities)
        },
    )


def _typical_error(decoder: NumberDecoder, outputs: Array, targets: Array) -> TypicalError:
    errors = np.abs(decoder.decode(outputs) - decoder.decode_targets(targets))
    return TypicalError(mean=errors.mean(), median=float(np.median(errors)), unit=decoder.unit)


def class_figures(evaluation: Evaluation) -> list[ClassFigures]:
    figures = []
    for i, (name, row) in enumerate(zip(evaluation.classes, evaluation.confusion, strict=True)):
        actual, named = sum(row), sum(other[i] for other in evaluation.confusion)
        recall, precision = (row[i] / total if total else None for total in (actual, named))
        figures.append(ClassFigures(name, actual, recall, precision))
    return figures
