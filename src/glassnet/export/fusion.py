"""A network as a small chip runs it: operations done together, in as little memory as will do."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from glassnet.export.lowering import Operation, Value
from glassnet.nn import Add, AvgPool, Conv, Dense, Layer, MaxPool
from glassnet.nn.layers.window import Pair

# What can be done to each number of a layer's output as soon as that number is known.
_FOLLOWERS: dict[type[Layer], tuple[type[Layer], ...]] = {
    Dense: (Add,),
    Conv: (Add, MaxPool, AvgPool),
    Add: (MaxPool, AvgPool),
    MaxPool: (MaxPool,),
    AvgPool: (AvgPool,),
}


class FusedOperation(NamedTuple):
    """A layer, a shortcut and pooling, or some of those. What lies between them is never stored."""

    parts: tuple[Operation, ...]

    @property
    def head(self) -> Operation | None:
        """The layer. Without one, the shortcut or the pooling takes the input as it is."""
        return None if type(self.parts[0].layer) in (Add, MaxPool, AvgPool) else self.parts[0]

    @property
    def add(self) -> Operation | None:
        return next((part for part in self.parts if type(part.layer) is Add), None)

    @property
    def tile(self) -> Pair:
        """Of all its pooling together."""
        pools = [part.layer for part in self.parts if type(part.layer) in (MaxPool, AvgPool)]
        down, across = (math.prod(pool.window().size[axis] for pool in pools) for axis in (0, 1))
        return down, across

    @property
    def pools_sums(self) -> bool:
        """Whether only a tile's largest sum needs activating, as the activation never falls."""
        first, last = self.parts[0].layer, self.parts[-1].layer
        return bool(self.head and not self.add and type(last) is MaxPool and first.f.never_falls)

    @property
    def inputs(self) -> tuple[Value, ...]:
        return self.parts[0].inputs[0], *(self.add.inputs[1:] if self.add else ())

    @property
    def output(self) -> Value:
        return self.parts[-1].output


def fuse(operations: Sequence[Operation]) -> list[FusedOperation]:
    uses = Counter(value.number for operation in operations for value in operation.inputs)
    fused: list[FusedOperation] = []
    for operation in operations:
        followers = _FOLLOWERS.get(type(fused[-1].parts[-1].layer), ()) if fused else ()
        joins = type(operation.layer) in followers and uses[operation.inputs[0].number] == 1
        fused.append(FusedOperation((*(fused.pop().parts if joins else ()), operation)))
    return fused


class _Span(NamedTuple):
    """A part of a buffer, measured from its start or, backwards, from its end."""

    is_from_end: bool
    near: int
    far: int


def plan_memory(fused: Sequence[FusedOperation], holds_input: bool) -> tuple[dict[int, int], int]:
    """Where each value starts in one buffer, by its number, and the length of that buffer.

    An output goes at the other end from its input, or over a shortcut that is needed no more.
    The network's output is not in the buffer.
    """
    last_use = {value.number: i for i, each in enumerate(fused) for value in each.inputs}
    length = math.prod(fused[0].inputs[0].shape) * holds_input
    spans = {0: _Span(False, 0, length)} if holds_input else {}
    for i, each in enumerate(fused[:-1]):
        source, shortcut = each.inputs[0].number, each.inputs[-1].number
        if shortcut != source and shortcut in spans and last_use[shortcut] == i:
            spans[each.output.number] = spans[shortcut]
            continue
        side = source in spans and not spans[source].is_from_end
        size, live = math.prod(each.output.shape), [s for n, s in spans.items() if last_use[n] >= i]
        near = 0
        for span in sorted(span for span in live if span.is_from_end == side):
            near = span.far if span.near < near + size else near  # the first gap that holds it
        spans[each.output.number] = _Span(side, near, near + size)
        opposite = max((span.far for span in live if span.is_from_end != side), default=0)
        length = max(length, near + size + opposite)
    return {n: length - s.far if s.is_from_end else s.near for n, s in spans.items()}, length
