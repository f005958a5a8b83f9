"""The built-in truth tables: XOR, the counter, the register."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.targets.decoders import BitsDecoder
from glassnet.data.targets.segments import SEGMENT_NAMES, segments_for
from glassnet.errors import GlassnetError, check_choice
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.tasks.source import DataSource

MAX_BOXES = 15
_DISPLAY = BitsDecoder(names=SEGMENT_NAMES, seven_segment=True)
_BUTTONS = {"up": [1, 0], "down": [0, 1], "hold": [0, 0]}
_REGISTER_INPUTS = (*SEGMENT_NAMES, "up", "down")


def xor() -> Dataset:
    rows = _all_patterns(2)
    encoder, decoder = (
        NumbersEncoder(names=("x1", "x2"), switches=True),
        BitsDecoder(names=("xor",)),
    )
    examples = Examples(encoder.encode(rows), decoder.encode(rows.sum(axis=1) % 2))
    return Dataset(encoder, decoder, examples, built_in="xor")


def counter(boxes: int = 9) -> Dataset:
    """Every way to tick the boxes, with the segments that show how many are ticked."""
    if not 1 <= boxes <= MAX_BOXES:
        raise GlassnetError(f"One display can count 1 to {MAX_BOXES} boxes, not {boxes}.")
    rows = _all_patterns(boxes)
    counts = rows.sum(axis=1)
    segments = np.array([segments_for(count) for count in range(boxes + 1)])[counts]
    # One pattern shows 0 and 126 show 4. Unless each count weighs the same, the rare ones are lost.
    weights = len(rows) / (boxes + 1) / np.bincount(counts)[counts]
    encoder = _switches(tuple(f"box {number + 1}" for number in range(boxes)))
    examples = Examples(encoder.encode(rows), _DISPLAY.encode(segments), weights.astype(np.float32))
    return Dataset(encoder, _DISPLAY, examples, built_in="counter")


def register() -> Dataset:
    """The display now and two buttons, with the display next. Both buttons together hold."""
    states = list(itertools.product(range(10), (0, 1), (0, 1)))
    rows = np.array([[*segments_for(digit), up, down] for digit, up, down in states])
    following = np.array([segments_for((digit + up - down) % 10) for digit, up, down in states])
    encoder = _switches(_REGISTER_INPUTS)
    examples = Examples(encoder.encode(rows), _DISPLAY.encode(following))
    return Dataset(encoder, _DISPLAY, examples, built_in="register")


def read_dataset(source: DataSource) -> Dataset:
    name = source.built_in
    source.allow_only(name, *(["boxes"] if name == "counter" else []))
    return replace(_table(name, source.options.own.get("boxes", 9)), name=name)


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    name = source.built_in
    dataset = _table(name, min(model.encoder.shape[0], MAX_BOXES))
    if (dataset.encoder, dataset.decoder) != (model.encoder, model.decoder):
        raise GlassnetError(f"This model does not have the inputs and outputs of {name}.")
    return dataset.train, []


def _table(name: str, boxes: int) -> Dataset:
    return counter(boxes) if name == "counter" else register() if name == "register" else xor()


def press(model: Model, presses: Iterable[str], start: int = 0) -> Iterator[Array]:
    """A register's seven outputs after each press. Fed back, they are its only state."""
    if tuple(model.encoder.input_names()) != _REGISTER_INPUTS:
        raise GlassnetError("This model has no buttons. `glassnet train register` makes one.")
    outputs = np.array(segments_for(start))
    for button in presses:
        check_choice("button", button, tuple(_BUTTONS))
        outputs = model.predict_proba([*outputs, *_BUTTONS[button]])[0]
        yield outputs


def _all_patterns(bits: int) -> Array:
    return np.array(list(itertools.product((0, 1), repeat=bits)))


def _switches(names: tuple[str, ...]) -> NumbersEncoder:
    """The network sees off as -1 and on as 1. With 0 for off, learning stalls."""
    return NumbersEncoder(names=names, centre=0.5, scale=0.5, switches=True)
