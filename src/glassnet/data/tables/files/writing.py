"""Writing a table back, with more columns, so that no cell can run as a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

from glassnet.data.tables.table import Table, as_texts, unique_names

_SIGNS = "-+=@＝＋－＠"  # noqa: RUF001
_FORMULA = re.compile(rf"\s*[{_SIGNS}]|[\t\r]")
_HARMLESS = re.compile(r"\s*([-+][$£¥₠-₿]?[0-9.,' ]*([eE][-+]?[0-9]+)? ?[%$£¥₠-₿]?|-+)")
_ANY_FORMULA = re.compile(rf"\0(?={_FORMULA.pattern})(?!{_HARMLESS.pattern}\0)")


def to_csv(
    table: Table, added: Mapping[str, Sequence[object]], separator: str | None = None
) -> bytes:
    """A table with decimal commas keeps them, and has semicolons unless it came with commas."""
    has_commas = table.decimal == ","
    separator = separator or (";" if has_commas and table.separator != "," else ",")
    file, start = io.StringIO(), 0
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow(_as_text(unique_names([*table.names, *added])))
    for run in table.runs():
        end = start + len(run[0])
        more = ([_cell(value, has_commas) for value in v[start:end]] for v in added.values())
        writer.writerows(zip(*map(_as_text, (*map(as_texts, run), *more)), strict=True))
        start = end
    text = file.getvalue()
    # Without a byte-order mark, Excel garbles every accent.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def unguarded(cell: str) -> str:
    """Without the apostrophe that `to_csv` puts before a formula."""
    return cell[1:] if _as_text([cell[1:]])[0] == cell else cell


def _cell(value: object, has_commas: bool) -> str:
    if isinstance(value, float):
        return repr(value).replace(".", "," if has_commas else ".")
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _as_text(cells: Sequence[str]) -> Sequence[str]:
    """An apostrophe goes before anything that could be a formula. Signed numbers cannot be."""
    joined = "\0".join(["", *cells, ""])  # one search is much quicker than one for each cell
    if joined.count("\0") == len(cells) + 1 and not _ANY_FORMULA.search(joined):
        return cells
    return [f"'{c}" if _FORMULA.match(c) and not _HARMLESS.fullmatch(c) else c for c in cells]
