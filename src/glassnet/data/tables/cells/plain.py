"""The quick way to read a column that holds nothing but bare numbers and the usual gaps."""

import numpy as np

from glassnet.data.tables.table import JOIN, DecimalMark
from glassnet.nn import Array

_USUAL_GAPS = dict.fromkeys((b"", b"NA", b"N/A", b"n/a", b"?", b"NULL", b"null", b"-"), b"nan")
_POWERS = np.array([float(10**places) for places in range(23)])  # all that are exact
_SHORT = 3_000  # bytes, below which NumPy takes longer to start than Python does to finish
_PIECE = 500_000  # bytes, to stay in the processor's cache
_END = JOIN.encode()


def parse_plain(text: bytes, mark: DecimalMark | None) -> Array | None:
    """`text` is the cells, joined. The result is None if any of them is something else."""
    if b"_" in text or (mark != "." and b"." in text):  # to Python, 1_000 is a number
        return None
    text = text.replace(b",", b".") if mark == "," else text
    try:
        if len(text) < _SHORT:
            return _one_by_one(text.split(_END))
        pieces, start = [], 0
        while (end := text.find(_END, start + _PIECE)) >= 0:
            pieces.append(_all_at_once(text[start:end]))
            start = end + 1
        return np.concatenate([*pieces, _all_at_once(text[start:])])
    except ValueError:
        return None


def _one_by_one(cells: list[bytes]) -> Array:
    return np.fromiter(map(float, map(_USUAL_GAPS.get, cells, cells)), np.float64, len(cells))


def _all_at_once(text: bytes) -> Array:
    """-12.345 is the whole number -12345 over 1000, and whole numbers are far quicker to read.

    That is exact up to 15 digits, and off by at most the last bit beyond.
    """
    chars = np.frombuffer(text + _END, np.uint8)
    marks = np.flatnonzero(chars - ord("0") > 9)  # all but the digits
    kinds = chars[marks]
    is_end, is_point = kinds == 0, kinds == ord(".")
    ends, owners = marks[is_end], np.cumsum(is_end) - is_end
    starts = np.r_[0, ends[:-1] + 1]
    places, has_point = np.zeros(len(ends), np.intp), np.zeros(len(ends), bool)
    pointed = owners[is_point]
    places[pointed], has_point[pointed] = ends[pointed] - marks[is_point] - 1, True
    # A simple cell has digits, and besides them only a leading minus and one point.
    signs = has_point.astype(np.intp) + (chars[starts] == ord("-"))
    is_simple = (np.bincount(owners) == signs + 1) & (ends - starts > signs)
    is_simple &= places < len(_POWERS)
    if 2 * is_simple.sum() < len(ends):
        return _one_by_one(text.split(_END))

    digits = text if is_simple.all() else chars[np.repeat(is_simple, ends - starts + 1)].tobytes()
    whole = np.fromstring(digits.replace(_END, b" ").replace(b".", b""), np.int64, sep=" ")
    values = np.empty(len(ends))
    values[is_simple] = whole / _POWERS[places[is_simple]]
    is_simple[is_simple] = (whole > -(10**18)) & (whole < 10**18)  # or it may have overflowed
    others = np.flatnonzero(~is_simple)
    spans = zip(starts[others].tolist(), ends[others].tolist(), strict=True)
    values[others] = _one_by_one([text[start:end] for start, end in spans])
    return values
