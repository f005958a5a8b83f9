"""A text in each export."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from glassnet.kinds.text.encoder import TextEncoder

if TYPE_CHECKING:
    from glassnet.export.onnx_graph import Graph

JAVASCRIPT = Path(__file__).with_name("writing.js").read_text("utf-8")


def onnx_input(encoder: TextEncoder, graph: "Graph", strings: bool) -> str:
    """Of a text that is too long, it drops as much as `generation.Reader` does."""
    about = "The text so far: each letter's position in the metadata's `classes`. Start with 0."
    tokens = graph.add_input(graph.fresh_name("tokens"), np.int64, ["length"], about)
    one, half = np.array([[1], [encoder.context // 2]], np.int64)
    length = graph.Gather(graph.Shape(tokens), one)
    excess = graph.Max(graph.Add(length, half - 1 - encoder.context), 0 * one)
    start = graph.Mul(graph.Div(excess, half), half)
    return graph.Slice(tokens, start, length, one)
