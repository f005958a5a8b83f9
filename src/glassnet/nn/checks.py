"""Whether examples suit a network."""

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.arrays import ANY_WIDTH, Array, is_finite, shape_text
from glassnet.nn.examples import Examples
from glassnet.nn.layers.embedding import Embedding
from glassnet.nn.losses import loss_named
from glassnet.nn.network import Network
from glassnet.nn.ragged import Ragged


def check_network(network: Network) -> None:
    """Raise unless it is whole: its arrays fit its layers, and it ends in neurons.

    A user may have put in arrays of float64, which become float32 as in a model file.
    """
    if 0 in network.layers[-1].weight_shape(network.shapes[-2]):
        raise GlassnetError("The last layer must be one with neurons, such as Dense or Conv.")
    for arrays in (network.weights, network.biases):
        arrays[:] = [np.asarray(array, np.float32) for array in arrays]


def check_examples(examples: Examples, network: Network, loss: str) -> None:
    """Raise unless this network can learn from these examples under this loss."""
    check_network(network)
    if (activation := network.layers[-1].activation) not in loss_named(loss).activations:
        wanted = " or ".join(loss_named(loss).activations)
        raise GlassnetError(f"The {loss} loss needs a {wanted} last layer, not {activation}.")
    check_inputs(examples.inputs, network)
    output, targets = network.shapes[-1], examples.targets
    is_strip = ANY_WIDTH in output
    if (loss == "ctc") != is_strip or isinstance(targets, Ragged) != is_strip:
        raise GlassnetError("Strips, sequences of labels and the ctc loss go together.")
    if isinstance(targets, Ragged):
        _check_starts(targets, shortest=0)
        _check_labels(targets.values, 1, output[-1])
    elif targets.shape[1:] == output[:-1]:
        _check_labels(targets.ravel(), 0, output[-1])
    elif targets.shape[1:] != output or not np.isfinite(targets).all():
        raise GlassnetError(f"Each target must be {shape_text(output)} finite numbers.")
    weights = examples.weights
    if weights is not None and not (weights.ndim == 1 and np.isfinite(weights).all()):
        raise GlassnetError("Each example's weight must be one finite number.")
    if examples.hints is not None:
        _check_hints(examples.hints, network)


def _check_hints(hints: Array, network: Network) -> None:
    if len(network.weighted) < 3 or not network.is_dense:
        raise GlassnetError("Hints are for the second of two or more dense hidden layers.")
    neurons = len(network.biases[network.weighted[1]])
    if hints.ndim != 2 or hints.shape[1] > neurons or not np.isfinite(hints).all():
        raise GlassnetError(f"Each example's hints must be at most {neurons} finite numbers.")


def check_inputs(inputs: Array | Ragged, network: Network) -> None:
    """Raise unless `inputs` is a batch of finite examples that the network takes."""
    shape = network.input_shape
    if isinstance(inputs, Ragged):
        _check_starts(inputs, shortest=1)
        if (inputs.starts % (stride := network.strides[-1])).any():
            raise GlassnetError(f"This network takes strips whose width is a multiple of {stride}.")
        values, found = inputs.values, (1, ANY_WIDTH, *inputs.values.shape[1:])
        if ANY_WIDTH in shape:  # a column's pixels follow one another
            shape = (1, ANY_WIDTH, shape[0] * shape[2])
    else:
        values, found = inputs, inputs.shape[1:]
    if found != shape:
        raise GlassnetError(f"The network takes inputs of shape {shape}, not {found}.")
    if values.dtype not in (np.float32, np.uint8):
        raise GlassnetError(f"Encoded inputs must be float32 or uint8, not {values.dtype}.")
    if values.dtype == np.float32 and not is_finite(values):
        raise GlassnetError("The inputs contain NaN or infinity. Remove or fill those values.")
    if isinstance(first := network.layers[0], Embedding) and values.size:
        is_whole = values.dtype == np.uint8 or (values == np.rint(values)).all()
        if not (is_whole and 0 <= values.min() <= values.max() < first.tokens):
            raise GlassnetError(f"Tokens must be whole numbers from 0 to {first.tokens - 1}.")


def _check_labels(labels: Array, first: int, end: int) -> None:
    is_whole = labels.ndim == 1 and labels.dtype.kind in "iu"
    if not is_whole or (labels.size and not first <= labels.min() <= labels.max() < end):
        raise GlassnetError(f"Labels must be whole numbers from {first} to {end - 1}.")


def _check_starts(ragged: Ragged, shortest: int) -> None:
    starts = ragged.starts
    is_list = starts.ndim == 1 and starts.dtype.kind == "i" and starts.size > 0
    if not is_list or starts[0] != 0 or starts[-1] != len(ragged.values):
        raise GlassnetError("A ragged array's starts must run from 0 to the number of values.")
    if (ragged.lengths < shortest).any():
        raise GlassnetError(f"Each item of this ragged array needs a length of {shortest} or more.")
