"""A row in C: its numbers through their curves, and its categories."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from glassnet.data.columns import CategoryColumn, NumberColumn, PlainColumn
from glassnet.data.encoder import Encoder
from glassnet.data.hashing import BASE, PRIME
from glassnet.data.tables.cells.spelling import cased_key
from glassnet.export import c_text as c
from glassnet.export.c_ends import End, Store
from glassnet.export.columns import inputs_of, missing_code, number_columns, precision
from glassnet.kinds.tables.sentences import without_text

_LOOKALIKES = {"'": "\u2018\u2019", '"': "\u201c\u201d", "-": "\u2010\u2011\u2013\u2014\u2212"}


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
            value = f"(float){name}_matches({pair}, {column.is_cased:d})"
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
    floor = "floorf" if c_type == "float" else "floor"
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
        c.template(__file__, "curves.h", name=name, T=c_type, floor=floor),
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
    macro, letters = name.upper(), set[str]()
    end.sizes["CATEGORIES"] = len(columns)
    end.parameters["categories"] = "const char *const *categories"
    for number, column in enumerate(columns):
        if column.hashing:
            forms = "".join(f" {forms}" for forms in column.hashing.letters)
            hashes = np.array(column.hashes, np.float32)
            end.definitions += [
                f"static const char {name}_letters{number}[] {macro}_FLASH = {c.string(forms)};",
                c.array(f"{name}_hashes{number}", hashes, f"{macro}_FLASH"),
            ]
            end.flash_bytes += len(forms.encode()) + 1 + hashes.nbytes
        else:
            texts = [cased_key(category) for category in column.categories]
            about = f"The categories of {c.string(column.name)}."
            _add_texts(end, macro, f"{name}_categories{number}[]", [(t,) for t in texts], about)
            letters.update(*texts)
    if any(column.hashing for column in columns):
        end.definitions.append(c.template(__file__, "hashing.h", name=name, base=BASE, prime=PRIME))
    if not all(column.hashing for column in columns):
        _add_spellings(end, name, sorted(letters))
    cells = [f"{c.string(col.categories[0])},  // {c.string(col.name)}" for col in columns]
    end.example += [
        "// NULL, or a category that training never met, stands for an empty cell.",
        c.block(f"const char *categories[{macro}_CATEGORIES] =", cells) + ";",
    ]


def _add_spellings(end: End, name: str, letters: list[str]) -> None:
    """So that a cell matches a category by the same rules as in the table encoder."""
    exact = [(letter, other) for letter in letters for other in _forms(letter)]
    cases = [
        (letter, other)
        for letter in letters
        if not letter.isascii()
        for case in sorted({letter.lower(), letter.upper(), letter.casefold()} - {letter})
        for other in (case, *_forms(case))
    ]
    about = "A letter, and another way to write it. Other cases come last."
    _add_texts(end, name.upper(), f"{name}_spellings[][2]", [*exact, *cases] or [("", "")], about)
    counts = {"cases": len(cases), "all": len(exact) + len(cases)}
    end.definitions.append(c.template(__file__, "categories.h", name=name, **counts))


def _add_texts(
    end: End, macro: str, array: str, rows: Sequence[tuple[str, ...]], about: str
) -> None:
    longest = max(len(text.encode()) for row in rows for text in row) + 1
    form = "{}," if len(rows[0]) == 1 else "{{{}}},"
    lines = [form.format(", ".join(map(c.string, row))) for row in rows]
    table = c.block(f"static const char {array}[{longest}] {macro}_FLASH =", lines)
    end.definitions.append(f"// {about}\n{table};")
    end.flash_bytes += longest * len(rows) * len(rows[0])


def _forms(letter: str) -> list[str]:
    """With its accent apart, as macOS writes it, or as a word processor would print it."""
    apart = unicodedata.normalize("NFD", letter)
    return [apart] * (apart != letter) + list(_LOOKALIKES.get(letter, ""))
