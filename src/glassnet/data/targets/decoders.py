"""Decoders: from the network's outputs to answers in the user's terms, and back to targets."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from glassnet.data.frozen import Frozen
from glassnet.data.notation import Notation
from glassnet.data.targets.segments import symbol_for
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Layer, Network, Ragged, Shape
from glassnet.nn.ctc import spell
from glassnet.nn.layers.transformer import check_causal, start_at_zero
from glassnet.nn.strips import favour_blanks

ClassName = bool | int | float | str


class _Decoder(Frozen):
    """Each also has `size` (its outputs), `encode`, and `score`: its `metric` for some outputs."""

    metric: ClassVar[str] = "accuracy"
    losses: ClassVar[tuple[str, ...]]  # the natural one first
    has_places: ClassVar[bool] = False  # whether there is an answer at each place along the input

    def untrained(self, shape: Shape, layers: Sequence[Layer], seed: int) -> Network:
        """With the starting weights that suit these answers."""
        return Network.random(shape, layers, seed)

    @abstractmethod
    def decode(self, outputs: Any) -> Array: ...

    @abstractmethod
    def output_names(self) -> list[str]: ...

    def decode_targets(self, targets: Any) -> Array:
        """The right answers, which unlike a network's are never held within limits."""
        return self.decode(targets)

    @property
    def quantities(self) -> tuple["NumberDecoder", ...]:
        """A decoder for each amount that it predicts. Classes, bits and texts have none."""
        return ()

    def probabilities(self, outputs: Any) -> Any:
        if self.quantities:
            what = "a number" if len(self.quantities) == 1 else "numbers"
            raise GlassnetError(f"This model predicts {what}, so it has no probabilities.")
        return outputs

    def output_scores(self, outputs: Any, targets: Any) -> dict[str, float]:
        """The score of each output by itself, where `score` is their mean."""
        return {}

    def details(self, outputs: Any) -> dict[str, list[Any]]:
        """What else there is to say of each answer."""
        return {}

    def show(self, outputs: Array) -> str:
        """One example's answer."""
        return str(self.decode(outputs[None])[0])

    def show_target(self, target: Array) -> str:
        return self.show(target)

    def baseline(self, targets: Any) -> float:
        """The score of always giving the commonest answer, or the mean amount."""
        if self.quantities:
            return 0.0
        return max(Counter(row.tobytes() for row in targets).values()) / len(targets)

    def as_classes(self, outputs: Any, targets: Any) -> tuple[list[str], Array, Array]:
        """For a confusion matrix: the classes, and each example's true one and predicted one."""
        return [], np.zeros(0, np.int64), np.zeros(0, np.int64)


class ClassDecoder(_Decoder):
    """One of several classes: the one whose output is largest."""

    kind: Literal["class"] = "class"
    names: tuple[ClassName, ...] = Field(min_length=1)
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

    def output_names(self) -> list[str]:
        return [str(name) for name in self.names]

    def details(self, outputs: Array) -> dict[str, list[Any]]:
        return {"confidence": self.probabilities(outputs).max(axis=1).tolist()}

    def show(self, outputs: Array) -> str:
        return self.show_target(np.array(outputs.argmax()))

    def show_target(self, target: Array) -> str:
        return str(self.names[int(target)])

    def baseline(self, targets: Array) -> float:
        return float(np.bincount(targets).max() / len(targets))

    def as_classes(self, outputs: Array, targets: Array) -> tuple[list[str], Array, Array]:
        return self.output_names(), targets, outputs.argmax(axis=1)


class BitsDecoder(_Decoder):
    """A 0 or 1 at each output. A row is right only if all of its bits are."""

    kind: Literal["bits"] = "bits"
    names: tuple[str, ...] = Field(min_length=1)
    seven_segment: bool = False  # whether the bits are the segments a to g of a display
    losses: ClassVar[tuple[str, ...]] = ("binary-cross-entropy", "squared-error")

    @property
    def size(self) -> int:
        return len(self.names)

    def encode(self, answers: Array) -> Array:
        return answers.astype(np.float32).reshape(len(answers), self.size)

    def decode(self, outputs: Array) -> Array:
        return (outputs > 0.5).astype(np.int64)

    def score(self, outputs: Array, targets: Array) -> float:
        return float(np.mean((self.decode(outputs) == targets).all(axis=1)))

    def output_names(self) -> list[str]:
        return list(self.names)

    def details(self, outputs: Array) -> dict[str, list[Any]]:
        display = {"display": [*map(self.show, outputs)]} if self.seven_segment else {}
        return {"outputs": outputs.tolist(), **display}

    def show(self, outputs: Array) -> str:
        bits = self.decode(outputs)
        return symbol_for(bits) if self.seven_segment else "".join(map(str, bits))

    def as_classes(self, outputs: Array, targets: Array) -> tuple[list[str], Array, Array]:
        """Each pattern of bits counts as a class."""
        names = [self.show(row) for row in np.concatenate([targets, outputs])]
        numbers = {name: i for i, name in enumerate(sorted(set(names), key=str.lower))}
        actual, predicted = np.array([numbers[name] for name in names]).reshape(2, -1)
        return list(numbers), actual, predicted


class NumberDecoder(_Decoder, Notation):
    """A quantity: output * scale + centre, kept within its limits."""

    kind: Literal["number"] = "number"
    name: str = "value"
    centre: float = 0.0
    scale: PositiveFloat = 1.0
    limits: tuple[float, float] | None = None  # a little beyond the answers that it learned
    size: ClassVar[int] = 1
    metric: ClassVar[str] = "r2"
    losses: ClassVar[tuple[str, ...]] = ("squared-error",)

    @property
    def quantities(self) -> tuple["NumberDecoder", ...]:
        return (self,)

    def encode(self, answers: Array) -> Array:
        scaled = (answers.astype(np.float64) - self.centre) / self.scale
        return scaled.astype(np.float32).reshape(len(answers), 1)

    def decode(self, outputs: Array) -> Array:
        amounts = self.decode_targets(outputs)
        return amounts if self.limits is None else amounts.clip(*self.limits)

    def decode_targets(self, targets: Array) -> Array:
        return targets[:, 0].astype(np.float64) * self.scale + self.centre

    def show_target(self, target: Array) -> str:
        return _figure(self.decode_targets(target[None])[0])

    def score(self, outputs: Array, targets: Array) -> float:
        """R²: 1 is perfect, and 0 is no better than always answering the mean."""
        wanted = self.decode_targets(targets)
        error, spread = np.mean(np.square(self.decode(outputs) - wanted)), np.var(wanted)
        return float(1 - error / spread) if spread else float(error == 0)

    def output_names(self) -> list[str]:
        return [self.name]

    def show(self, outputs: Array) -> str:
        return _figure(self.decode(outputs[None])[0])


def _figure(amount: float) -> str:
    return f"{amount:,.0f}" if abs(amount) >= 1e4 else f"{amount:.4g}"


class NumbersDecoder(_Decoder):
    """Several quantities, one at each output."""

    kind: Literal["numbers"] = "numbers"
    parts: tuple[NumberDecoder, ...] = Field(min_length=2)
    metric: ClassVar[str] = "r2"
    losses: ClassVar[tuple[str, ...]] = ("squared-error",)

    @property
    def size(self) -> int:
        return len(self.parts)

    @property
    def quantities(self) -> tuple[NumberDecoder, ...]:
        return self.parts

    def encode(self, answers: Array) -> Array:
        return np.hstack([part.encode(answers[:, i]) for i, part in enumerate(self.parts)])

    def decode(self, outputs: Array) -> Array:
        return np.column_stack([part.decode(outputs[:, [i]]) for i, part in enumerate(self.parts)])

    def decode_targets(self, targets: Array) -> Array:
        parts = enumerate(self.parts)
        return np.column_stack([part.decode_targets(targets[:, [i]]) for i, part in parts])

    def score(self, outputs: Array, targets: Array) -> float:
        """The mean of each output's R², so that none counts more for having larger units."""
        return float(np.mean([*self.output_scores(outputs, targets).values()]))

    def output_scores(self, outputs: Array, targets: Array) -> dict[str, float]:
        parts = enumerate(self.parts)
        return {part.name: part.score(outputs[:, [i]], targets[:, [i]]) for i, part in parts}

    def output_names(self) -> list[str]:
        return [part.name for part in self.parts]

    def details(self, outputs: Array) -> dict[str, list[Any]]:
        names, rows = self.output_names(), self.decode(outputs).tolist()
        return {"amounts": [dict(zip(names, row, strict=True)) for row in rows]}

    def show(self, outputs: Array) -> str:
        return "; ".join(part.show(outputs[[i]]) for i, part in enumerate(self.parts))


class SequenceDecoder(_Decoder):
    """A text, spelled along a strip. Output 0 is the blank, and the alphabet follows."""

    kind: Literal["sequence"] = "sequence"
    alphabet: str = Field(min_length=1)
    losses: ClassVar[tuple[str, ...]] = ("ctc",)
    has_places: ClassVar[bool] = True

    def untrained(self, shape: Shape, layers: Sequence[Layer], seed: int) -> Network:
        return favour_blanks(Network.random(shape, layers, seed))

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

    def output_names(self) -> list[str]:
        return ["blank", *self.alphabet]

    def score(self, outputs: Ragged, targets: Ragged) -> float:
        pairs = zip(outputs, targets, strict=True)
        return float(np.mean([np.array_equal(spell(a), labels) for a, labels in pairs]))


class TextDecoder(_Decoder):
    """The next letter. What it scores are the probabilities that were given to the true ones."""

    kind: Literal["text"] = "text"
    alphabet: str = Field(min_length=1)
    metric: ClassVar[str] = "loss"
    losses: ClassVar[tuple[str, ...]] = ("cross-entropy",)
    has_places: ClassVar[bool] = True

    def untrained(self, shape: Shape, layers: Sequence[Layer], seed: int) -> Network:
        check_causal(layers, self.size)
        return start_at_zero(Network.random(shape, layers, seed))

    @property
    def size(self) -> int:
        return len(self.alphabet)

    def output_names(self) -> list[str]:
        return list(self.alphabet)

    def encode(self, answers: Array) -> Array:
        return np.array([*map(self.alphabet.index, answers)])

    def decode(self, outputs: Array) -> Array:
        letters: Array = np.array(self.output_names(), object)[outputs.argmax(axis=-1)]
        return letters

    def score(self, outputs: Array, targets: Array) -> float:
        """In nats for each letter."""
        return float(-np.log(np.maximum(outputs, 1e-38)).mean(dtype=np.float64))

    def baseline(self, targets: Array) -> float:
        """The loss of guessing each letter by how common it is."""
        return self.score(np.bincount(targets)[targets] / len(targets), targets)


Decoder = (
    ClassDecoder | BitsDecoder | NumberDecoder | NumbersDecoder | SequenceDecoder | TextDecoder
)
