"""From a model to the bytes of an exported file."""

from pathlib import Path
from typing import Any, Literal, cast, get_args

from glassnet.errors import GlassnetError, check_choice
from glassnet.export.c_header import Header
from glassnet.export.c_text import identifier
from glassnet.export.quantise import quantise
from glassnet.model import Model
from glassnet.nn import ANY_WIDTH
from glassnet.notes import Option

Format = Literal["onnx", "c"]
SUFFIXES: dict[Format, str] = {"onnx": ".onnx", "c": ".h"}


def export(model: Model, to: Format, *, int8: bool = False, name: str = "model") -> bytes:
    """`name` is the name of an ONNX graph, or the prefix of everything in a C header."""
    check_choice("format", to, get_args(Format))
    _check_exportable(model)
    if model.encoder.kind == "recording":
        raise GlassnetError("A model of recordings cannot be exported.")
    rounded = quantise(model) if int8 else None
    if to == "c":
        return Header(model, rounded, name).text().encode("ascii")

    from glassnet.export.onnx_model import onnx_model  # onnx is slow to import

    content: bytes = onnx_model(model, rounded, identifier(name)).SerializeToString()
    return content


def describe(model: Model, to: Format, *, int8: bool, name: str) -> dict[str, Any]:
    """The sizes of what `export` gives, and how to call it."""
    rounded, float_bytes = quantise(model) if int8 else None, 4 * model.network.parameters
    facts: dict[str, Any] = {
        "parameter_bytes": rounded.parameter_bytes if rounded else float_bytes,
        "float_parameter_bytes": float_bytes,
        "int8_activations": rounded is not None and rounded.rounds_activations,
    }
    if to == "c":
        header = Header(model, rounded, name)
        memory = {"flash_bytes": header.flash_bytes, "ram_bytes": header.ram_bytes}
        facts["parameter_bytes"] = header.parameter_bytes  # where narrow weights share a byte
        return facts | memory | {"function": f"{header.name}_predict"}

    from glassnet.export.onnx_graph import interface
    from glassnet.export.onnx_model import onnx_model

    return facts | interface(onnx_model(model, rounded, identifier(name)))


def choose_format(named: str | None, output: Path | None) -> Format:
    """The format that the user named, or else the one that the file's name shows."""
    suffix = output.suffix.lower() if output else None
    shown = next((to for to in SUFFIXES if SUFFIXES[to] == suffix), None)
    chosen = shown if named is None else named.lower()
    if chosen is None:
        raise GlassnetError(
            "Say which format to write: ", Option("to", "onnx"), ", or ", Option("to", "c"), "."
        )
    check_choice("format", chosen, get_args(Format))
    if shown not in (None, chosen):
        raise GlassnetError(
            Option("to"), f" says {chosen}, but the name {output} says {shown}. Change one."
        )
    return cast(Format, chosen)


def _check_exportable(model: Model) -> None:
    if ANY_WIDTH in model.encoder.shape:
        raise GlassnetError(
            "This model reads pictures of any size through glassnet's own code, so it cannot be"
            " exported. Models of numbers, tables and pictures of one size can."
        )
