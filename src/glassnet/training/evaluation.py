"""Scoring a model: accuracy or R², the score of a plain guess, and the confusion matrix."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from glassnet.data.codecs import Decoder
from glassnet.data.decoders import BitsDecoder, ClassDecoder, NumberDecoder
from glassnet.data.segments import symbol_for
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.records import Evaluation

MAX_CONFUSION_CLASSES = 1_000


class ClassFigures(NamedTuple):
    name: str
    examples: int
    recall: float | None  # of the examples of this class, the fraction recognised
    precision: float | None  # of the answers that named this class, the fraction right


def evaluate(model: Model, examples: Examples) -> Evaluation:
    return evaluate_outputs(model.decoder, model.outputs(examples.inputs), examples.targets)


def evaluate_outputs(decoder: Decoder, outputs: Any, targets: Any) -> Evaluation:
    classes, confusion = _confusion(decoder, outputs, targets)
    return Evaluation(
        metric=decoder.metric,
        score=decoder.score(outputs, targets),
        baseline=_baseline(decoder, targets),
        examples=len(targets),
        classes=classes,
        confusion=confusion.tolist(),
    )


def class_figures(evaluation: Evaluation) -> list[ClassFigures]:
    figures = []
    for i, (name, row) in enumerate(zip(evaluation.classes, evaluation.confusion, strict=True)):
        actual, named = sum(row), sum(other[i] for other in evaluation.confusion)
        recall, precision = (row[i] / total if total else None for total in (actual, named))
        figures.append(ClassFigures(name, actual, recall, precision))
    return figures


def _baseline(decoder: Decoder, targets: Any) -> float:
    if isinstance(decoder, NumberDecoder):
        return 0.0
    if isinstance(decoder, ClassDecoder):
        return float(np.bincount(targets).max() / len(targets))
    return max(Counter(row.tobytes() for row in targets).values()) / len(targets)


def _confusion(decoder: Decoder, outputs: Any, targets: Any) -> tuple[tuple[str, ...], Array]:
    classes: tuple[str, ...] = ()
    actual = predicted = np.zeros(0, np.int64)
    if isinstance(decoder, ClassDecoder):
        classes, actual, predicted = tuple(map(str, decoder.names)), targets, outputs.argmax(axis=1)
    elif isinstance(decoder, BitsDecoder):  # each pattern of bits counts as a class
        rows = np.concatenate([targets.astype(np.int64), decoder.decode(outputs)])
        names = [
            symbol_for(row) if decoder.seven_segment else "".join(map(str, row)) for row in rows
        ]
        classes = tuple(sorted(set(names), key=str.lower))
        numbers = {name: number for number, name in enumerate(classes)}
        actual, predicted = np.array([numbers[name] for name in names]).reshape(2, -1)
    count = len(classes)
    if count > MAX_CONFUSION_CLASSES:
        return (), np.zeros((0, 0))
    cells = np.bincount(actual.astype(np.int64) * count + predicted, minlength=count * count)
    return classes, cells.reshape(count, count)
