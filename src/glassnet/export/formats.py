"""From a model to the bytes of an exported file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, cast, get_args

from glassnet.errors import GlassnetError, check_choice
from glassnet.export.c_header import c_header
from glassnet.export.c_text import identifier
from glassnet.export.json_model import js_text, js_usage, json_text
from glassnet.export.lowering import lower
from glassnet.export.programs.assembly import Program
from glassnet.export.programs.makecode import makecode_file
from glassnet.export.programs.python import module_name, python_module
from glassnet.export.programs.scratch import scratch_project
from glassnet.export.quantise import PIXEL_GRID, quantise
from glassnet.files import write_whole
from glassnet.model import Model
from glassnet.nn.checks import check_network
from glassnet.notes import Option

Format = Literal["onnx", "c", "json", "js", "python", "makecode", "scratch"]
SUFFIXES: dict[Format, str] = {"onnx": ".onnx", "c": ".h", "json": ".json", "js": ".js"}
SUFFIXES |= {"python": ".py", "makecode": ".ts", "scratch": ".sb3"}
_PROGRAMS: dict[Format, Callable[..., Program]] = {
    "python": python_module,
    "makecode": makecode_file,
    "scratch": scratch_project,
}


def file_name(stem: str, to: Format) -> str:
    """For an export that the user did not name."""
    return (module_name(stem) if to == "python" else stem) + SUFFIXES[to]


def write(model: Model, path: Path, to: str | None, *, int8: bool, strings: bool) -> None:
    to = choose_format(to, path)
    write_whole(path, export_with_facts(model, to, int8, strings, path.stem, path.suffix).content)


class Export(NamedTuple):
    content: bytes
    facts: dict[str, Any]  # its sizes, and how to call it


def export(
    model: Model, to: Format, *, int8: bool = False, strings: bool = True, name: str = "model"
) -> bytes:
    """`name` is the name of an ONNX graph, and starts the names that a program's users call.

    Without `strings`, an ONNX graph knows classes and categories by their positions.
    """
    return export_with_facts(model, to, int8, strings, name).content


def export_with_facts(
    model: Model, to: Format, int8: bool, strings: bool, name: str, suffix: str = ""
) -> Export:
    check_choice("format", to, get_args(Format))
    if int8 and to not in ("onnx", "c"):
        raise GlassnetError(Option("int8"), f" is for ONNX and C, not for {to}. Leave it out.")
    if int8 and model.encoder.entry.writing:
        raise GlassnetError(Option("int8"), " is not for a model that writes. Leave it out.")
    if not strings and to != "onnx":
        raise GlassnetError(Option("strings", False), f" is for ONNX, not for {to}. Leave it out.")
    inputs = model.encoder.entry.code_for(to)
    check_network(model.network)
    if not model.network.is_finite():
        raise GlassnetError("The network has NaN or infinite weights, so it cannot be exported.")
    rounded, float_bytes = quantise(model) if int8 else None, 4 * model.network.parameters
    facts: dict[str, Any] = {
        "parameter_bytes": rounded.parameter_bytes if rounded else float_bytes,
        "float_parameter_bytes": float_bytes,
        "int8_activations": rounded is not None and rounded.rounds_activations,
    }
    if to in _PROGRAMS:
        content, usage = _PROGRAMS[to](model, inputs(model), name)
        return Export(content, facts | {"usage": usage})
    if to == "json":
        return Export(json_text(model, inputs).encode("ascii"), facts)
    if to == "js":
        only_module = suffix.lower() == ".mjs"
        text = js_text(model, inputs(model) if callable(inputs) else inputs, name, only_module)
        return Export(text.encode("ascii"), facts | {"usage": js_usage(model, name, only_module)})
    if to == "c":
        grids = {0: PIXEL_GRID} if model.encoder.takes_pixels else {}  # C takes pixels as bytes
        operations = rounded.operations if rounded else lower(model.network, grids)
        text, sizes = c_header(model, operations, name, inputs)
        return Export(text.encode("ascii"), facts | sizes)

    from glassnet.export.onnx_graph import interface  # onnx is slow to import
    from glassnet.export.onnx_model import onnx_model

    operations = rounded.operations if rounded else lower(model.network)
    graph = onnx_model(model, operations, identifier(name), strings, inputs)
    return Export(graph.SerializeToString(), facts | interface(graph))


def choose_format(named: str | None, output: Path | None) -> Format:
    """The format that the user named, or else the one that the file's name shows."""
    suffix = output.suffix.lower().replace(".mjs", ".js") if output else None
    shown = next((to for to in SUFFIXES if SUFFIXES[to] == suffix), None)
    chosen = shown if named is None else str(named).lower()
    if chosen is None:
        raise GlassnetError(
            "Say which format to write: ",
            Option("to", "onnx"),
            ", or ",
            Option("to", "c"),
            ", js, json, python, makecode or scratch.",
        )
    check_choice("format", chosen, get_args(Format))
    if shown not in (None, chosen):
        raise GlassnetError(
            Option("to"), f" says {chosen}, but the name {output} says {shown}. Change one."
        )
    return cast(Format, chosen)
