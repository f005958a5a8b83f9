"""A picture in each export."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from glassnet.export.c_ends import End, Store
from glassnet.kinds.pictures.encoder import PixelsEncoder

if TYPE_CHECKING:
    from glassnet.export.onnx_graph import Graph

JAVASCRIPT = "\n".join(
    Path(__file__).with_name(f"{name}.js").read_text("utf-8")
    for name in ("inputs", "canvas", "figure")
)
IN_WORDS = "Pixels are divided by 255."


def c_input(encoder: PixelsEncoder, outputs: int, name: str, store: Store) -> End:
    count = f"{name.upper()}_PIXELS"
    order = "row by row" if encoder.channels == 1 else "row by row, as red, green, blue"
    style = "" if encoder.style == "picture" else f", a light {encoder.style} centred on black"
    return End(
        sizes={
            "HEIGHT": encoder.height,
            "WIDTH": encoder.width,
            "PIXELS": encoder.height * encoder.width * encoder.channels,
        },
        parameters={"pixels": "const uint8_t *pixels"},
        example=[f"static uint8_t pixels[{count}];  // 0 to 255, {order}{style}"],
    )


def onnx_input(encoder: PixelsEncoder, graph: "Graph", strings: bool) -> str:
    """ONNX's pictures have their channels first, where glassnet's have them last."""
    is_grey = encoder.channels == 1
    shape = encoder.shape[:2] if is_grey else encoder.shape
    pixels = graph.add_input(graph.fresh_name("pixels"), np.float32, shape, "From 0 to 255")
    x = graph.apply("Mul", pixels, np.float32(1 / 255))
    return (
        graph.reshape(x, 1, *shape) if is_grey else graph.apply("Transpose", x, perm=[0, 3, 1, 2])
    )
