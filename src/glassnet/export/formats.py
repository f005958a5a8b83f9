"""From a model to the bytes of an exported file."""

from typing import Literal, get_args

from glassnet.errors import GlassnetError
from glassnet.export.c_header import Header
from glassnet.export.c_text import identifier
from glassnet.export.quantise import quantise
from glassnet.model import Model
from glassnet.nn.rule import check_choice

Format = Literal["onnx", "c"]
SUFFIXES: dict[Format, str] = {"onnx": ".onnx", "c": ".h"}


def export(model: Model, to: Format, *, int8: bool = False, name: str = "model") -> bytes:
    """`name` is the name of an ONNX graph, or the prefix of everything in a C header."""
    check_choice("format", to, get_args(Format))
    check_exportable(model)
    rounded = quantise(model) if int8 else None
    if to == "c":
        return Header(model, rounded, name).text().encode("ascii")

    from glassnet.export.onnx_model import onnx_model  # onnx is slow to import

    content: bytes = onnx_model(model, rounded, identifier(name)).SerializeToString()
    return content


def check_exportable(model: Model) -> None:
    if model.encoder.kind not in ("numbers", "pixels", "table") or model.decoder.kind == "sequence":
        raise GlassnetError(
            "This model reads pictures of any size through glassnet's own code, so it cannot be"
            " exported. Models of numbers, tables and pictures of one size can."
        )
