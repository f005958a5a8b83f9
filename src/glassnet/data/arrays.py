"""A dataset from arrays that are already in memory."""

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.decoders import BitsDecoder, ClassDecoder
from glassnet.data.encoders import NumbersEncoder, finite_numbers
from glassnet.nn import Examples


def from_arrays(x: object, y: object) -> Dataset:
    """Rows of numbers with a class for each, or with a row of bits for each."""
    inputs, answers = finite_numbers(x), np.asarray(y)
    encoder = NumbersEncoder(names=tuple(f"x{i + 1}" for i in range(inputs.shape[1])))
    decoder = (
        ClassDecoder(names=tuple(np.unique(answers).tolist()))
        if answers.ndim == 1
        else BitsDecoder(names=tuple(f"y{i + 1}" for i in range(answers.shape[1])))
    )
    return Dataset(encoder, decoder, Examples(encoder.encode(inputs), decoder.encode(answers)))
