"""Checked examples, in the forms that kernels read, and the calls that read them."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.ops import losses
from glassnet.kernels.ops.copying import deliver, fetch
from glassnet.kernels.ops.ctc import ctc, scratch_size
from glassnet.kernels.ops.skipping import skipping_calls
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.vectors import LANES
from glassnet.kernels.sparse.packing import SparseRows, is_sparse, packing, sparse_rows
from glassnet.kernels.stages.layers import starts_dense
from glassnet.kernels.stages.memory import Buffer, padded
from glassnet.nn import Array, Examples, Network, Ragged
from glassnet.nn.arrays import aligned_zeros
from glassnet.nn.checks import check_examples, check_inputs
from glassnet.nn.hyperparameters import Hyperparameters

MAX_CTC_STATES = 500_000_000  # a strip's columns times twice its labels

LOSSES: dict[str, Call] = {
    "cross-entropy": (losses.cross_entropy,),
    "binary-cross-entropy": (losses.at_each_output, losses.binary_cross_entropy),
    "squared-error": (losses.at_each_output, losses.squared_error),
    "ctc": (ctc,),
}


class InputFeed:
    """Whatever is used as an index is copied before it is checked, so it cannot change later."""

    def __init__(self, network: Network, inputs: Array | Ragged, is_sample: bool = False) -> None:
        """A sample only shows what the real inputs will be like, so it is never packed."""
        self.is_sample = is_sample
        inputs = _with_own_starts(inputs)
        check_inputs(inputs, network)
        self.count, self.shape = len(inputs), network.input_shape
        self.widths: Array | None = None  # of strips, in steps: columns of the last layer
        self._steps, self._as_floats = 0, network.as_floats
        self.is_sparse, self.nonzero = False, 0
        self._packed: dict[int, list[SparseRows]] = {}
        if isinstance(inputs, Ragged):
            stride = network.strides[-1]
            self.values, self.starts = np.ascontiguousarray(inputs.values), inputs.starts // stride
            self.widths = inputs.lengths // stride
            self._steps = int(self.widths.max(initial=1))
            self.shape = (self.shape[0], self._steps * stride, self.shape[-1])
            return
        self.values, self.starts = np.ascontiguousarray(inputs), np.zeros(0, np.int64)
        if starts_dense(network) and (not is_sample or inputs.dtype == np.uint8):
            self.values = self.values.reshape(self.count, math.prod(self.shape))
            self.nonzero = int(np.count_nonzero(self.values))
            neurons = len(network.biases[network.weighted[0]])
            self.is_sparse = is_sparse(self.values, self.nonzero, neurons, only_predicts=is_sample)

    def packed(self, parts: int) -> list[SparseRows]:
        if parts not in self._packed:
            self._packed[parts] = sparse_rows(self.values, self.nonzero, parts)
        return self._packed[parts]

    def pack_in_steps(self) -> Iterator[None]:
        """Prepare `packed(1)`, if the inputs are sparse."""
        if self.is_sparse and 1 not in self._packed:
            for rows in packing(self.values, self.nonzero, slice(0, self.values.shape[1])):  # noqa: B007
                yield
            self._packed[1] = [rows]

    def fetch(self, examples: int) -> tuple[Call, Buffer]:
        """A buffer for a chunk's inputs, and the call that fills it."""
        x = Buffer.zeros(examples, self.shape, self.shape[-1], self._steps)
        scale = self._as_floats(np.ones(1, self.values.dtype))
        source = (self.values, 64 // self.values.itemsize, scale)
        return (fetch, *source, x.values, x.size, self.starts, x.is_strip), x

    def deliver(self, z: Buffer, outputs: Array) -> Call:
        return deliver, z.values, z.pixels, z.pitch, outputs, z.channels, self.starts, z.is_strip


class TargetFeed:
    def __init__(
        self,
        network: Network,
        examples: Examples,
        loss: str,
        settings: Hyperparameters,
        inputs: InputFeed,
    ) -> None:
        targets = _with_own_starts(examples.targets)
        if isinstance(targets, Ragged):
            targets = Ragged(targets.values.copy(), targets.starts)
        check_examples(replace(examples, targets=targets), network, loss)
        if len(targets) != inputs.count:
            raise GlassnetError("The examples have changed since they were first used.")
        self._loss, self._smoothing, self._widths = loss, settings.label_smoothing, inputs.widths
        self._hints, self._settings = examples.hints, settings
        weights = np.ones(1) if examples.weights is None else examples.weights
        places = 1 if loss == "ctc" else math.prod(network.shapes[-1][:-1])  # a cost is their mean
        self._weights = (np.array(weights / places, np.float32), examples.weights is not None)

        self._targets: Array | Ragged
        if isinstance(targets, Ragged):
            self._targets = Ragged(targets.values.astype(np.int64), targets.starts)
        elif targets.ndim in (1, 3):
            self._targets = targets.astype(np.float32, "C")
        else:
            self._targets = _widened(targets, padded(targets.shape[-1]))

    def loss_calls(self, output: Buffer, delta: Buffer) -> list[Call]:
        """The calls that add up the chunk's cost, and fill `delta`."""
        targets, numbers = self._targets, np.arange(output.pitch, dtype=np.float32)
        real = (numbers < output.channels).astype(np.float32)
        answers = (output.values, delta.values, output.pitch, delta.pixels, real)
        call: Call = (*LOSSES[self._loss], *answers, *self._weights)
        if isinstance(targets, Ragged):
            return [(*call, targets.values, targets.starts, self._ctc_scratch(targets))]
        wanted: Call
        if targets.ndim in (1, 3):
            low = self._smoothing / output.channels
            levels = np.array([low, low + 1 - self._smoothing], np.float32)
            wanted = (losses.one_hot, *answers, targets, numbers, levels)
        else:
            source = (targets, LANES, np.ones(1, np.float32))
            wanted = fetch, *source, delta.values, delta.size, np.zeros(0, np.int64), False
        if self._loss == "cross-entropy":
            call += (aligned_zeros(2 * (delta.examples * delta.pixels + LANES)),)
        return [wanted, call]

    def skipping_calls(self, delta: Buffer, movable: list[Buffer]) -> list[Call]:
        """The calls that leave out learned examples, if the settings ask for that."""
        if not self._settings.skip_within or delta.is_strip:
            return []
        movable = movable if self._hints is None else []
        return skipping_calls(delta, self._settings.skip_within, self._weights, movable)

    def auxiliary_calls(self, a: Array, delta: Buffer) -> list[Call]:
        """The calls that add to the second hidden layer's delta, if the examples have hints."""
        if self._hints is None:
            return []
        pulls = self._settings.weights_of_hints(self._hints.shape[1])
        hints, pulls = (_widened(each, delta.pitch) for each in (self._hints, pulls))
        answers = (a, delta.values, delta.pitch, 1, pulls)
        return [(losses.auxiliary_loss, *answers, *self._weights, hints)]

    def _ctc_scratch(self, labels: Ragged) -> Array:
        size = int(scratch_size(self._widths, labels.lengths).max(initial=0))
        if size > MAX_CTC_STATES:
            raise GlassnetError(
                f"A strip and its labels make {size:,} states to align, and the limit is"
                f" {MAX_CTC_STATES:,}. Train on shorter ones."
            )
        return aligned_zeros(size)


def _widened(values: Array, width: int) -> Array:
    """As floats, with zeros at the end of the last axis."""
    wide = np.zeros((*values.shape[:-1], width), np.float32)
    wide[..., : values.shape[-1]] = values
    return wide


def _with_own_starts(batch: Array | Ragged) -> Array | Ragged:
    if isinstance(batch, Ragged):
        return Ragged(batch.values, batch.starts.astype(np.int64))
    return batch
