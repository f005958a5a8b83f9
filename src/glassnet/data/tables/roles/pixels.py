"""Tables whose rows are pictures, as Kaggle publishes MNIST: a label and 784 pixels."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from glassnet.data.pictures.scale import to_255
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.cells.plain import parse_plain
from glassnet.data.tables.table import JOIN, Table, as_texts
from glassnet.errors import GlassnetError
from glassnet.nn import Array

SIDE = 28
PIXELS = SIDE * SIDE


def pixel_positions(table: Table, count: int, others: Collection[int] = ()) -> list[int] | None:
    """The `count` columns of pixels in reading order, if the table has them besides `others`."""
    positions = [i for i in range(len(table.names)) if i not in others]
    numbered = {i: re.findall(r"[0-9]{1,9}", table.names[i]) for i in positions}
    patterns = {i: re.sub(r"\d+", "", table.names[i].lower()) for i in positions if numbered[i]}
    if patterns:
        usual = Counter(patterns.values()).most_common(1)[0][0]
        alike = [i for i, pattern in patterns.items() if pattern == usual]
        if len(alike) == count and len(positions) <= count + 2:
            return sorted(alike, key=lambda i: [int(number) for number in numbered[i]])
    return positions if len(positions) == count else None


def label_position(table: Table, count: int) -> int | None:
    """The one column of a table of pictures that is not a pixel."""
    if len(table.names) not in (count + 1, count + 2):
        return None
    if (pixels := pixel_positions(table, count)) is not None:
        others = set(range(len(table.names))).difference(pixels)
        return others.pop() if len(others) == 1 else table.find("label")
    if len(table.names) != count + 1:
        return None
    # Without names, the label is at one end, and a corner pixel is blank more often than it is.
    first, last = (np.isin(as_texts(table.column(i)), ["0", "0.0"]).sum() for i in (0, count))
    return count if last < first else 0


def read_pixels(table: Table, positions: list[int]) -> Array:
    """One row of bytes for each picture. Pixels may run from 0 to 255, or from 0 to 1."""
    pixels = np.empty((len(positions), len(table)), np.float32)
    for index, position in enumerate(positions):
        cells = Cells(table, position)
        values = pixels[index] = cells.numbers().values
        if (is_wrong := ~((values >= 0) & (values <= 255))).any():
            row = int(is_wrong.argmax())
            raise GlassnetError(f"{cells.describe(row)} is not a pixel from 0 to 255. Correct it.")
    scaled = to_255(pixels.T)
    return np.ascontiguousarray(np.rint(scaled, out=scaled), np.uint8)


def has_pixels(table: Table, positions: list[int]) -> bool:
    """Whether the first rows are like pictures, and not just 784 measurements."""
    heads = (JOIN.join(as_texts(cells[:100])).encode() for cells in next(table.runs(positions)))
    columns = [values for head in heads if (values := parse_plain(head, ".")) is not None]
    if len(columns) < 0.99 * len(positions):
        return False
    values = np.concatenate(columns)
    known = values[~np.isnan(values)]
    if known.size < 0.99 * values.size or np.mean((known >= 0) & (known <= 255)) < 0.999:
        return False
    return bool(known.max() <= 1 or (known == known.round()).all())


def pixels_in(table: Table, count: int) -> Array:
    """The pictures of `count` pixels in a table, which may also have a label."""
    label = label_position(table, count)
    positions = pixel_positions(table, count, () if label is None else (label,))
    if positions is None:
        raise GlassnetError(
            f"This model takes pictures, or rows of {count:,} pixels, but {table.name} has"
            f" {len(table.names):,} columns."
        )
    return read_pixels(table, positions)
