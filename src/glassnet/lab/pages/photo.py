"""The photo page: read a picture of numbers, correct the table, and download it."""

import base64
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.handwriting import Cell, Page, read_pages
from glassnet.handwriting.page import place_name
from glassnet.handwriting.spreadsheet import to_csv
from glassnet.imaging import png
from glassnet.imaging.colours import grey
from glassnet.imaging.resizing import shrink
from glassnet.lab.messages import Download, Json, route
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


@route
def upload(file: InMemoryFile, project: Project) -> Json | None:
    pages: list[Page] = []
    pictures, sizes = [], []
    for page in read_pages(file.content, name=file.name):
        if len(pages) == MAX_PAGES:
            raise _too_large(file, f"{MAX_PAGES} pages")
        height, width = page.pixels.shape[:2]
        factor = -(-max(height, width) // _SHOWN_SIDE)
        pictures.append(png.encode(grey(shrink(page.pixels, factor, factor))))
        sizes.append([width, height])
        pages.append(page.without_pictures())
    cells = Page.of(pages).cells
    if not cells:
        raise GlassnetError(f"No number was found in {file.name}. Try a closer, upright photo.")
    if len(cells) * len(cells[0]) > MAX_CELLS:
        raise _too_large(file, f"{MAX_CELLS:,} cells")
    photo = project.part(Photo, "photo")
    project.undoable(f"read {file.name}", photo.name)
    photo.file_name, photo.pictures, photo.sizes = file.name, pictures, sizes
    photo.rows = [[_described(cell) for cell in row] for row in cells]
    return current(project)


@route
def current(project: Project) -> Json | None:
    photo = project.part(Photo, "photo")
    if not photo.rows:
        return None
    pages = [
        {"address": f"data:image/png;base64,{base64.b64encode(picture).decode()}", "size": size}
        for picture, size in zip(photo.pictures, photo.sizes, strict=True)
    ]
    columns = [place_name(0, column)[:-1] for column in range(len(photo.rows[0]))]
    return {"name": photo.file_name, "pages": pages, "columns": columns, "rows": photo.rows}


@route
def correct(
    project: Project, row: Index, column: Index, text: Annotated[str, Field(max_length=200)]
) -> Json:
    """What a person typed or confirmed is sure."""
    photo = _photo(project)
    if row >= len(photo.rows) or column >= len(photo.rows[0]):
        raise GlassnetError("The table has no such cell. Reload the page.")
    action = f"correct {place_name(row, column)}"
    project.undoable(action, photo.name, burst=action)
    rows = [list(cells) for cells in photo.rows]
    rows[row][column] = rows[row][column] | {"text": text.strip(), "unsure": False}
    photo.rows = rows
    return rows[row][column]


@route
def save(project: Project) -> Download:
    photo = _photo(project)
    text, notes = to_csv([[c["text"] + "?" * c["unsure"] for c in row] for row in photo.rows])
    # Without its mark, Excel garbles the accents of a name that was typed in.
    content = text.encode("ascii" if text.isascii() else "utf-8-sig", "replace")
    return Download(f"{Path(photo.file_name).stem}.csv", content, notes)


def _photo(project: Project) -> Photo:
    if (photo := project.part(Photo, "photo")).rows:
        return photo
    raise GlassnetError("No photo is open. Drop one on the page.")


def _described(cell: Cell) -> Json:
    box = list(cell.box) if cell.box else None
    return {
        "text": cell.text,
        "unsure": cell.is_unsure,
        "word": cell.is_word,
        "page": cell.page,
        "box": box,
    }


def _too_large(file: InMemoryFile, limit: str) -> GlassnetError:
    return GlassnetError(
        f"{file.name} is past the lab's limit of {limit}. `glassnet read` takes more."
    )
