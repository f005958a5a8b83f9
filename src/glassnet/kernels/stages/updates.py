"""The optimizers as kernel calls."""

from itertools import pairwise

import numpy as np

from glassnet.kernels.ops import optimizers
from glassnet.kernels.ops.copying import clear
from glassnet.kernels.ops.strokes import StrokeTable
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.stages.compiled_layer import matmul
from glassnet.kernels.stages.memory import Parameters, matrix_of_zeros, padded
from glassnet.nn import Array, Network
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.optimizers import MUON_POLYNOMIAL, MUON_SCALE, MUON_STEPS, UpdateRule
from glassnet.nn.strokes import Strokes

_BIASES = -1


class Optimizer:
    """The parameters, their running averages, and the calls that update them."""

    def __init__(self, network: Network, settings: Hyperparameters, frozen: int) -> None:
        self.parameters, self._network = Parameters(network), network
        self.averages = matrix_of_zeros(2, self.parameters.values.size)
        self._rules, self._bias_rule = settings.update_rules(network, frozen), settings.bias_rule
        # The calls read these as they run: a row for each layer's weights, and the last for biases.
        self.factors = np.zeros((len(network.layers) + 1, 3), np.float32)
        self.set_factors(settings, frozen)
        self._strokes = (
            {network.weighted[0]: StrokeTable(Strokes(network))} if settings.strokes else {}
        )

    def set_factors(self, settings: Hyperparameters, frozen: int) -> None:
        rules = settings.update_rules(self._network, frozen) | {_BIASES: settings.bias_rule}
        for i, rule in rules.items():
            self.factors[i] = rule.l1, rule.decay, rule.momentum

    def calls(self, gradients: Array, span: slice) -> list[Call]:
        """Update that span by the sum of the rows of `gradients`.

        Strokes, and Muon's matrices, are updated whole by the span in which their middle lies.
        """
        calls, values = list[Call](), self.parameters.values
        for i, rule in self._rules.items():
            own = self.parameters.weight_spans[i]
            ours = span.start <= (own.start + own.stop) // 2 < span.stop
            if i in self._strokes:
                calls += _stroke_calls(self._strokes[i], rule, values, gradients) if ours else []
            elif rule.optimizer == "muon":
                calls += self._muon_calls(i, gradients) if ours else []
            else:
                calls += self._plain_calls(i, gradients, own, span)
        biases = slice(own.stop, values.size)
        return calls + self._plain_calls(_BIASES, gradients, biases, span)

    def _plain_calls(self, i: int, gradients: Array, own: slice, span: slice) -> list[Call]:
        both = slice(max(own.start, span.start), min(own.stop, span.stop))
        w = self.parameters.values[both]
        name, factors = self._rules.get(i, self._bias_rule).optimizer, self.factors[i]
        call = _step(name, factors, w, _rows(gradients, both), self.averages[:, both])
        return [call] if w.size else []

    def _muon_calls(self, i: int, gradients: Array) -> list[Call]:
        span, neurons = self.parameters.weight_spans[i], len(self._network.biases[i])
        w, inputs = self.parameters.values[span], self._network.weights[i].size // neurons
        x, direction = (matrix_of_zeros(padded(inputs), padded(neurons)) for _ in range(2))
        return [
            (optimizers.nesterov, x, w.size, *_rows(gradients, span), self.averages[0, span]),
            *_orthogonalising(x, MUON_SCALE * max(inputs, neurons) ** 0.5, direction),
            _step("sgd", self.factors[i], w, (direction, 1, 0), self.averages[1:, span]),
        ]


def _rows(gradients: Array, span: slice) -> Call:
    return gradients[0, span], *gradients.shape


def _step(
    name: str, factors: Array, values: Array, gradients: Call, averages: Array | list[Array]
) -> Call:
    kernel, count = (optimizers.adam, 2) if name == "adam" else (optimizers.sgd, 1)
    return kernel, values, values.size, *gradients, factors, *averages[:count]


def _stroke_calls(table: StrokeTable, rule: UpdateRule, w: Array, gradients: Array) -> list[Call]:
    factors = np.array([rule.l1, 0, rule.momentum], np.float32)
    move = _step(rule.optimizer, factors, table.numbers, (table.gradient, 1, 0), table.averages)
    clearing = [(clear, gradient, table.weight_count) for gradient in gradients]
    return [table.gradient_call(gradients), move, table.drawing_call(w), *clearing]


def _orthogonalising(x: Array, scale: float, result: Array) -> list[Call]:
    """As nn.optimizers.orthogonalised, but the steps are multiplied up on x's shorter side."""
    side, is_wide = min(x.shape), len(x) < x.shape[1]
    stack = matrix_of_zeros(4, side * side)
    identity, gram, square, step = stack.reshape(4, side, side)
    products = matrix_of_zeros((1 + MUON_STEPS) * side, side).reshape(-1, side, side)
    identity[:], products[0] = np.eye(side), scale * np.eye(side)
    polynomial = np.array([MUON_POLYNOMIAL], np.float32)
    tall = matrix_of_zeros(*x.T.shape) if is_wide else x
    calls = [matmul(x.T, identity, tall)] * is_wide + [matmul(tall.T, tall, gram)]
    for earlier, product in pairwise(products):
        calls += [matmul(gram, gram, square), matmul(polynomial, stack[:3], stack[3:])]
        calls.append(matmul(earlier, step, product))
        calls += [matmul(step, gram, square), matmul(square, step, gram)]  # for the next step
    return [*calls[:-2], matmul(product, x, result) if is_wide else matmul(x, product, result)]
