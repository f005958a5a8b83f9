"""The quick way to read a column that holds nothing but bare numbers and the usual gaps."""

import numpy as np

from glassnet.data.notation import DecimalMark
from glassnet.data.tables.table import JOIN
from glassnet.nn import Array

_USUAL_GAPS = dict.fromkeys((b"", b"NA", b"N/A", b"n/a", b"?", b"NULL", b"null", b"-"), b"nan")


def parse_plain(text: bytes, mark: DecimalMark | None) -> Array | None:
    """`text` is the cells, joined. The result is None if any of them is something else."""
    if b"_" in text or (mark != "." and b"." in text):  # to Python, 1_000 is a number
        return None
    text = text.replace(b",", b".") if mark == "," else text
    try:
        cells = text.split(JOIN.encode())
        return np.fromiter(map(float, map(_USUAL_GAPS.get, cells, cells)), np.float64, len(cells))
    except ValueError:
        return None
