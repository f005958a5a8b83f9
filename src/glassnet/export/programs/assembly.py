"""A whole model in portable Python: its kind's code, its network, and its answers."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError, UnsupportedError, entry_for
from glassnet.export.columns import NEVER
from glassnet.export.lowering import Operation, lower
from glassnet.model import Model
from glassnet.nn import Add, Array, AvgPool, Conv, Dense, MaxPool
from glassnet.nn.quantised import Quantised
from glassnet.notes import Option

# A micro:bit's programs have these too.
ACTIVATION_FILES = {f.stem: f for f in Path(__file__).parent.glob("portable/activations/*.py")}
_BYTES_A_LINE = 24


class Program(NamedTuple):
    content: bytes
    usage: list[str]  # three lines on how to use it


class Code(str):
    """A setting that is source code, and so is written as it is."""


class Input(NamedTuple):
    """A kind's part of a program."""

    source: str  # which defines inputs_from(example)
    takes: str  # what an example is, in glassnet's own words
    example: str  # lines that make one, called `example`
    slots: Sequence[tuple[str, object]] = ()  # for a block: each cell's label, and a value of it
    blocks: str = ""  # MakeCode's blocks, if they do more than answer for an example


def portable(beside: str, *names: str) -> str:
    """Those files of the portable/ folder that is beside this module."""
    folder = Path(beside).with_name("portable")
    files = (folder / (name if "." in name else f"{name}.py") for name in names)
    return "\n\n".join(file.read_text("ascii") for file in files)


def settings(values: Mapping[str, object]) -> str:
    return "".join(f"{name} = {literal(value)}\n" for name, value in values.items()) + "\n\n"


def commented(mark: str, lines: list[str]) -> str:
    wrapped = (part for line in lines for part in textwrap.wrap(line, 96) or [""])
    return "".join(f"{mark} {line}".rstrip() + "\n" for line in wrapped) + "\n"


def literal(value: object) -> str:
    """Texts are escaped, so that a name stays a name. An array becomes its bytes."""
    if isinstance(value, Code):
        return value
    if isinstance(value, np.ndarray):
        packed = value.astype(value.dtype.newbyteorder("<")).tobytes()
        starts = range(0, len(packed), _BYTES_A_LINE)
        lines = [f"    {packed[start : start + _BYTES_A_LINE]!r}\n" for start in starts]
        return f"(\n{''.join(lines)})" if lines else "b''"
    if isinstance(value, np.floating):
        return str(np.float32(value))  # no more digits than a board can hold
    if not isinstance(value, tuple | list):
        return ascii(value)
    items = [literal(item) for item in value]
    inside = ", ".join(items) + ("," if isinstance(value, tuple) and len(items) == 1 else "")
    if len(inside) > 80 or "\n" in inside:
        per_line = max(1, 96 // (max(map(len, items)) + 2))
        rows = (", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line))
        inside = "\n" + textwrap.indent(",\n".join(rows), "    ") + ",\n"
    return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"


def packed_weights(operation: Operation) -> Array:
    """The biases, and then a row for each input."""
    return np.concatenate([operation.biases, operation.weights.ravel()]).astype(np.float32)


def amount_figures(model: Model) -> Array:
    amounts = model.decoder.quantities
    return np.array([(a.scale, a.centre, *(a.limits or (-NEVER, NEVER))) for a in amounts], float)


def _is_dense(model: Model) -> bool:
    return all(type(each.layer) in (Dense, Add) for each in lower(model.network))


def check_fits(model: Model, place: str, most: int, only_dense: bool = True) -> None:
    advice = " Train it with ", Option("layers", "16,16"), ", or use ", Option("to", "js"), "."
    if only_dense and not _is_dense(model):
        raise UnsupportedError(
            f"Only dense layers are quick enough in {place}, and this network has others.", *advice
        )
    if (count := model.network.parameters) > most:
        raise GlassnetError(
            f"This network has {count:,} weights, and {place} has room for {most:,}.", *advice
        )


def model_source(model: Model, inputs: Input, language: str, bits: int = 32) -> str:
    """It lacks only the host's few functions. With 8 `bits`, layers after the first have 16."""
    decoder, operations = model.decoder, lower(model.network)
    weights: dict[str, Array] = {}
    for i, each in enumerate(operations):
        if each.biases.size and bits < 32:
            kind = np.int8 if bits == 8 and not weights else np.int16
            units = np.abs(each.weights).max(axis=0).clip(1e-30) / np.iinfo(kind).max
            rounded = Quantised(np.rint(each.weights / units).astype(kind), units)
            operations[i] = each._replace(quantised=rounded)
            weights[f"WEIGHTS_{i + 1}"] = rounded.values
            weights[f"STEPS_{i + 1}"] = np.concatenate([units, each.biases], dtype=np.float32)
        elif each.biases.size:
            weights[f"WEIGHTS_{i + 1}"] = packed_weights(each)
    if decoder.kind == "class":
        answers = settings({"CLASSES": list(decoder.names)}) + portable(__file__, "classes")
    elif decoder.quantities:
        answers = settings({"AMOUNTS": amount_figures(model)}) + portable(__file__, "amounts")
    else:
        answers = portable(__file__, "bits")
    steps = [f"x{each.output.number} = {_step(each, language)}" for each in operations]
    network = "\n    ".join(
        ["def network(x0: list[float]) -> list[float]:", *steps, f"return x{len(steps)}\n"]
    )
    activations = sorted({each.layer.activation for each in operations} - {"linear"})
    parts = [
        answers,
        inputs.source,
        network,
        portable(__file__, "dense", *[] if _is_dense(model) else ["windows"]),
        *(_activation(name, language) for name in activations),
        settings(weights),
    ]
    return "\n\n\n".join(part.strip() for part in parts) + "\n"


def _step(operation: Operation, language: str) -> str:
    sums = entry_for(_SUMS, type(operation.layer), language)(operation)
    name = operation.layer.activation.replace("-", "_")
    special = {"linear": sums, "softmax": f"softmax({sums})"}
    return special.get(name, f"[{name}(total) for total in {sums}]")


def _weighted(function: str, values: str, operation: Operation) -> str:
    number, neurons = operation.output.number, operation.biases.size
    if operation.quantised:
        return f"rounded_dense({values}, WEIGHTS_{number}, STEPS_{number}, {neurons})"
    return f"{function}({values}, WEIGHTS_{number}, {neurons})"


def _windows(operation: Operation) -> str:
    x, window = operation.inputs[0], operation.layer.window()
    figures = operation.output.shape[:2], window.size, window.stride, window.dilation, window.before
    return f"windows(x{x.number}, {x.shape}, {', '.join(map(str, figures))})"


_SUMS: dict[type[Any], Callable[[Operation], str]] = {
    Dense: lambda o: _weighted("dense", f"x{o.inputs[0].number}", o),
    Add: lambda o: f"add(x{o.inputs[0].number}, x{o.inputs[1].number})",
    Conv: lambda o: _weighted("convolve", _windows(o), o),
    MaxPool: lambda o: f"pool({_windows(o)}, {o.output.shape[2]}, max)",
    AvgPool: lambda o: f"pool({_windows(o)}, {o.output.shape[2]}, mean)",
}


def _activation(name: str, language: str) -> str:
    """Its file's function, under its own name and with types."""
    source = entry_for(ACTIVATION_FILES, name, language).read_text("ascii")
    takes = "list[float]" if name == "softmax" else "float"
    head = rf"def {name.replace('-', '_')}(\1: {takes}) -> {takes}:"
    return re.sub(r"(?:from .*\n+)?def activate\((\w+)\):", head, source)
