"""The right answers of a user's examples: classes, amounts or bits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from glassnet.data.curves import limits
from glassnet.data.dataset import Dataset, Subset
from glassnet.data.encoder import Encoder
from glassnet.data.notation import PLAIN, Notation
from glassnet.data.tables.values import centre_and_scale
from glassnet.data.targets.decoders import (
    BitsDecoder,
    ClassDecoder,
    ClassName,
    NumberDecoder,
    NumbersDecoder,
)
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.nn import Array
from glassnet.wording import listed

Task = Literal["classification", "regression"]

FEWEST = 10  # examples to learn from
_RARE = 5  # examples of a class
_FEW_CLASSES = 12
_MANY_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Targets:
    values: Array  # positions in `classes`; or, if there are none, amounts or rows of bits
    classes: tuple[ClassName, ...] = ()
    name: str = "value"
    notation: Notation = PLAIN

    @property
    def first(self) -> Array:
        """One answer for each example, where it has several."""
        return self.values.reshape(len(self.values), -1)[:, 0]

    def fit(self, rows: Array) -> BitsDecoder | ClassDecoder | NumberDecoder:
        if self.classes:
            return ClassDecoder(names=self.classes)
        if self.values.ndim == 2:
            return BitsDecoder(names=tuple(f"y{i + 1}" for i in range(self.values.shape[1])))
        centre, scale = centre_and_scale(self.values[rows])
        bounds = limits(self.values[rows])
        return NumberDecoder(
            name=self.name, centre=centre, scale=scale, limits=bounds, **dict(self.notation)
        )

    def dataset(
        self,
        encoder: Encoder,
        inputs: Callable[[Array], Array],
        train: Array,
        test: Array | None,
    ) -> Dataset:
        """`inputs` encodes the examples in some rows."""
        decoder = self.fit(train)

        def examples(rows: Array) -> Subset:
            values = self.values[rows]
            targets = values.astype(np.int32) if self.classes else decoder.encode(values)
            return Subset(inputs(rows), targets, encoder=encoder, decoder=decoder, rows=rows)

        return Dataset(encoder, decoder, examples(train), None if test is None else examples(test))

    def check_count(self, examples: int) -> None:
        if examples != len(self.values):
            raise GlassnetError(f"x has {examples:,} examples, but y has {len(self.values):,}.")

    def notes_on_file(self, file: File | None, noun: str, x: Array) -> tuple[str, ...]:
        """What a file of arrays turned out to hold."""
        if file is None:
            return ()
        if len(x) < FEWEST:
            raise GlassnetError(
                f"{file} has too few examples: {len(x)}. It takes {FEWEST} or more."
            )
        kind = f"{len(self.classes)} classes" if self.classes else "numbers to predict"
        summary = f"{len(x):,} {noun} of shape {x.shape[1:]}, and {kind}."
        return (summary, *self.notes_on_rare_classes(np.arange(len(x))))

    def classes_in_words(self) -> str:
        counts = np.bincount(self.values, minlength=len(self.classes))
        classes = [f"{name} ({count:,})" for name, count in zip(self.classes, counts, strict=True)]
        return f"{len(classes)} classes: {listed(classes)}"

    def notes_on_rare_classes(self, rows: Array) -> list[str]:
        if not self.classes:
            return []
        counts = np.bincount(self.values[rows], minlength=len(self.classes))
        rare = [f"{name} ({n})" for name, n in zip(self.classes, counts, strict=True) if n < _RARE]
        note = f"These classes have too few examples to be learned well: {listed(rare)}."
        return [note] if rare else []


@dataclass(frozen=True, eq=False)
class Amounts(Targets):
    """Several for each example. Each is scaled as it would be if it were the only one."""

    parts: tuple[Targets, ...] = ()

    @classmethod
    def of(cls, parts: Sequence[Targets]) -> "Amounts":
        values = np.column_stack([part.values for part in parts])
        return cls(values, name=", ".join(part.name for part in parts), parts=tuple(parts))

    def fit(self, rows: Array) -> Any:
        return NumbersDecoder.model_validate({"parts": [part.fit(rows) for part in self.parts]})


def looks_like_classes(numbers: Array, is_named_so: bool = False) -> bool:
    """Whether numbers stand for classes: a few whole ones that recur, or an even run of codes."""
    distinct, counts = np.unique(numbers, return_counts=True)
    if len(distinct) <= 2:
        return True
    if (distinct != distinct.round()).any() or len(distinct) > len(numbers) / 3:
        return False
    is_run = distinct[0] in (0, 1) and distinct[-1] - distinct[0] + 1 == len(distinct)
    is_even = counts.min() >= max(_RARE, counts.max() / 2)
    are_codes = is_run and is_even and len(distinct) <= _MANY_CLASSES
    return bool(len(distinct) <= _FEW_CLASSES or is_named_so or are_codes)
