"""From a picture to a table of what is written on it."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from glassnet.data.pictures.files import open_pages, plain_picture
from glassnet.errors import GlassnetError
from glassnet.handwriting.layout.columns import find_columns
from glassnet.handwriting.layout.phrases import Phrase
from glassnet.handwriting.layout.regions import Layout
from glassnet.handwriting.layout.rows import find_rows
from glassnet.handwriting.page import SURE, Box, Cell, Digit, Page
from glassnet.handwriting.reading.alphabet import SYMBOLS
from glassnet.handwriting.reading.characters import (
    Character,
    characters_of,
    lone_digit,
    named_by,
    with_second_opinion,
)
from glassnet.handwriting.reading.context import in_context
from glassnet.handwriting.reading.doubts import with_doubts
from glassnet.handwriting.reading.entries import Entry, entries_of
from glassnet.handwriting.reading.spaces import with_spaces
from glassnet.handwriting.reading.views import Reading, read_phrases
from glassnet.handwriting.turning import attempt, upright
from glassnet.ink.writing import Writing
from glassnet.model import Model, shipped
from glassnet.nn import Array

if TYPE_CHECKING:
    from PIL import Image

Source: TypeAlias = "Image.Image | Array | str | PathLike[str] | bytes"


def read_page(source: Source, model: Model | None = None, turn: int | None = None) -> Page:
    """Read a picture or its file. The pages of a TIFF follow each other.

    `model` may be a line reader, or a model of MNIST to name the digits that stand apart.
    `turn` is in degrees clockwise. Without it, each page is read whichever way up reads best.
    """
    pages = read_pages(source, model, turn=turn)
    return Page.of([next(pages), *(page.without_pictures() for page in pages)])


def read_pages(
    source: Source, model: Model | None = None, name: str | None = None, turn: int | None = None
) -> Iterator[Page]:
    """The same, a page at a time. Errors call the file `name`."""
    if model:
        check_reads_handwriting(model)
    if turn is not None and turn % 90:
        raise GlassnetError(f"A picture turns by 0, 90, 180 or 270 degrees, not by {turn}.")
    pages = (
        open_pages(source, name)
        if isinstance(source, str | PathLike | bytes)
        else [plain_picture(source)]
    )
    for number, pixels in enumerate(pages):
        try:
            yield _read(pixels, number, model, turn)
        except GlassnetError as error:
            raise GlassnetError(f"{name}: " if name else "", error.note) from None


def check_reads_handwriting(model: Model) -> None:
    encoder, decoder = model.encoder, model.decoder
    reads_digits = encoder.reads_digits and decoder.kind == "class"
    reads_lines = encoder.kind == "line" and decoder.output_names()[1:] == list(SYMBOLS)
    if not (reads_digits or reads_lines):
        raise GlassnetError("This model does not read digits. Use one that was trained on mnist.")


def _read(pixels: Array, number: int, model: Model | None, turn: int | None) -> Page:
    line_reader = model if model and model.encoder.kind == "line" else shipped("lines")
    network = line_reader.network
    best = upright(pixels, network) if turn is None else attempt(pixels, turn % 360, network)
    turn, pixels, writing, layout, looks, is_in_doubt = best
    readings = read_phrases(looks, layout.tone, network)
    characters = _characters(readings, None if model is line_reader else model)
    if not characters:
        return Page(pixels, [], [], [turn], layout.is_cut_off)
    rows = find_rows(list(characters), layout.grid, layout.size)
    entries = [_entries(row, characters, layout) for row in rows]
    table = with_doubts(in_context(find_columns(entries, layout.grid, layout.size), layout), layout)
    if is_in_doubt:
        table = [[entry and entry.doubted() for entry in row] for row in table]
    cells = [[_cell(entry, writing, number) for entry in row] for row in table]
    strips = {look.phrase: look.strip for look in looks}
    seen = [strips[phrase] for row in rows for phrase in row]
    return Page(pixels, cells, seen, [turn], layout.is_cut_off)


def _characters(readings: list[Reading], namer: Model | None) -> dict[Phrase, list[Character]]:
    """Of each phrase that has any."""
    phrase = readings[0].phrase if len(readings) == 1 else None
    is_lone = phrase and phrase.is_one_figure
    if is_lone and (digit := lone_digit(readings[0], shipped("digits"))):
        found, changes = {readings[0].phrase: digit}, {}
    else:
        found = {reading.phrase: run for reading in readings if (run := characters_of(reading))}
        changes = with_second_opinion([c for p in found.values() for c in p], shipped("digits"))
    if namer:
        changes |= named_by([c for run in found.values() for c in run], namer)
    return {phrase: [changes.get(c, c) for c in run] for phrase, run in found.items()}


def _entries(
    row: list[Phrase], characters: dict[Phrase, list[Character]], layout: Layout
) -> list[Entry]:
    """A sum may run on from one phrase to the next, but not through a wall."""
    runs: list[list[Character]] = []
    for before, phrase in zip([None, *row], row, strict=False):
        first = characters[phrase][0]
        is_lone_dash = any(
            [c.text for c in characters[p]] == ["-"] for p in (phrase, before or phrase)
        )
        if before is None or before.room[1] < phrase.ends[1] or is_lone_dash:
            runs.append([])
        else:
            runs[-1].append(Character(" ", 1, first.box, first.digits))
        runs[-1] += with_spaces(characters[phrase], phrase)
    size = float(np.median([phrase.size for phrase in row] or [layout.size]))
    return [entry for run in runs for entry in entries_of(run, size)]


def _cell(entry: Entry | None, writing: Writing, page: int) -> Cell:
    if entry is None:
        return Cell(page=page)
    boxes = writing.in_picture(np.array([entry.box, *(c.box for c in entry.characters)]))
    left, top, right, bottom = writing.region
    placed: list[Box] = list(map(tuple, boxes.clip((left, top) * 2, (right, bottom) * 2).tolist()))
    symbols = [
        Digit(character.text, character.confidence, box, page)
        for character, box in zip(entry.characters, placed[1:], strict=True)
    ]
    # Whatever makes the cell unsure must show on one of its digits.
    digits = [i for i, symbol in enumerate(symbols) if symbol.text.isdigit()] or range(len(symbols))
    if entry.confidence < SURE and digits and not any(symbols[i].is_unsure for i in digits):
        least = min(digits, key=lambda i: symbols[i].confidence)
        symbols[least] = replace(symbols[least], confidence=entry.confidence)
    return Cell(tuple(symbols), entry.confidence, placed[0], page)
