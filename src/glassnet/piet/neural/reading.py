"""What the network makes of one picture."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glassnet.data.codels import Codels
from glassnet.data.targets.decoders import SequenceDecoder
from glassnet.errors import GlassnetError
from glassnet.kinds.piet.encoder import PietEncoder, column_features
from glassnet.model import SHIPPED_MODELS, load
from glassnet.nn import Array
from glassnet.nn.ctc import BLANK

SHIPPED_READER = SHIPPED_MODELS / "piet.safetensors"


class Symbol(NamedTuple):
    command: str
    column: int  # where the network was surest of it
    probability: float


class Reading(NamedTuple):
    symbols: list[Symbol]
    confidence: float  # from 0 to 1: the network's own odds that it has every command right
    is_familiar: bool  # whether the picture is like those that it learned from

    @property
    def brainfuck(self) -> str:
        return "".join(symbol.command for symbol in self.symbols)


class Reader:
    def __init__(self, path: Path | None = None) -> None:
        self._model = load(path or SHIPPED_READER)
        encoder, decoder = self._model.encoder, self._model.decoder
        if not isinstance(encoder, PietEncoder) or not isinstance(decoder, SequenceDecoder):
            raise GlassnetError(f"{path} does not read Piet. `glassnet piet train` makes one.")
        self._encoder, self._alphabet = encoder, decoder.alphabet

    def read(self, codels: Codels) -> Reading:
        columns = column_features(codels)
        odds = self._model.outputs(self._encoder.strips([columns]))[0]  # (columns, symbols)
        symbols = _symbols(odds, self._alphabet)
        confidence = math.prod(s.probability for s in symbols) * _odds_of_no_more(odds)
        return Reading(symbols, confidence, self._encoder.is_familiar(columns))


def _symbols(odds: Array, alphabet: str) -> list[Symbol]:
    """One for each run of columns that agree on a command."""
    path = odds.argmax(axis=1)
    starts = np.flatnonzero(np.diff(path, prepend=-1)).tolist()
    symbols = []
    for start, end in zip(starts, [*starts[1:], len(path)], strict=True):
        if (label := path[start]) != BLANK:
            peak = start + int(odds[start:end, label].argmax())
            symbols.append(Symbol(alphabet[label - 1], peak, float(odds[peak, label])))
    return symbols


def _odds_of_no_more(odds: Array) -> float:
    """That no blank column hides a command. Beside a command, more of the same adds nothing."""
    path = np.pad(odds.argmax(axis=1), 1, constant_values=BLANK)
    blanks = np.flatnonzero(path[1:-1] == BLANK)
    before, after = path[blanks], path[blanks + 2]
    harmless = odds[blanks, BLANK].astype(np.float64)
    for neighbour in (before, after):
        harmless += odds[blanks, neighbour] * ((neighbour != BLANK) & (before != after))
    return float(np.minimum(harmless, 1).prod())
