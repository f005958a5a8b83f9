"""Decoders: from the network's outputs to answers in the user's terms, and from answers to targets.

Each has `size` (outputs), `losses` (the natural one first), `encode`, `decode`, `probabilities`,
and `score`, which is the `metric` of some outputs against their targets.
"""

from collections.abc import Iterable
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Ragged
from glassnet.nn.ctc import spell

ClassName = bool | int | float | str


class ClassDecoder(Frozen):
    """One of several classes: the one whose output is largest."""

    kind: Literal["class"] = "class"
    names: tuple[ClassName, ...] = Field(min_length=1)
    metric: ClassVar[str] = "accuracy"
    losses: ClassVar[tuple[str, ...]] = ("cross-entropy", "binary-cross-entropy", "squared-error")

    @property
    def size(self) -> int:
        return len(self.names)

    def encode(self, answers: Array) -> Array:
        found, positions = np.unique(answers, return_inverse=True)
        numbers = {name: number for number, name in enumerate(self.names)}
        for name in found.tolist():
            if name not in numbers:
                raise GlassnetError(f"The data has the class {name!r}, which the model lacks.")
        return np.array([numbers[name] for name in found.tolist()], np.int32)[positions]

    def decode(self, outputs: Array) -> Array:
        answers: Array = np.array(self.names)[outputs.argmax(axis=1)]
        return answers

    def probabilities(self, outputs: Array) -> Array:
        """Softmax outputs already sum to 1. Sigmoid outputs are scaled until they do."""
        shares: Array = outputs / outputs.sum(axis=1, keepdims=True)
        return shares

    def score(self, outputs: Array, targets: Array) -> float:
        return float(np.mean(outputs.argmax(axis=1) == targets))


class BitsDecoder(Frozen):
    """A 0 or 1 at each output. A row is right only if all of its bits are."""

    kind: Literal["bits"] = "bits"
    names: tuple[str, ...] = Field(min_length=1)
    seven_segment: bool = False  # whether the bits are the segments a to g of a display
    metric: ClassVar[str] = "accuracy"
    losses: ClassVar[tuple[str, ...]] = ("binary-cross-entropy", "squared-error")

    @property
    def size(self) -> int:
        return len(self.names)

    def encode(self, answers: Array) -> Array:
        return answers.astype(np.float32).reshape(len(answers), self.size)

    def decode(self, outputs: Array) -> Array:
        return (outputs > 0.5).astype(np.int64)

    def probabilities(self, outputs: Array) -> Array:
        return outputs

    def score(self, outputs: Array, targets: Array) -> float:
        return float(np.mean((self.decode(outputs) == targets).all(axis=1)))


class NumberDecoder(Frozen):
    """A quantity: output * scale + centre."""

    kind: Literal["number"] = "number"
    name: str = "value"
    centre: float = 0.0
    scale: PositiveFloat = 1.0
    size: ClassVar[int] = 1
    metric: ClassVar[str] = "r2"
    losses: ClassVar[tuple[str, ...]] = ("squared-error",)

    def encode(self, answers: Array) -> Array:
        scaled = (answers.astype(np.float64) - self.centre) / self.scale
        return scaled.astype(np.float32).reshape(len(answers), 1)

    def decode(self, outputs: Array) -> Array:
        return outputs[:, 0].astype(np.float64) * self.scale + self.centre

    def probabilities(self, outputs: Array) -> Array:
        raise GlassnetError("This model predicts a number, so it has no probabilities.")

    def score(self, outputs: Array, targets: Array) -> float:
        """R²: 1 is perfect, and 0 is no better than always answering the mean."""
        error = np.mean(np.square(outputs - targets, dtype=np.float64))
        spread = np.var(targets, dtype=np.float64)
        return float(1 - error / spread) if spread else float(error == 0)


class SequenceDecoder(Frozen):
    """A text, spelled along a strip. Output 0 is the blank, and the alphabet follows."""

    kind: Literal["sequence"] = "sequence"
    alphabet: str = Field(min_length=1)
    metric: ClassVar[str] = "accuracy"
    losses: ClassVar[tuple[str, ...]] = ("ctc",)

    @property
    def size(self) -> int:
        return len(self.alphabet) + 1

    def encode(self, answers: Iterable[str]) -> Ragged:
        return Ragged.of(
            np.array([self.alphabet.index(symbol) + 1 for symbol in text], np.int32)
            for text in answers
        )

    def decode(self, outputs: Ragged) -> Array:
        texts = ["".join(self.alphabet[label - 1] for label in spell(a)) for a in outputs]
        return np.array(texts, dtype=object)

    def probabilities(self, outputs: Ragged) -> Ragged:
        return outputs

    def score(self, outputs: Ragged, targets: Ragged) -> float:
        pairs = zip(outputs, targets, strict=True)
        return float(np.mean([np.array_equal(spell(a), labels) for a, labels in pairs]))
