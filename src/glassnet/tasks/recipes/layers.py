"""Hidden layers as a user writes them, such as 16,16, conv8:5x5,pool,64 or 32,32,32,add2."""

import re
from collections.abc import Iterable
from typing import Any

from glassnet.errors import GlassnetError
from glassnet.nn import Add, AnyLayer, AvgPool, Conv, Dense, MaxPool
from glassnet.notes import Option

_NUMBER = r"([0-9]{1,30})"
_CONV = re.compile(rf"conv{_NUMBER}(?::{_NUMBER}(?:x{_NUMBER})?)?(?::stride{_NUMBER})?(:same)?")
_POOL = re.compile(rf"(pool|avg)(?::?{_NUMBER}(?:x{_NUMBER})?)?")


def read_layers(written: str | Iterable[int | str], activation: str) -> tuple[AnyLayer, ...]:
    """A network with convolutions learns far better with ReLU, so it gets that throughout."""
    if isinstance(written, str):
        words = written.lower().replace(",", " ").split()
        written = [] if words == ["none"] else words
    elif not isinstance(written, Iterable):
        raise _unreadable(written)
    items = list(written)
    if any(isinstance(item, str) and _CONV.fullmatch(item) for item in items):
        activation = "relu"
    return tuple(_layer(item, activation) for item in items)


def _layer(item: Any, activation: str) -> AnyLayer:
    if not isinstance(item, str):
        return Dense(item, activation)
    if re.fullmatch(rf"[-+]?{_NUMBER}", item):
        return Dense(int(item), activation)
    if found := _POOL.fullmatch(item):
        return (MaxPool if found[1] == "pool" else AvgPool)(_size(found[2], found[3], usual=2))
    if found := re.fullmatch(rf"add{_NUMBER}", item):
        return Add(int(found[1]))
    if found := _CONV.fullmatch(item):
        filters, down, across, stride, same = found.groups()
        size = _size(down, across, usual=3)
        return Conv(int(filters), size, activation, int(stride or 1), "same" if same else 0)
    raise _unreadable(item)


def _size(down: str | None, across: str | None, usual: int) -> int | tuple[int, int]:
    height = int(down or usual)
    width = int(across or height)
    return height if height == width else (height, width)


def _unreadable(item: object) -> GlassnetError:
    return GlassnetError(
        Option("layers"),
        " takes whole numbers, like 16,16, and for pictures also convolutions and pooling, like"
        " conv8:5x5:stride2,conv16:same,pool,avg,64. add2 is a shortcut around the two layers"
        f" before it. It cannot read {item!r}.",
    )
