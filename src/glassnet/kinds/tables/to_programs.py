"""A row in Python, MakeCode and Scratch."""

import unicodedata
from string import Template
from typing import Any

import numpy as np

from glassnet.data.columns import LARGEST, CategoryColumn, PlainColumn
from glassnet.data.encoder import Encoder
from glassnet.data.hashing import BASE, PRIME
from glassnet.data.tables.cells.spelling import cased_key
from glassnet.errors import GlassnetError
from glassnet.export.columns import inputs_of, missing_code
from glassnet.export.programs.assembly import Code, Input, portable, settings
from glassnet.export.programs.scratch import ScratchInput
from glassnet.kinds.tables.encoder import TableEncoder
from glassnet.kinds.tables.sentences import without_text
from glassnet.model import Model
from glassnet.notes import Option
from glassnet.wording import listed, quoted

_IN_SCRATCH = {"required": "required number", "hashed": "name"}


def program_input(model: Model) -> Input:
    encoder, columns = model.encoder, without_text(model.encoder, "this export")
    readers = [_reader(encoder, column) for column in columns]
    values: dict[str, object] = {
        "COLUMNS": [column.name for column in columns],
        "READERS": [Code(f"read_{reader}") for reader in readers],
        "FIGURES": [np.array(_figures(column), float) for column in columns],
        "SPELLINGS: list[list[str]]": [[] if c.kind != "category" else _texts(c) for c in columns],
        "CASE_COUNTS": [c.kind == "category" and c.is_cased for c in columns],
    }
    values |= {name.upper(): value for name, value in _constants(encoder).items()}
    own = [f"read_{reader}" for reader in sorted(set(readers) - {"number"})]
    slots = [(column.name, _usual(encoder, column)) for column in columns]
    example = settings({"example: list[object]": [value for _, value in slots]}).strip() + "\n"
    source = portable(__file__, "rows", *own) + "\n\n" + settings(values)
    return Input(source, "a list with a cell for each of COLUMNS, or a dict", example, slots)


def scratch_input(model: Model) -> ScratchInput:
    encoder, columns = model.encoder, without_text(model.encoder, "this export")
    readers = [_IN_SCRATCH.get(kind, kind) for kind in (_reader(encoder, c) for c in columns)]
    figures, meanings = list[float](), dict[str, int]()
    for number, column in enumerate(columns, 1):
        own = _figures(column)
        figures += own[:2] if column.kind == "category" and column.hashing else own
        for place, text in _meanings(column) if column.kind == "category" else ():
            meanings.setdefault(f"{number}: {text}", place)
    choice = "if <(item (column) of [kinds v]) = [{0}]> then\nread a {0}\nend"
    words = {"readers": "\n".join(map(choice.format, sorted(set(readers)))), "count": len(columns)}
    reading = Template(portable(__file__, "rows.scratch")).substitute(_constants(encoder) | words)
    lists: dict[str, list[Any]] = {"columns": [column.name for column in columns], "kinds": readers}
    lists |= {"figures": figures, "spellings": [*meanings], "meanings": [*meanings.values()]}
    lists["questions"] = [_question(encoder, column) for column in columns]
    example = portable(__file__, "asking.scratch")
    return ScratchInput(reading, example, 'a cell for each of the list "columns"', lists)


def _reader(encoder: Encoder, column: PlainColumn) -> str:
    if column.kind == "category" and column.hashing:
        return "hashed"
    return column.kind if isinstance(encoder, TableEncoder) else "required"


def _constants(encoder: Encoder) -> dict[str, object]:
    limits = (0, 1, "0 or 1") if encoder.has_switches else (-LARGEST, LARGEST, "a number")
    names = ("lowest", "highest", "required", "base", "prime")
    return dict(zip(names, (*limits, BASE, PRIME), strict=True))


def _figures(column: PlainColumn) -> list[float]:
    """As the comments in portable/ describe them."""
    if column.kind == "category":
        salt = [column.hashing.salt] if column.hashing else []
        return [*salt, column.width, *column.hashes]
    figures = [missing_code(column), column.width]
    for period, empty, base, lines in inputs_of(column, np.dtype(np.float64)):
        figures += [period, empty, base, len(lines), *lines.ravel().tolist()]
    return figures


def spellings(column: CategoryColumn) -> list[list[str]]:
    is_cased = column.is_cased
    return [_spellings(category, is_cased) for category in column.categories]


def _spellings(category: str, is_cased: bool) -> list[str]:
    """Boards put only A to Z in lower case, and know nothing of accents or curly apostrophes."""
    forms = [" ".join(category.split()).removesuffix("."), cased_key(category)]
    forms += [forms[1].replace("'", "\u2019"), unicodedata.normalize("NFD", forms[1])]
    if not is_cased:
        cases = [case(f) for f in forms for case in (str, str.lower, str.upper, str.title)]
        forms = [text for each in cases for text in (each.lower(), each.encode().lower().decode())]
    return [text for text in dict.fromkeys(forms) if text]


def _texts(column: CategoryColumn) -> list[str]:
    if column.hashing:
        return list(column.hashing.letters)
    return ["".join(f"\t{text}" for text in texts) + "\t" for texts in spellings(column)]


def _meanings(column: CategoryColumn) -> list[tuple[int, str]]:
    """What each text that Scratch looks up stands for."""
    if column.is_cased:
        raise GlassnetError(
            f"In the column {quoted(column.name)}, some categories differ only by letter case,"
            " which Scratch cannot see. Rename them and train again, or use ",
            Option("to", "js"),
            ".",
        )
    if column.hashing:
        letters = [(n, f"letter {char}") for char, n in column.hashing.numbers.items()]
        return [*letters, *enumerate(map(str, column.hashes), 1)]
    return [
        (n, text + stop)
        for n, texts in enumerate(spellings(column), 1)
        for text in texts
        for stop in ("", ".")
    ]


def _usual(encoder: Encoder, column: PlainColumn) -> str | float:
    if column.kind == "category":
        return column.categories[0]
    if column.kind == "date":
        return column.show(column.encode(np.array([column.fill]))[0])
    return 1 if encoder.has_switches else float(f"{column.fill:.{3 if column.fill < 1e3 else 12}g}")


def _question(encoder: Encoder, column: PlainColumn) -> str:
    if column.kind == "category":
        return f"{column.name}?" + ("" if column.hashing else f" ({listed(column.categories)})")
    return f"{column.name}? (such as {str(_usual(encoder, column)).removesuffix('.0')})"
