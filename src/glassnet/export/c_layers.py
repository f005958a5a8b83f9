"""The network as C: the weights and a function for each layer, with every size spelled out."""

from collections.abc import Callable, Sequence

import numpy as np

from glassnet.errors import entry_for
from glassnet.export import c_text as c
from glassnet.export.fusion import FusedOperation, fuse, plan_memory
from glassnet.export.lowering import Operation, Value
from glassnet.nn import Array, AvgPool, Conv, Dense, Layer
from glassnet.nn.activations import GELU_C, GELU_K, LEAK
from glassnet.nn.arrays import shape_text

_GELU_GATE = f"expf(-z * ({GELU_K:.9}f + {GELU_C:.9}f * z * z))"
_ACTIVATIONS = {
    "sigmoid": "1.0f / (1.0f + expf(z < -80.0f ? 80.0f : -z))",
    "tanh": "tanhf(z)",
    "relu": "z > 0.0f ? z : 0.0f",
    "leaky-relu": f"z > 0.0f ? z : {LEAK}f * z",
    "gelu": f"z < -9.0f ? 0.0f : z / (1.0f + {_GELU_GATE})",
    "linear": None,
    "softmax": None,  # it waits until all the sums are known
}


class NetworkCode:
    """`name` is the header's prefix. The values between layers share one buffer, the scratch."""

    def __init__(self, operations: Sequence[Operation], name: str, holds_input: bool) -> None:
        fused = fuse(operations)
        self._name, self._operations = name, operations
        self._layers = [_LayerCode(each, name, i) for i, each in enumerate(fused, 1)]
        self._starts, self._length = plan_memory(fused, holds_input)
        self._type = _type_of(fused[-1].inputs[0]) if operations[-1].quantised else "float"
        self.array_bytes = [a.nbytes for layer in self._layers for a in layer.arrays().values()]
        self.ram_bytes = self._length * (4 if self._type == "float" else 1)

    def definitions(self, *fields: str) -> list[str]:
        """`fields` are more members of the scratch."""
        arrays = (
            c.array(f"{self._name}_{role}{layer.number}", values, f"{self._name.upper()}_FLASH")
            for layer in self._layers
            for role, values in layer.arrays().items()
        )
        values = f"{self._type} values[{max(self._length, 1)}];"
        scratch = c.block("typedef struct", [values, *fields])
        return [
            "// What the network learned. Each row of weights belongs to one neuron.",
            *arrays,
            *self._helpers(),
            *(function for layer in self._layers for function in layer.functions()),
            f"// The values between layers take turns in this.\n{scratch} {self._name}_scratch;",
        ]

    def store_input(self, value: str) -> str:
        """The C that turns a float into one of the network's inputs."""
        return _stored(self._name, value, self._operations[0].inputs[0])

    def read_input(self, i: str) -> str:
        """The C for one of those inputs in the scratch, as a float again."""
        return _restored(f"scratch->values[{self._starts[0]} + {i}]", self._operations[0].inputs[0])

    def statements(self, source: str, filling: list[str], destination: str) -> list[str]:
        """The input is the array `source`, or if the scratch holds it, what `filling` puts at x."""
        places = {0: source, len(self._operations): destination}
        for number, start in self._starts.items():
            places[number] = f"scratch->values + {start}" if start else "scratch->values"
        lines = [f"{self._type} *x = {places[0]};", *filling] if 0 in self._starts else []
        for layer in self._layers:
            values = (*layer.fused.inputs, layer.fused.output)
            arguments = ", ".join(places[value.number] for value in values)
            lines.append(f"{self._name}_layer{layer.number}({arguments});")
        return lines if self._length else ["(void)scratch;", *lines]

    def _helpers(self) -> list[str]:
        name, operations = self._name, self._operations
        helpers = [
            c.block(f"static inline float {name}_{c.identifier(used)}(float z)", [f"return {a};"])
            for used in dict.fromkeys(operation.layer.activation for operation in operations)
            if (a := entry_for(_ACTIVATIONS, used, "C"))
        ]
        is_narrow = any(each.quantised and each.quantised.is_narrow for each in operations)
        needs = {"rounds_values": self._type != "float", "is_narrow": is_narrow}
        return [*filter(None, [*helpers, c.template(__file__, "rounding.h", name=name, **needs)])]


class _LayerCode:
    """Writes one fused operation, which works out one number of its output at a time."""

    def __init__(self, fused: FusedOperation, name: str, number: int) -> None:
        self.fused, self.name, self.number = fused, name, number
        self._first, self._input = fused.parts[0], fused.inputs[0]
        self._sum_type = "int32_t" if self._first.quantised and self._input.grid else "float"

    def arrays(self) -> dict[str, Array]:
        """What it keeps in flash. Each neuron's weights are one row."""
        first, biases = self._first, self._first.biases
        if first.quantised:
            return {"weights": first.quantised.rows(), "biases": biases, "scales": first.sum_scales}
        if first.weights.size:
            return {"weights": first.weights.reshape(-1, len(biases)).T, "biases": biases}
        return {}

    def functions(self) -> list[str]:
        fused, output = self.fused, self.fused.output
        summing = entry_for(_SUMS, type(self._first.layer), "C") if fused.head else None
        helpers, sums = summing(self) if summing else ([], [])
        if fused.tile == (1, 1):
            lines, result = [*sums, *self._activation("sum")], "a"
        elif fused.pools_sums:
            pooling = self._pooling(self._sum_type, sums, "sum")
            lines, result = [*pooling, *self._activation("pooled")], "a"
        else:
            pooling = self._pooling("float", [*sums, *self._activation("sum")], "a")
            lines, result = pooling, "pooled"
        lines.append(f"*out++ = {_stored(self.name, result, output)};")
        counters = ("k", "x", "y") if fused.tile == (1, 1) else ("k", "column", "row")
        for counter, count in zip(counters, reversed(output.shape), strict=False):
            lines = [c.loop(counter, count, lines)]

        inputs = zip(fused.inputs, ("in", "shortcut"), strict=False)
        parameters = [f"const {_type_of(value)} *{name}" for value, name in inputs]
        parameters.append(f"{_type_of(output)} *out")
        signature = f"void {self.name}_layer{self.number}({', '.join(parameters)})"
        about = (
            f"Layer {self.number}: {', then '.join(p.layer.describe() for p in fused.parts)}.\n"
            f"{shape_text(self._input.shape)} values in, {shape_text(output.shape)} out."
        )
        return [*helpers, c.function(about, signature, lines)]

    def dense_sum(self) -> tuple[list[str], list[str]]:
        add = c.loop("i", len(self._first.weights), [self._add_product("in[i]", "i")])
        return [], [f"{self._sum_type} sum = 0;", add]

    def conv_sum(self) -> tuple[list[str], list[str]]:
        window, (height, width, channels) = self._first.layer.window(), self._input.shape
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
        tap.append(c.loop("c", channels, [self._add_product(pixel, weight)]))
        taps = c.loop("i", window.size[0], [c.loop("j", window.size[1], tap)])
        patch = f"{self.name}_patch{self.number}"
        function = c.function(
            f"The weighted sum under filter k of layer {self.number}, at one place.",
            f"{self._sum_type} {patch}"
            f"(const {_type_of(self._input)} *in, size_t row, size_t column, size_t k)",
            [f"{self._sum_type} sum = 0;", taps, "return sum;"],
        )
        return [function], [f"{self._sum_type} sum = {patch}(in, y, x, k);"]

    def _add_product(self, value: str, index: str) -> str:
        """A level times a weight is at most 255 * 127, which even a 16-bit int holds."""
        weight = self._float("weights", f"[k][{index}]")
        if quantised := self._first.quantised:
            row = f"{self.name}_weights{self.number}[k]"
            weight = f"{self.name.upper()}_INT8({row}[{index}])"
            if quantised.is_narrow:
                weight = f"{self.name}_half({row}, {index})"
        return f"sum += {_from_zero(value, self._input)} * {weight};"

    def _activation(self, total: str) -> list[str]:
        """Set `a` to the value of channel k at (y, x), from a neuron's sum if there is one."""
        shape = self._first.output.shape if self.fused.head else self._input.shape
        index = "k"
        if len(self.fused.output.shape) > 1:
            index = f"{_times(f'(y * {shape[1]} + x)', shape[2])} + k"
        if not self.fused.head:
            lines = [f"float a = {_restored(f'in[{index}]', self._input)};"]
        else:
            if self._first.quantised:
                total = f"(float){total} * {self._float('scales', '[k]')}"
            elif self._input.grid:
                total = f"{total} * {_literal(self._input.grid.step)}"
            z = f"float z = {total} + {self._float('biases', '[k]')};"
            lines = [z, f"float a = {self._activated('z', self._first)};"]
        if add := self.fused.add:
            shortcut = _restored(f"shortcut[{index}]", add.inputs[1])
            lines.append(f"a = {self._activated(f'a + {shortcut}', add)};")
        return lines

    def _activated(self, z: str, operation: Operation) -> str:
        activation = operation.layer.activation
        return f"{self.name}_{c.identifier(activation)}({z})" if _ACTIVATIONS[activation] else z

    def _pooling(self, c_type: str, lines: list[str], value: str) -> list[str]:
        """Set `pooled` from the `value` that these lines give at each place (y, x) of a tile."""
        down, across = self.fused.tile
        place = f"size_t y = row * {down} + i / {across}, x = column * {across} + i % {across};"
        gather = f"if (i == 0 || {value} > pooled) pooled = {value};"
        if isinstance(self.fused.parts[-1].layer, AvgPool):
            gather = f"pooled += {value} * {_literal(1 / (down * across))};"
        return [f"{c_type} pooled = 0;", c.loop("i", down * across, [place, *lines, gather])]

    def _float(self, role: str, index: str) -> str:
        return f"{self.name.upper()}_FLOAT({self.name}_{role}{self.number}{index})"


# Each gives any functions that it needs, and the lines that set `sum` for neuron k at (y, x).
_SUMS: dict[type[Layer], Callable[[_LayerCode], tuple[list[str], list[str]]]] = {
    Dense: _LayerCode.dense_sum,
    Conv: _LayerCode.conv_sum,
}


def _type_of(value: Value) -> str:
    return "uint8_t" if value.grid else "float"


def _stored(name: str, number: str, value: Value) -> str:
    """The C that turns a float into an element of this value."""
    if not (grid := value.grid):
        return number
    zero = f" + {grid.zero}.0f" if grid.zero else ""
    return f"{name}_level({number} * {_literal(1 / grid.step)}{zero})"


def _restored(element: str, value: Value) -> str:
    if not value.grid:
        return element
    return f"(float){_from_zero(element, value)} * {_literal(value.grid.step)}"


def _from_zero(element: str, value: Value) -> str:
    return f"({element} - {value.grid.zero})" if value.grid and value.grid.zero else element


def _literal(number: float) -> str:
    return c.literals(np.array([number], np.float32))[0]


def _times(variable: str, factor: int) -> str:
    return variable if factor == 1 else f"{variable} * {factor}"
