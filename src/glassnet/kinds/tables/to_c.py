"""A row in C: its numbers through their curves, and its categories."""

from collections.abc import Sequence

import numpy as np

from glassnet.data.columns import CategoryColumn, NumberColumn, PlainColumn
from glassnet.data.encoder import Encoder
from glassnet.data.tables.cells.spelling import differ_by_case
from glassnet.export import c_text as c
from glassnet.export.c_ends import End, Store
from glassnet.export.columns import inputs_of, missing_code, number_columns, precision
from glassnet.kinds.tables.c_categories import category_definitions
from glassnet.kinds.tables.sentences import without_text

_CURVE = """\
// The next input of a number column. Its period, its input for an empty cell, its base and its
// count of lines are at `*at`, and then each line's low, high, start and slope.
static inline float {name}_next_input({T} value, int is_empty, const {T} **at) {{
    {T} period = {NAME}_FLOAT((*at)[0]), input = {NAME}_FLOAT((*at)[is_empty ? 1 : 2]);
    size_t lines = (size_t){NAME}_FLOAT((*at)[3]);
    if (period > 0) value -= period * {floor}(value / period);
    for (*at += 4; lines > 0; lines--, *at += 4) {{
        {T} low = {NAME}_FLOAT((*at)[0]), high = {NAME}_FLOAT((*at)[1]);
        {T} within = value < low ? low : value > high ? high : value;
        if (!is_empty) input += (within - {NAME}_FLOAT((*at)[2])) * {NAME}_FLOAT((*at)[3]);
    }}
    return (float)input;
}}"""


def c_input(encoder: Encoder, outputs: int, name: str, store: Store) -> End:
    columns = without_text(encoder, "the C header")
    end, numbers = End(), number_columns(columns)
    categories = [column for column in columns if isinstance(column, CategoryColumn)]
    if numbers:
        _add_numbers(end, name, numbers)
    if categories:
        _add_categories(end, name, categories)

    number = category = 0
    for column, count in _runs(columns):
        if isinstance(column, NumberColumn):
            value = f"numbers[{number} + i]" if number else "numbers[i]"
            read = f"{name.upper()}_FLOAT(at[{{}}])".format
            inputs = [f"float input = {name}_next_input({value}, is_empty, &at);"]
            lines = [
                f"int is_empty = isnan({value}) || ({value} >= {read(0)} && {value} <= {read(0)});",
                f"size_t width = (size_t){read(1)};",
                "at += 2;",
                c.loop("k", "width", [*inputs, f"*x++ = {store('input')};"]),
            ]
            number += count
        else:
            pair = f"categories[{category}], {name}_categories{category}[i]"
            value = f"(float){name}_matches({pair}, {differ_by_case(column.categories):d})"
            if column.hashing:
                given = f"categories[{category}], {name}_letters{category}, {column.hashing.salt}"
                end.statements.append(f"float hash{category} = {name}_hash({given});")
                value = (
                    f"(float)(hash{category} == {name.upper()}_FLOAT({name}_hashes{category}[i]))"
                )
            lines = [f"*x++ = {store(value)};"]
            category += 1
        end.statements.append(c.loop("i", count, lines))
    return end


def _runs(columns: Sequence[PlainColumn]) -> list[tuple[PlainColumn, int]]:
    """Each category column, or first of several number columns in a row, and how many."""
    runs: list[tuple[PlainColumn, int]] = []
    for column in columns:
        if runs and isinstance(column, NumberColumn) and isinstance(runs[-1][0], NumberColumn):
            runs[-1] = (runs[-1][0], runs[-1][1] + 1)
        else:
            runs.append((column, 1 if isinstance(column, NumberColumn) else column.width))
    return runs


def _add_numbers(end: End, name: str, columns: Sequence[NumberColumn]) -> None:
    dtype, macro = precision(columns), name.upper()
    c_type, rows = c.C_TYPES[dtype.name], []
    for column in columns:
        rows.append([missing_code(column), column.width])
        for period, empty, base, lines in inputs_of(column, dtype):
            rows += [[period, empty, base, len(lines)], *lines.tolist()]
    table = np.array([figure for row in rows for figure in row], dtype)
    end.sizes["NUMBERS"] = len(columns)
    end.parameters["numbers"] = f"const {c_type} *numbers"
    end.flash_bytes += table.nbytes
    end.definitions += [
        "// For each number: the value that stands for an empty cell, its count of inputs, and\n"
        "// then those inputs.\n" + c.array(f"{name}_curves", table, f"{macro}_FLASH"),
        _CURVE.format(name=name, NAME=macro, T=c_type, floor="floor" + "f" * (c_type == "float")),
    ]
    end.statements.append(f"const {c_type} *at = {name}_curves;")
    typical = c.literals(np.array([column.fill for column in columns], dtype))
    cells = [
        f"{value},  // {c.string(column.name)}"
        + (", in days since 1970-01-01" if column.kind == "date" else "")
        for column, value in zip(columns, typical, strict=True)
    ]
    declaration = f"{c_type} numbers[{macro}_NUMBERS] ="
    end.example += ["// NAN stands for an empty cell.", c.block(declaration, cells) + ";"]


def _add_categories(end: End, name: str, columns: Sequence[CategoryColumn]) -> None:
    macro = name.upper()
    end.sizes["CATEGORIES"] = len(columns)
    end.parameters["categories"] = "const char *const *categories"
    definitions, size = category_definitions(name, columns)
    end.definitions += definitions
    end.flash_bytes += size
    cells = [f"{c.string(col.categories[0])},  // {c.string(col.name)}" for col in columns]
    end.example += [
        "// NULL, or a category that training never met, stands for an empty cell.",
        c.block(f"const char *categories[{macro}_CATEGORIES] =", cells) + ";",
    ]
