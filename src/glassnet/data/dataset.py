"""What there is to learn, whatever files it came from."""

from dataclasses import dataclass

from glassnet.data.codecs import Decoder, Encoder
from glassnet.nn import Examples


@dataclass(frozen=True, eq=False)
class Dataset:
    """Encoded examples, with the encoder and decoder that a model of them will keep."""

    encoder: Encoder
    decoder: Decoder
    train: Examples
    test: Examples | None = None  # scored, but never learned from or used to choose anything
    built_in: str | None = None  # such as "mnist", if glassnet can produce these examples again
