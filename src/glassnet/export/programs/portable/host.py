from math import exp, log, sqrt
from struct import unpack_from

NAN = float("nan")


def floats_at(packed, start, count):
    return list(unpack_from("<%df" % count, packed, 4 * start))


def doubles_at(packed, start, count):
    return unpack_from("<%dd" % count, packed, 8 * start)


def as_text(cell):
    # With single spaces. An empty cell is None, NaN or "".
    return "" if cell is None or cell != cell else " ".join(str(cell).split())


def as_number(cell):
    try:
        return float(cell)
    except (TypeError, ValueError):
        return NAN


def listen():
    pass  # A slow board can take its sensor's readings here, in the middle of long sums.
