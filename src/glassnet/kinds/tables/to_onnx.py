"""A row in ONNX: its numbers through their curves, and a pattern for each category."""

import json
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from glassnet.data.columns import CategoryColumn, NumberColumn, PlainColumn
from glassnet.data.encoder import Encoder
from glassnet.data.hashing import BASE, PRIME, Hashing
from glassnet.data.tables.cells.spelling import cased_key, key
from glassnet.export.columns import inputs_of, missing_code, number_columns, precision
from glassnet.export.onnx_graph import Graph
from glassnet.kinds.tables.sentences import without_text

# In the syntax of RE2, which ONNX uses.
_SPACE = r"[\s\pZ\x0b\x1c-\x1f\x85]"
_NOTHING = r"[^\s\S]"
_LOOKALIKES = {
    " ": f"{_SPACE}+",
    "'": r"['\x{2018}\x{2019}]",
    '"': r'["\x{201c}\x{201d}]',
    "-": r"[\-\x{2010}\x{2011}\x{2013}\x{2014}\x{2212}]",
}


def onnx_input(encoder: Encoder, graph: Graph, strings: bool) -> str:
    if len(columns := number_columns(fields := without_text(encoder, "ONNX"))) < len(fields):
        return _named_columns(graph, fields, strings)
    dtype, name = precision(columns), graph.fresh_name("numbers")
    values = graph.add_input(name, dtype, [len(columns)], "In the order of the metadata's columns")
    return _scaled(graph, values, columns, dtype)


def _named_columns(graph: Graph, columns: Sequence[PlainColumn], strings: bool) -> str:
    dtype, parts = precision(number_columns(columns)), []
    for column in columns:
        name = column.name or graph.fresh_name("unnamed")
        if isinstance(column, NumberColumn):
            about = "Days since 1970-01-01" if column.kind == "date" else "A number"
            values = graph.add_input(name, dtype, [1], f"{about}, or NaN if empty")
            parts.append(_scaled(graph, values, [column], dtype))
        else:
            parts.append(_one_hot(graph, name, column, strings))
    return graph.Concat(*parts, axis=1)


def _scaled(
    graph: Graph, values: str, columns: Sequence[NumberColumn], dtype: np.dtype[np.floating]
) -> str:
    inputs = [each for column in columns for each in inputs_of(column, dtype)]
    sources = np.repeat(np.arange(len(columns), dtype=np.int64), [c.width for c in columns])
    periods, empty, base = np.array([each[:3] for each in inputs], dtype).T
    lines = np.zeros((len(inputs), max(len(each.lines) for each in inputs), 4), dtype)
    for row, each in zip(lines, inputs, strict=True):
        row[: len(each.lines)] = each.lines

    x = graph.Gather(values, sources, axis=1) if len(inputs) > len(columns) else values
    is_empty = graph.IsNaN(x)
    if any(column.missing is not None for column in columns):
        codes = np.array([missing_code(column) for column in columns], dtype)[sources]
        is_empty = graph.Or(is_empty, graph.Equal(x, codes))
    if periods.any():
        turns = graph.Floor(graph.Div(x, np.where(periods, periods, 1)))
        x = graph.Sub(x, graph.Mul(turns, periods))
    low, high, start, slope = (np.ascontiguousarray(part) for part in lines.transpose(2, 0, 1))
    x = graph.Min(graph.Max(graph.reshape(x, len(inputs), 1), low), high)
    x = graph.Mul(graph.Sub(x, start), slope)
    x = graph.Add(graph.ReduceSum(x, [2], keepdims=0), base)
    return graph.Where(is_empty, empty.astype(np.float32), graph.cast(x, np.float32))


def _one_hot(graph: Graph, name: str, column: CategoryColumn, strings: bool) -> str:
    about = f"One of {json.dumps(column.categories)}"
    if not strings:
        cells = graph.add_input(name, np.float32, [1], f"{about}, by position, or -1 if empty")
        positions = np.arange(len(column.categories), dtype=np.float32)
        return graph.cast(graph.Equal(cells, positions), np.float32)
    cells = graph.add_input(name, object, [1], about)
    if column.hashing:
        hashes = np.array(column.hashes, np.float64)
        matched = graph.Equal(_hashed(graph, cells, column.hashing), hashes)
        return graph.cast(matched, np.float32)
    is_cased = column.is_cased
    patterns = (_pattern(text, is_cased) if text else _NOTHING for text in column.categories)
    matches = [graph.RegexFullMatch(cells, pattern=pattern) for pattern in patterns]
    return graph.cast(graph.Concat(*matches, axis=1), np.float32)


def _hashed(graph: Graph, cells: str, hashing: Hashing) -> str:
    """ONNX cannot take text apart, so a pattern asks for each bit of each letter's number.

    Each adds its share to the hash, and each letter also multiplies the salt once more.
    """
    counted = "".join(map(_escaped, hashing.numbers))
    skip, tests, weights = f"[^{counted}]*", [], []
    for place in range(hashing.longest):  # from the end
        power, later = pow(BASE, place, PRIME), f"(?:{skip}[{counted}]){{{place}}}{skip}"
        shares = {counted: hashing.salt * (BASE - 1)}
        for bit in (1 << i for i in range(len(hashing.letters).bit_length())):
            shares["".join(_escaped(c) for c, n in hashing.numbers.items() if n & bit)] = bit
        for chars, share in shares.items():
            tests.append(graph.RegexFullMatch(cells, pattern=f"(?s).*[{chars}]{later}"))
            weights.append([share * power % PRIME])
    bits = graph.cast(graph.Concat(*tests, axis=1), np.float64)
    total = graph.MatMul(bits, np.array(weights, np.float64))
    return graph.Mod(graph.Add(total, np.float64(hashing.salt)), np.float64(PRIME), fmod=1)


def _pattern(category: str, is_cased: bool) -> str:
    """Stray spaces, a final full stop, and the way 7 or é is written do not count."""
    plain = cased_key(category) if is_cased else key(category)
    if number := re.fullmatch(r"(-?)([0-9]+)", plain):
        spellings = [f"{_literal(number[1])}0*{number[2]}([.,]00?)?"]
    else:
        forms = {plain, unicodedata.normalize("NFD", plain), category.removesuffix(".")}
        spellings = sorted(map(_literal, forms))
    flags = "" if is_cased else "(?i)"
    return rf"{flags}{_SPACE}*({'|'.join(spellings)})\.?{_SPACE}*"


def _literal(text: str) -> str:
    return "".join(_LOOKALIKES.get(char) or _escaped(char) for char in text)


def _escaped(char: str) -> str:
    return char if char.isascii() and char.isalnum() else f"\\x{{{ord(char):x}}}"
