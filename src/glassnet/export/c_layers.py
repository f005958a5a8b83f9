"""The network as C: the weights and a function for each layer, with every size spelled out."""

from typing import assert_never

import numpy as np

from glassnet.errors import entry_for
from glassnet.export import c_text as c
from glassnet.export.stages import Stage
from glassnet.nn.activations import GELU_C, GELU_K, LEAK
from glassnet.nn.arrays import shape_text
from glassnet.nn.quantised import Grid

_GELU_GATE = f"expf(-z * ({GELU_K:.9}f + {GELU_C:.9}f * z * z))"
ACTIVATIONS = {
    "sigmoid": "1.0f / (1.0f + expf(z < -80.0f ? 80.0f : -z))",
    "tanh": "tanhf(z)",
    "relu": "z > 0.0f ? z : 0.0f",
    "leaky-relu": f"z > 0.0f ? z : {LEAK}f * z",
    "gelu": f"z < -9.0f ? 0.0f : z / (1.0f + {_GELU_GATE})",
    "linear": None,
    "softmax": None,  # it waits until all the sums are known
}


def level(name: str, value: str, grid: Grid | None) -> str:
    """The C for rounding a value onto a grid, if there is one."""
    if grid is None:
        return value
    [per_unit] = c.literals(np.array([1 / grid.step], np.float32))
    return f"{name}_level({value} * {per_unit}{f' + {grid.zero}.0f' if grid.zero else ''})"


class StageCode:
    """Writes one stage. `name` is the header's prefix, and stages are numbered from 1."""

    def __init__(self, stage: Stage, name: str, number: int) -> None:
        entry_for(ACTIVATIONS, stage.step.activation, "C")
        self.stage, self.name, self.number = stage, name, number
        self.function_name = f"{name}_layer{number}"
        self._sum_type = "int32_t" if stage.rounded and stage.takes_bytes else "float"

    def arrays(self) -> list[str]:
        return [
            c.array(f"{self.name}_{role}{self.number}", values, f"{self.name.upper()}_FLASH")
            for role, values in self.stage.arrays.items()
        ]

    def functions(self) -> list[str]:
        stage = self.stage
        signature = (
            f"void {self.function_name}(const {stage.input_type} *in, {stage.output_type} *out)"
        )
        match stage.step.kind:
            case "dense":
                return [c.function(self._summary(), signature, [self._dense_loop()])]
            case "conv":
                layer = c.function(self._summary(), signature, [self._conv_loop()])
                return [self._patch_function(), layer]
            case "pool":
                return [c.function(self._summary(), signature, [self._pool_loop()])]
            case _:
                assert_never(stage.step.kind)

    def _summary(self) -> str:
        stage, step = self.stage, self.stage.step
        parts = [] if step.kind == "pool" else [step.about]
        if stage.pool != (1, 1):
            parts.append(f"the largest of each {shape_text(stage.pool)} tile")
        shapes = f"{shape_text(step.input_shape)} values in, {shape_text(stage.output_shape)} out"
        return f"Layer {self.number}: {', then '.join(parts)}.\n{shapes}."

    def _dense_loop(self) -> str:
        inputs, neurons = self.stage.step.weights.shape
        add = c.loop("i", inputs, [self._add("in[i]", "i")])
        return c.loop("k", neurons, [f"{self._sum_type} sum = 0;", add, *self._finish()])

    def _conv_loop(self) -> str:
        patch = f"{self.name}_patch{self.number}(in, {{}}, {{}}, k)"
        return self._over_outputs([*self._largest(self._sum_type, patch), *self._finish()])

    def _pool_loop(self) -> str:
        _, width, channels = self.stage.step.input_shape
        pixel = f"in[(({{}}) * {width} + {{}}) * {channels} + k]"
        return self._over_outputs([*self._largest(self.stage.input_type, pixel), "*out++ = sum;"])

    def _over_outputs(self, lines: list[str]) -> str:
        rows, columns, channels = self.stage.output_shape
        return c.loop("row", rows, [c.loop("column", columns, [c.loop("k", channels, lines)])])

    def _largest(self, c_type: str, value: str) -> list[str]:
        """Set `sum` to the largest value in a tile. `value` has gaps for a row and a column."""
        down, across = self.stage.pool
        if (down, across) == (1, 1):
            return [f"{c_type} sum = {value.format('row', 'column')};"]
        place = f"row * {down} + i / {across}", f"column * {across} + i % {across}"
        compare = [
            f"{c_type} next = {value.format(*place)};",
            "if (i == 0 || next > sum) sum = next;",
        ]
        return [f"{c_type} sum = 0;", c.loop("i", down * across, compare)]

    def _patch_function(self) -> str:
        window, (height, width, channels) = self.stage.step.window, self.stage.step.input_shape
        y, x = (
            _times(place, window.stride[axis])
            + f" + {_times(tap, window.dilation[axis])}"
            + (f" - {window.before[axis]}" if window.before[axis] else "")
            for axis, (place, tap) in enumerate([("row", "i"), ("column", "j")])
        )
        tap = [f"size_t y = {y}, x = {x};"]
        if any((*window.before, *window.after)):
            tap.append(f"if (y >= {height} || x >= {width}) continue;  // padding: -1 wraps round")
        pixel = f"in[{_times(f'(y * {width} + x)', channels)} + c]"
        weight = _times(f"(i * {window.size[1]} + j)", channels) + " + c"
        tap.append(c.loop("c", channels, [self._add(pixel, weight)]))
        taps = c.loop("i", window.size[0], [c.loop("j", window.size[1], tap)])
        return c.function(
            f"The weighted sum under filter k of layer {self.number}, at one place.",
            f"{self._sum_type} {self.name}_patch{self.number}"
            f"(const {self.stage.input_type} *in, size_t row, size_t column, size_t k)",
            [f"{self._sum_type} sum = 0;", taps, "return sum;"],
        )

    def _add(self, value: str, index: str) -> str:
        """A level times a weight is at most 255 * 127, which even a 16-bit int holds."""
        if rounded := self.stage.rounded:
            if rounded.grid and rounded.grid.zero:
                value = f"({value} - {rounded.grid.zero})"
            row = f"{self.name}_weights{self.number}[k]"
            weight = f"{self.name.upper()}_INT8({row}[{index}])"
            if rounded.weights.is_narrow:
                weight = f"{self.name}_half({row}, {index})"
            return f"sum += {value} * {weight};"
        return f"sum += {value} * {self._float('weights', f'[k][{index}]')};"

    def _finish(self) -> list[str]:
        """From a neuron's sum to its stored output."""
        stage, total = self.stage, "sum"
        if stage.rounded:
            total = f"(float)sum * {self._float('scales', '[k]')}"
        elif stage.sees_pixels:
            total = "sum / 255.0f"
        activation = stage.step.activation
        a = f"{self.name}_{c.identifier(activation)}(z)" if ACTIVATIONS[activation] else "z"
        stored = level(self.name, a, stage.next_grid)
        return [f"float z = {total} + {self._float('biases', '[k]')};", f"*out++ = {stored};"]

    def _float(self, role: str, index: str) -> str:
        return f"{self.name.upper()}_FLOAT({self.name}_{role}{self.number}{index})"


def _times(variable: str, factor: int) -> str:
    return variable if factor == 1 else f"{variable} * {factor}"
