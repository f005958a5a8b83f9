"""What there is to learn, whatever files it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from glassnet.data.codecs import AnyEncoder, Decoder
from glassnet.nn import Array, Examples


class Decision(NamedTuple):
    """What became of one column of a table."""

    name: str
    role: str  # "target", "number", "date", "category", "pixels" or "set aside"
    detail: str


@dataclass(frozen=True, eq=False)
class Dataset:
    """Encoded examples, split for scoring, with the encoder and decoder that a model will keep."""

    encoder: AnyEncoder
    decoder: Decoder
    train: Examples
    test: Examples | None = None  # scored, but never learned from or used to choose anything
    built_in: str | None = None  # such as "mnist", if glassnet can produce these examples again
    folds: tuple["Dataset", ...] = ()  # to cross-validate on, where there is no test part
    name: str = "model"
    source: str | None = None  # the user's file or folder
    defaults: str | None = None  # which recipe suits it, if not the one for its encoder's kind
    notes: tuple[str, ...] = ()
    columns: tuple[Decision, ...] = ()


# Makes a dataset from the rows to learn from and the rows to test on, if any.
Builder = Callable[[Array, Array | None], Dataset]
