"""The memory that an exported network needs."""

import math

import pytest

from glassnet.export.fusion import fuse, plan_memory
from glassnet.export.lowering import lower
from glassnet.nn import Add, AvgPool, Conv, Dense, Flatten, MaxPool, Network
from tests.export.models import residual_case

BLOCK = [Conv(4, padding="same"), Conv(4, 3, "linear", padding="same"), Add(2, "relu")]


@pytest.mark.parametrize(
    ("layers", "length"),
    [
        ([Flatten(), Dense(50), Dense(2), Dense(3), Dense(40)], 52),
        ([Conv(4, 1, "gelu"), MaxPool(), Conv(9, 1), AvgPool(4), Flatten()], 4 * 4 * 4 + 9),
        ([Conv(4, 1), *BLOCK, *BLOCK, *BLOCK, AvgPool(8), Flatten()], 2 * 8 * 8 * 4),
    ],
)
def test_it_needs_only_the_values_that_are_in_use_together(layers, length):
    network = Network.random((8, 8, 1), [*layers, Dense(2, "softmax")])
    assert plan_memory(fuse(lower(network)), holds_input=False)[1] == length


@pytest.mark.parametrize("holds_input", [False, True])
def test_no_value_is_overwritten_while_it_is_needed(holds_input):
    for seed in range(200):
        fused = fuse(lower(residual_case(seed)[0].network))
        starts, length = plan_memory(fused, holds_input)
        owners = [0] * length

        def cells(value, starts=starts):
            start = starts.get(value.number)
            return [] if start is None else range(start, start + math.prod(value.shape))

        for each in fused:
            assert all(owners[i] == value.number for value in each.inputs for i in cells(value))
            assert not {*cells(each.output)} & {*cells(each.inputs[0])}
            for i in cells(each.output):
                owners[i] = each.output.number
