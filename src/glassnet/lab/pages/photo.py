"""The photo page: read a picture of numbers, correct the table, and download it."""

import base64
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.handwriting import Cell, Page, read_page, read_pages
from glassnet.handwriting.page import place_name
from glassnet.handwriting.spreadsheet import to_csv
from glassnet.imaging import png
from glassnet.imaging.colours import grey
from glassnet.imaging.resizing import shrink
from glassnet.lab.messages import Download, Json
from glassnet.lab.state.project import Part, Project

MAX_PAGES, MAX_CELLS = 10, 5_000
_SHOWN_SIDE = 1_600

Index = Annotated[int, Field(ge=0)]


@dataclass(eq=False, kw_only=True)
class Photo(Part):
    file_name: str = ""
    pictures: list[bytes] = field(default_factory=list)  # of each page, as a small PNG file
    sizes: list[list[int]] = field(default_factory=list)  # their true widths and heights
    rows: list[list[Json]] = field(default_factory=list)
    is_turned: bool = False  # by the reader, unasked
    is_cut_off: bool = False  # some writing, which the table lacks


def upload(file: InMemoryFile, project: Project) -> Json | None:
    pictures, sizes, page = _gathered(file.name, read_pages(file.content, name=file.name))
    if not page.cells:
        raise GlassnetError(f"No number was found in {file.name}. Try a closer photo.")
    photo = project.part(Photo, "photo")
    project.undoable(f"read {file.name}", photo.name)
    photo.file_name, photo.pictures, photo.sizes = file.name, pictures, sizes
    photo.rows, photo.is_turned = _described(page.cells), any(page.turns)
    photo.is_cut_off = page.is_cut_off
    return current(project)


def turn(project: Project) -> Json | None:
    """A quarter clockwise, and read it again. It may show nothing on the way to being upright."""
    photo = _photo(project)
    pages = (read_page(picture, turn=90) for picture in photo.pictures)
    pictures, sizes, page = _gathered(photo.file_name, pages)
    project.undoable("turn the picture", photo.name)
    photo.pictures, photo.sizes, photo.is_turned = pictures, sizes, False
    photo.rows, photo.is_cut_off = _described(page.cells or [[Cell()]]), page.is_cut_off
    return current(project)


def current(project: Project) -> Json | None:
    photo = project.part(Photo, "photo")
    if not photo.rows:
        return None
    pages = [
        {"address": f"data:image/png;base64,{base64.b64encode(picture).decode()}", "size": size}
        for picture, size in zip(photo.pictures, photo.sizes, strict=True)
    ]
    columns = [place_name(0, column)[:-1] for column in range(len(photo.rows[0]))]
    return {
        "name": photo.file_name,
        "pages": pages,
        "columns": columns,
        "rows": photo.rows,
        "isTurned": photo.is_turned,
        "isCutOff": photo.is_cut_off,
    }


def correct(
    project: Project, row: Index, column: Index, text: Annotated[str, Field(max_length=200)]
) -> Json:
    """What a person typed or confirmed is sure."""
    photo = _photo(project, row, column)
    action = f"correct {place_name(row, column)}"
    project.undoable(action, photo.name, burst=action)
    rows = [list(cells) for cells in photo.rows]
    rows[row][column] = rows[row][column] | {"text": text.strip(), "unsure": False}
    photo.rows = rows
    return rows[row][column]


def rearrange(
    project: Project,
    row: Index,
    column: Index,
    action: Literal["insert", "delete"],
    what: Literal["row", "column", "cell in row", "cell in column"],
) -> Json | None:
    """The cells after that place shift, to make room or to close the gap."""
    photo, [[blank]] = _photo(project, row, column), _described([[Cell()]])
    is_down = what.endswith("column")
    lines = [list(line) for line in (zip(*photo.rows, strict=True) if is_down else photo.rows)]
    line, place = (column, row) if is_down else (row, column)
    inserted = int(action == "insert")
    if what.startswith("cell"):
        lines[line][place : place + 1 - inserted] = [blank] * inserted
        if inserted and not (lines[line][-1]["text"] or lines[line][-1]["box"]):
            lines[line].pop()
    else:
        lines[line : line + 1 - inserted] = [[]] * inserted
    width = max([1, *map(len, lines)])
    lines = [cells + [blank] * (width - len(cells)) for cells in lines or [[]]]
    _check_size(photo.file_name, len(lines) * width)
    project.undoable(f"{action} a {what.split()[0]} at {place_name(row, column)}", photo.name)
    photo.rows = [list(cells) for cells in zip(*lines, strict=True)] if is_down else lines
    return current(project)


def save(project: Project) -> Download:
    photo = _photo(project)
    text, notes = to_csv([[c["text"] + "?" * c["unsure"] for c in row] for row in photo.rows])
    # Without its mark, Excel garbles the accents of a name that was typed in.
    content = text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")
    return Download(f"{Path(photo.file_name).stem}.csv", content, notes)


def _photo(project: Project, row: int = 0, column: int = 0) -> Photo:
    if not (photo := project.part(Photo, "photo")).rows:
        raise GlassnetError("No photo is open. Drop one on the page.")
    if row >= len(photo.rows) or column >= len(photo.rows[0]):
        raise GlassnetError("The table has no such cell. Reload the page.")
    return photo


def _gathered(name: str, pages: Iterable[Page]) -> tuple[list[bytes], list[list[int]], Page]:
    """A small picture of each page, its true size, and all of their cells."""
    pictures, sizes, kept = [], [], []
    for number, page in enumerate(pages):
        height, width = page.pixels.shape[:2]
        factor = -(-max(height, width) // _SHOWN_SIDE)
        pictures.append(png.encode(grey(shrink(page.pixels, factor, factor))))
        sizes.append([width, height])
        cells = [[replace(cell, page=number) for cell in row] for row in page.cells]
        kept.append(replace(page.without_pictures(), cells=cells))
        _check_size(name, 0, len(kept))
    whole = Page.of(kept)
    _check_size(name, sum(map(len, whole.cells)))
    return pictures, sizes, whole


def _described(rows: list[list[Cell]]) -> list[list[Json]]:
    return [
        [
            {"text": cell.text, "unsure": cell.is_unsure, "word": cell.is_word}
            | {"page": cell.page, "box": cell.box and list(cell.box)}
            for cell in row
        ]
        for row in rows
    ]


def _check_size(name: str, cells: int, pages: int = 1) -> None:
    if cells > MAX_CELLS or pages > MAX_PAGES:
        limit = f"{MAX_CELLS:,} cells" if cells > MAX_CELLS else f"{MAX_PAGES} pages"
        raise GlassnetError(
            f"{name} is past the lab's limit of {limit}. `glassnet read` takes more."
        )
