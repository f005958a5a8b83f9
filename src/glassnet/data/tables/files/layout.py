"""Finding the table on a sheet: below any title, header and units, and above totals and notes."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from glassnet.data.tables.cells.spelling import NO_NUMBER, key, name_key

HEAD_ROWS = 120  # enough to tell what each column holds
_DEEPEST_HEADER = 60
_DETAIL_ROWS = 3  # lines such as "Exported,2024-01-17" can pass for data in a narrow table
_FIGURE = re.compile(r"[-+(\s]*(?:[a-z]{0,3}[$€£¥₹])?[-+\s]*[.,]?\d[^a-z]*(?:[et][-+]?\d.*)?")
_TOTAL = re.compile(
    r"(grand |sub-?)?(total[se]?|sum|average|avg|mean|median|count|min(imum)?|max(imum)?"
    r"|(std?|standard)\.? ?dev(iation)?|std|sd|summe|gesamt|totaal|somme|suma|soma|razem|toplam"
    r"|mittelwert|durchschnitt|gemiddelde?|moyenne|promedio|итого|合計|合计|平均)\b"
)
_ASIDE = re.compile(r"\s*#\s*[^\s\d]")
_LONGEST_PREAMBLE = 10  # rows of figures under a header of their own. More are data


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


class Layout(NamedTuple):
    header: Row | None
    start: int  # how many of the first rows are not data
    width: int
    is_guess: bool = False  # whether the header might as well be a row of data


def find_layout(
    head: Sequence[Row], expected: Collection[str], has_header: bool | None = None
) -> Layout:
    """`head` is the first rows that are not blank. `expected` names may be in the header."""
    body = _Body(head)
    wanted = {name_key(name) for name in expected if not name.strip().isdecimal()}
    at = None if has_header is False else _find_header(head, body, wanted)
    if at is None:
        start = next((at for at, row in enumerate(head) if not _is_title(row, body)), 0)
        if not has_header:
            return Layout(None, start, body.width)
        at = start
    start = at + 1
    while start < min(len(head) - 1, at + 3) and body.is_units(head[start]):
        start += 1
    is_plain = has_header or body.has_numbers or body.names_among(head[at], wanted)
    return Layout(head[at], start, len(head[at].cells), is_guess=not is_plain)


def _find_header(head: Sequence[Row], body: "_Body", wanted: Collection[str]) -> int | None:
    """Of the rows that could be a header, the one with most wanted names, then most names."""
    header, best, data_rows, rows_of_figures = None, (0, 0), 0, 0
    for at, row in enumerate(head[:_DEEPEST_HEADER]):
        if header is not None and best[0] and len(row.cells) == len(head[header].cells):
            rows_of_figures += any(map(_is_figure, row.cells))
        elif header is not None:
            rows_of_figures += _is_figure(row.filled[0])
        if rows_of_figures > _LONGEST_PREAMBLE:
            break
        is_extended = header is not None and _extends(row, head[header]) and at > header + 1
        if is_extended or (_is_remark(row, body) and not _is_extended_in(head[at + 2 :], row)):
            continue
        follows_gap = at > 0 and row.line > head[at - 1].line + 1
        named = body.names_among(row, wanted)
        if named or ((follows_gap or not data_rows) and body.is_heading(row)):
            rank = (named, len(set(row.filled)))
            if rank > best:
                header, best = at, rank
        elif len(row.filled) >= body.filled:
            data_rows += 1
            if data_rows > _DETAIL_ROWS:
                break
    return header


def _extends(row: Row, header: Row) -> bool:
    """A log that gains a column writes its header again, with the new name at the end."""
    names = header.filled
    return len(names) > 1 and row.cells[: len(names)] == names


def _is_extended_in(rows: Sequence[Row], header: Row) -> bool:
    return all(map(_is_word, header.filled)) and any(_extends(row, header) for row in rows)


def count_footer(tail: Sequence[Row], width: int) -> int:
    """How many of the last rows are totals or notes."""
    first_cells = Counter(key(row.filled[0]) for row in tail)
    count = 0
    for above, row in reversed(list(itertools.pairwise(tail))):
        follows_gap = row.line > above.line + 1
        is_footer = _is_total(row, above, width, follows_gap) or _is_note(row, width, follows_gap)
        if not is_footer or first_cells[key(row.filled[0])] > 1:
            break
        count += 1
    return count


def may_be_aside(cells: list[str]) -> bool:
    """A quick test of whether a row is worth asking `is_aside` about."""
    return len(cells) == 1 or "total" in cells[0].lower() or "#" in cells[0]


def is_aside(row: Row, width: int) -> bool:
    """Whether a row amid the data is a title, a comment or a subtotal."""
    label, *others = row.filled
    if not others:
        is_title = len(row.cells) == 1 < width - 1 and _is_word(label)
        return is_title or (bool(_ASIDE.match(label)) and len(row.cells) != width)
    is_sum = re.fullmatch(r"(.* |sub-?)?total:?", key(label)) and not any(map(_is_word, others))
    return bool(is_sum and (len(row.filled) < width or key(label).startswith("sub")))


def _is_total(row: Row, above: Row, width: int, follows_gap: bool) -> bool:
    label, *others = row.filled
    match = _TOTAL.match(key(label))
    if match is None or any(map(_is_word, others)):
        return False
    is_whole = key(label).rstrip(": ") == match[0]
    if match[2] in ("max", "min", "count", "sd"):  # Max may be the last pupil
        return is_whole and (follows_gap or bool(_TOTAL.fullmatch(key(above.filled[0]))))
    return follows_gap or len(row.filled) < width or is_whole


def _is_note(row: Row, width: int, follows_gap: bool) -> bool:
    first = row.filled[0].strip()
    is_marked = first[0] in "#`*(" or ": " in first or first.endswith(":")
    is_alone = len(row.filled) == 1 and width > 2
    if is_alone:
        return _is_word(first) and (follows_gap or is_marked or " " in first)
    return len(row.cells) != width and _is_word(first) and (follows_gap or is_marked)


class _Body:
    """What the rows further down, which are surely data, look like."""

    def __init__(self, head: Sequence[Row]) -> None:
        sample = head[len(head) // 2 :]
        self.width = _commonest([len(row.cells) for row in sample])
        self.filled = _commonest([len(row.filled) for row in sample])
        rows = [row.cells for row in head if len(row.cells) >= self.width]
        self._counts = [Counter(cells) for cells in zip(*rows, strict=False)]
        rows = [row.cells for row in sample if len(row.cells) >= self.width]
        self._numeric = [
            position
            for position, cells in enumerate(zip(*rows, strict=False))
            if sum(map(_is_figure, set(cells))) > sum(map(_is_word, set(cells)))
        ]

    @property
    def has_numbers(self) -> bool:
        return bool(self._numeric)

    def names_among(self, row: Row, wanted: Collection[str]) -> int:
        """How many wanted names the row has. A value that recurs in its column is no name."""
        pairs = zip(row.cells, self._counts, strict=False)
        return sum(counts[cell] < 3 and name_key(cell) in wanted for cell, counts in pairs)

    def is_heading(self, row: Row) -> bool:
        """Whether the row has words where the data has numbers, or values that never recur."""
        if not self._numeric:
            return not self._recurs(row) and 2 * sum(map(_is_figure, row.filled)) < len(row.filled)
        cells = self._numeric_cells(row)
        words, figures = sum(map(_is_word, cells)), sum(map(_is_figure, cells))
        is_tie = words == figures > 0
        return words > figures or (is_tie and not self._recurs(row)) or _counts_up(row.filled)

    def is_units(self, row: Row) -> bool:
        cells = self._numeric_cells(row)
        has_words = any(map(_is_word, cells)) and not any(map(_is_figure, cells))
        is_rule = all(set(cell.strip()) <= set("-=:") for cell in row.filled)
        has_company = len(cells) > 1 or len(row.filled) == 1 or not self._recurs(row)
        return (has_words and has_company) or is_rule

    def _numeric_cells(self, row: Row) -> list[str]:
        return [row.cells[i] for i in self._numeric if i < len(row.cells) and row.cells[i].strip()]

    def _recurs(self, row: Row) -> bool:
        pairs = zip(row.cells, self._counts, strict=False)
        return any(counts[cell] > 1 for cell, counts in pairs if cell.strip())


def _is_remark(row: Row, body: _Body) -> bool:
    """Too few cells for a header: a title, a comment, or names for groups of columns."""
    return 2 * len(row.filled) <= body.filled


def _is_title(row: Row, body: _Body) -> bool:
    is_sparse = len(row.cells) != body.width or len(row.filled) == 1
    return _is_remark(row, body) and is_sparse and _is_word(row.filled[0])


def _counts_up(cells: Sequence[str]) -> bool:
    """Whether these are names such as 0, 1, 2, 3 or 2021, 2022, 2023, with a word or two."""
    numbers = [int(cell) for cell in cells if cell.strip().isdecimal() and len(cell) < 9]
    has_run = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    is_all = len(numbers) == sum(map(_is_figure, cells))
    return has_run and is_all and (numbers[0] > 1000 or (numbers[0] == 0 and len(cells) > 3))


def _is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(key(cell[:60])) is not None


def _is_word(cell: str) -> bool:
    return not _is_figure(cell) and key(cell) not in NO_NUMBER


def _commonest(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda item: (item[1], item[0]))[0]
