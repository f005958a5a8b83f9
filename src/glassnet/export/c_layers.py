"""The network as C: the weights and a function for each layer, with every size spelled out."""

from dataclasses import dataclass, replace

import numpy as np

from glassnet.export import c_text as c
from glassnet.export.quantise import Grid, Int8Layer, Int8Network
from glassnet.nn import Array, Conv, Dense, MaxPool, Network, Shape
from glassnet.nn.window import Pair

ACTIVATIONS = {
    "sigmoid": "1.0f / (1.0f + expf(z < -80.0f ? 80.0f : -z))",
    "tanh": "tanhf(z)",
    "relu": "z > 0.0f ? z : 0.0f",
}


@dataclass(frozen=True, eq=False)
class Stage:
    """A layer, with the pooling after it. Done together, they never hold the unpooled picture."""

    layer: Dense | Conv | None  # None for pooling that comes before any layer
    input_shape: Shape
    output_shape: Shape
    weights: Array
    biases: Array
    pool: Pair = (1, 1)
    sees_pixels: bool = False  # whether its input, pooled or not, runs from 0 to 255
    takes_bytes: bool = False
    gives_bytes: bool = False
    rounded: Int8Layer | None = None
    next_grid: Grid | None = None  # on which an 8-bit layer stores its output, unless it is last

    @property
    def input_type(self) -> str:
        return "uint8_t" if self.takes_bytes else "float"

    @property
    def output_type(self) -> str:
        return "uint8_t" if self.gives_bytes else "float"

    @property
    def arrays(self) -> dict[str, Array]:
        """What the stage keeps in flash. Each neuron's weights are one row."""
        if self.layer is None:
            return {}
        weights = self.rounded.weights.values if self.rounded else self.weights
        arrays = {"weights": weights.reshape(-1, len(self.biases)).T, "biases": self.biases}
        return arrays | {"scales": self.rounded.sum_scales} if self.rounded else arrays


def stages_of(network: Network, int8: Int8Network | None, takes_pixels: bool) -> list[Stage]:
    """Flatten and Dropout need no code: a picture is one row in memory, and training is over."""
    rounded, shapes = int8.layers if int8 else {}, network.shapes
    grids = (layer.grid for layer in list(rounded.values())[1:])
    in_bytes = int8 is not None and int8.rounds_activations
    stages: list[Stage] = []
    for i, layer in enumerate(network.layers):
        stage = Stage(
            layer=None,
            input_shape=shapes[i],
            output_shape=shapes[i + 1],
            weights=network.weights[i],
            biases=network.biases[i],
            sees_pixels=takes_pixels and i <= network.weighted[0],
            takes_bytes=in_bytes or (takes_pixels and not stages),
            gives_bytes=in_bytes and i < network.weighted[-1],
        )
        if isinstance(layer, Dense | Conv):
            grid = next(grids, None)
            stages.append(replace(stage, layer=layer, rounded=rounded.get(i), next_grid=grid))
        elif isinstance(layer, MaxPool):
            last, (down, across) = stages.pop() if stages else stage, layer.window().size
            pool = (last.pool[0] * down, last.pool[1] * across)
            stages.append(replace(last, pool=pool, output_shape=shapes[i + 1]))
    return stages


def level(name: str, value: str, grid: Grid | None) -> str:
    """The C for rounding a value onto a grid, if there is one."""
    if grid is None:
        return value
    [per_unit] = c.literals(np.array([1 / grid.step], np.float32))
    return f"{name}_level({value} * {per_unit}{f' + {grid.zero}.0f' if grid.zero else ''})"


class StageCode:
    """Writes one stage. `name` is the header's prefix, and stages are numbered from 1."""

    def __init__(self, stage: Stage, name: str, number: int) -> None:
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
        match stage.layer:
            case Dense():
                return [c.function(self._summary(), signature, [self._dense_loop()])]
            case Conv():
                layer = c.function(self._summary(), signature, [self._conv_loop()])
                return [self._patch_function(stage.layer), layer]
            case None:
                return [c.function(self._summary(), signature, [self._pool_loop()])]

    def _summary(self) -> str:
        stage, layer, parts = self.stage, self.stage.layer, []
        if isinstance(layer, Dense):
            parts.append(f"{layer.neurons} {layer.activation} neurons")
        elif isinstance(layer, Conv):
            parts.append(
                f"{layer.filters} {layer.activation} filters of {_size(layer.window().size)}"
            )
        if stage.pool != (1, 1):
            parts.append(f"the largest of each {_size(stage.pool)} tile")
        shapes = f"{_size(stage.input_shape)} values in, {_size(stage.output_shape)} out"
        return f"Layer {self.number}: {', then '.join(parts)}.\n{shapes}."

    def _dense_loop(self) -> str:
        inputs, neurons = self.stage.weights.shape
        add = c.loop("i", inputs, [self._add("in[i]", "i")])
        return c.loop("k", neurons, [f"{self._sum_type} sum = 0;", add, *self._finish()])

    def _conv_loop(self) -> str:
        patch = f"{self.name}_patch{self.number}(in, {{}}, {{}}, k)"
        return self._over_outputs([*self._largest(self._sum_type, patch), *self._finish()])

    def _pool_loop(self) -> str:
        _, width, channels = self.stage.input_shape
        pixel = f"in[(({{}}) * {width} + {{}}) * {channels} + k]"
        return self._over_outputs([*self._largest("uint8_t", pixel), "*out++ = sum;"])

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

    def _patch_function(self, layer: Conv) -> str:
        window, (height, width, channels) = layer.window(), self.stage.input_shape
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
            weight = f"{self.name.upper()}_INT8({self.name}_weights{self.number}[k][{index}])"
            return f"sum += {value} * {weight};"
        return f"sum += {value} * {self._float('weights', f'[k][{index}]')};"

    def _finish(self) -> list[str]:
        """From a neuron's sum to its stored output. Softmax waits until all sums are known."""
        stage, total = self.stage, "sum"
        if stage.rounded:
            total = f"(float)sum * {self._float('scales', '[k]')}"
        elif stage.sees_pixels:
            total = "sum / 255.0f"
        activation = stage.layer.activation if stage.layer else "linear"
        a = f"{self.name}_{activation}(z)" if activation in ACTIVATIONS else "z"
        stored = level(self.name, a, stage.next_grid)
        return [f"float z = {total} + {self._float('biases', '[k]')};", f"*out++ = {stored};"]

    def _float(self, role: str, index: str) -> str:
        return f"{self.name.upper()}_FLOAT({self.name}_{role}{self.number}{index})"


def _size(shape: Shape) -> str:
    return "x".join(map(str, shape))


def _times(variable: str, factor: int) -> str:
    return variable if factor == 1 else f"{variable} * {factor}"
