"""What there is to learn, whatever files it came from."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from glassnet.data.encoder import Encoder
from glassnet.data.targets.decoders import Decoder
from glassnet.displayable import Displayable
from glassnet.nn import Array, Examples, Network
from glassnet.nn.arrays import shape_text
from glassnet.wording import counted

# Encodes all of the user's examples with any encoder. It gives an array, or `Encoded`.
Raw = Callable[[Encoder], Any]


class Decision(NamedTuple):
    """What became of one column of a table."""

    name: str
    role: str  # "target", "number", "date", "category", "pixels" or "set aside"
    detail: str


SplitKind = Literal["random", "group", "time"]


class Split(NamedTuple):
    """How the examples were parted for scoring."""

    kind: SplitKind | Literal["given", "end"]  # a test set of the user's, or the end of a text
    reason: str  # one sentence for the user


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Subset(Examples):
    """A dataset's examples, which know how they were encoded, so that any model can take them."""

    encoder: Encoder
    decoder: Decoder
    raw: Raw | None = None
    rows: Array | None = None  # which of the raw examples these are, if not all

    def __repr__(self) -> str:
        return f"<Examples: {len(self):,}, each of {shape_text(self.encoder.shape)} inputs>"

    def take(self, rows: Array) -> "Subset":
        taken = super().take(rows)
        kept = (np.arange(len(self)) if self.rows is None else self.rows)[rows]
        return replace(self, **vars(taken), rows=kept)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Displayable):
    """Encoded examples, split for scoring, with the encoder and decoder that a model will keep."""

    encoder: Encoder
    decoder: Decoder
    train: Examples
    test: Examples | None = None  # scored, but never learned from or used to choose anything
    built_in: str | None = None  # such as "mnist", if glassnet can produce these examples again
    folds: Sequence["Dataset"] = ()  # to cross-validate on, where there is no test set
    name: str = "model"
    source: str | None = None  # the user's file or folder
    defaults: str | None = None  # which recipe suits it, if not the one for its encoder's kind
    notes: tuple[str, ...] = ()
    remedy: str = ""  # what to try if it is learned no better than by guessing, if that is known
    columns: tuple[Decision, ...] = ()
    split: Split | None = None
    # For each training example, a number that it shares with those it must not be parted from.
    groups: Array | None = None
    start: Network | None = None  # weights to go on from
    # Makes up more examples from those that a run learns from, so that none crosses a split.
    copies: Callable[[Subset], Examples] | None = None
    # Encodes some training examples afresh, and others as a test, if the answers shaped the inputs.
    refit: "Builder | None" = None
    # The same examples without a pretrained base, for a user who brings layers of their own.
    from_nothing: Callable[[], "Dataset"] | None = None

    def __post_init__(self) -> None:
        codecs = {"encoder": self.encoder, "decoder": self.decoder}
        for name in ("train", "test"):
            if (examples := getattr(self, name)) is not None:
                object.__setattr__(self, name, Subset(**vars(examples) | codecs))

    def without_base(self) -> "Dataset":
        if not self.from_nothing:
            return self
        return replace(self.from_nothing(), name=self.name, source=self.source)

    def __repr__(self) -> str:
        tested = f"{len(self.test):,} to test on" if self.test else "no test set"
        tested = f"cross-validated in {len(self.folds)} folds" if self.folds else tested
        words = {"class": "class", "bits": "bit", "sequence": "symbol", "text": "letter"}
        word = words.get(self.decoder.kind)
        inputs, answers = (
            shape_text(self.encoder.shape),
            counted(self.decoder.size, word or "amount"),
        )
        learned = counted(len(self.train), "example")
        return f"<Dataset: {learned}, {tested}; {inputs} inputs, {answers}>"

    @property
    def size(self) -> int:
        """How much of it there is, as a user would count."""
        return len(self.train) + len(self.test or ())

    @cached_property
    def digest(self) -> str | None:
        """By which a model knows the examples that it learned, if all of them were also scored."""
        return digest_of(self.train) if self.folds else None

    def with_raw(self, raw: Raw) -> "Dataset":
        """Keep the way back to the user's examples, for a model with another encoder."""
        subsets = {"train": self.train, "test": self.test}
        kept: Any = {
            name: replace(s, raw=s.raw or raw)
            for name, s in subsets.items()
            if isinstance(s, Subset)
        }
        folds = Folds(lambda fold: fold.with_raw(raw), self.folds)
        return replace(self, **kept, folds=folds if isinstance(self.folds, Folds) else (*folds,))


@dataclass(frozen=True)
class Folds(Sequence[Dataset]):
    """Each is made anew whenever it is wanted, as five copies of large inputs would fill memory."""

    make: Callable[[Any], Dataset]
    sources: Sequence[Any]

    def __len__(self) -> int:
        return len(self.sources)

    def __getitem__(self, i: Any) -> Any:
        return self.make(self.sources[i])


def digest_of(examples: Examples) -> str | None:
    if not isinstance(examples.inputs, np.ndarray):
        return None
    return hashlib.sha256(np.ascontiguousarray(examples.inputs).data).hexdigest()[:12]


# Makes a dataset from the rows to learn from and the rows to test on, if any.
Builder = Callable[[Array, Array | None], Dataset]
