"""A table for a model whose inputs have no names, as after an import or from a bare matrix."""

from collections.abc import Collection

import numpy as np

from glassnet.data.encoder import Encoded, Encoder
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.table import Table


def inputs_beside(table: Table, others: Collection[int], encoder: Encoder) -> Encoded:
    """The table's inputs, where the columns at `others` are known not to be any."""
    names, fields = table.names, encoder.fields
    positions = [position for position in range(len(names)) if position not in others]
    is_nameless = all(f.name == f"x{i}" and f.kind == "number" for i, f in enumerate(fields, 1))
    is_found = all(table.find(field.name) is not None for field in fields)
    if not others or not is_nameless or is_found or len(positions) != len(fields):
        return encoder.from_table(table)
    columns = [Cells(table, position).numbers().values for position in positions]
    note = "The model's inputs have no names, so the other columns are taken in order."
    return Encoded(encoder.encode(np.column_stack(columns)), (note,))
