"""Decides how a batch is cut up: among threads, and into chunks that fit in the cache."""

import math
from typing import NamedTuple

from glassnet.kernels.runtime import threads
from glassnet.kernels.stages.feeding import InputFeed
from glassnet.kernels.stages.layers import fused_pools
from glassnet.kernels.stages.memory import padded
from glassnet.nn import Network

_CHUNK_FLOATS = 100_000  # a chunk's activations should stay in a core's own cache
_CHUNK_PLACES = 96
_PIECE = 20_000_000  # multiplications
_CHUNK_SIZES = range(12, 133, 6)  # products work on six rows at a time

# In multiplications: what makes a thread worth its waiting.
_SHARE_OF_EXAMPLES, _SHARE_OF_PREDICTIONS = 250_000, 1_000_000
_FIRST_SPLIT_OF_COLUMNS, _FURTHER_SHARE_OF_COLUMNS = 40_000, 4_000_000
_LARGEST_SPLIT_BATCH = 256  # above this, copies of the gradient cost little beside the batch


class Partition(NamedTuple):
    shards: int
    chunk_size: int


def by_examples(network: Network, inputs: InputFeed, batch_size: int) -> Partition:
    """Each shard takes some of the examples, and has its own copy of the gradient."""
    least = max(_SHARE_OF_EXAMPLES, 4 * network.parameters)
    return _partition(
        network, inputs, batch_size, _example_shards(network, inputs, batch_size, least)
    )


def for_predicting(network: Network, inputs: InputFeed, count: int) -> Partition:
    shards = _example_shards(network, inputs, count, _SHARE_OF_PREDICTIONS)
    # With several chunks for each thread, one that starts late can leave some to the others.
    pieces = 1 if shards == 1 else 4 * shards
    size, rows = _partition(network, inputs, count, pieces).chunk_size, _CHUNK_SIZES.step
    if network.is_dense and count > rows * shards > rows:  # an example is one row of a product
        size += -size % rows
    return Partition(shards, size)


def piece_size(network: Network, inputs: InputFeed, chunk_size: int) -> int:
    """The examples, in whole chunks, that a browser learns from in about 15 ms."""
    return chunk_size * max(1, int(_PIECE // (chunk_size * sum(_work(network, inputs)) + 1)))


def _partition(network: Network, inputs: InputFeed, batch_size: int, shards: int) -> Partition:
    if inputs.widths is not None:
        return Partition(shards, 1)
    if network.layers[0].takes_tokens:  # one text already has many rows for a product
        return Partition(shards, max(1, _CHUNK_PLACES // network.input_shape[1]))
    pools = fused_pools(network)
    kept = (shape for i, shape in enumerate(network.shapes[1:]) if i not in pools)
    floats = sum(math.prod(shape[:-1]) * padded(shape[-1]) for shape in kept)
    fitting = [size for size in _CHUNK_SIZES if size * floats <= _CHUNK_FLOATS]
    chunk_size = max(fitting, default=_CHUNK_SIZES[0] if floats < 10 * _CHUNK_FLOATS else 1)
    share = -(-batch_size // shards)
    return Partition(shards, max(1, share if share <= 1.5 * chunk_size else chunk_size))


def column_shards(network: Network, inputs: InputFeed, batch_size: int) -> int:
    """How many shards should each take some of the inputs, with their weights. 1 means none.

    That suits a sparse first layer that is most of the work, as no weight then moves between cores.
    """
    first, rest = _work(network, inputs)
    is_worthwhile = first >= 5 * rest and first * batch_size >= _FIRST_SPLIT_OF_COLUMNS
    if not (inputs.is_sparse and is_worthwhile and batch_size <= _LARGEST_SPLIT_BATCH):
        return 1
    return min(max(2, int(first * batch_size // _FURTHER_SHARE_OF_COLUMNS)), threads.available())


def _example_shards(network: Network, inputs: InputFeed, batch_size: int, least: int) -> int:
    worthwhile = sum(_work(network, inputs)) * batch_size // least
    return int(max(1, min(worthwhile, batch_size, threads.available())))


def _work(network: Network, inputs: InputFeed) -> tuple[float, float]:
    """One example's multiplications: in a sparse first layer, and in all the others."""
    if inputs.widths is not None:
        return 0, network.multiplications * len(inputs.values) / max(inputs.count, 1)
    if not inputs.is_sparse:
        return 0, network.multiplications
    first = network.weights[network.weighted[0]]
    visited = inputs.nonzero / max(inputs.count, 1) * first.shape[1]
    return 2 * visited, network.multiplications - first.size  # a visit costs about double
