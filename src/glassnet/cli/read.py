"""`glassnet read`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from glassnet.cli.console import note, note_error, progress_bar, show, show_json
from glassnet.cli.options import JSON, argument, flag, option, output_option
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, is_signed, replacing, write_whole
from glassnet.wording import counted, listed

if TYPE_CHECKING:
    from PIL.Image import Image

    from glassnet.handwriting import Page

MOST_SHOWN = 100


def read(
    images: list[str] = argument("IMAGE...", "Drawings, scans or photos."),
    table_path: Path | None = output_option("Save the rows and columns.", metavar="OUT.csv"),
    figure_path: Path | None = option(
        "Draw what was found and how it was read.", "--show", metavar="OUT.png"
    ),
    model_name: str | None = option(
        "Let a model of mnist name the digits.", "--model", metavar="MODEL"
    ),
    turn: int | None = option("Degrees clockwise. Without it, all four ways up are tried."),
    as_json: bool = JSON,
) -> None:
    """Read handwritten numbers, sums and tables. A ? follows whatever is unsure."""
    if figure_path:
        _check_figure_path(figure_path, images)
    if table_path:
        _check_table_path(table_path, images)

    from glassnet.handwriting import Page, read_pages
    from glassnet.handwriting.reader import check_reads_handwriting
    from glassnet.model import load

    if model := load(model_name) if model_name else None:
        check_reads_handwriting(model)
    results: list[tuple[str, Page | GlassnetError]] = []
    figures: list[Image] = []
    with progress_bar("Reading") as advance:
        for name in images:
            advance(len(results) / len(images), name)
            pages = []
            try:
                for page in read_pages(name, model, name, turn):
                    pages.append(page.without_pictures())
                    if figure_path and len(figures) < MOST_SHOWN:
                        from glassnet.handwriting.figure import draw_reading

                        figures.append(draw_reading(page, Path(name).name))
                results.append((name, Page.of(pages)))
            except GlassnetError as error:
                results.append((name, error))

    _print(results, as_json)
    if figure_path and figures:
        from glassnet.handwriting.figure import save_figure, side_by_side

        with replacing(figure_path) as scratch:
            save_figure(side_by_side(figures), scratch)
        note(f"Wrote {figure_path}.")
    read_files = [page for _, page in results if isinstance(page, Page)]
    if len(read_files) < len(results):
        if table_path:
            note(f"{table_path} was not written, since some of its rows would be missing.")
        raise typer.Exit(2)
    if table_path:
        _write_table(Page.of(read_files), table_path)


def train_lines(
    glyphs: Path = argument("GLYPHS", "A folder of .npz files of handwritten symbols."),
    output: Path = output_option("The model file to write.", default=..., metavar="MODEL"),
    layout: bool = flag("--layout", "Train the network that finds the lines."),
    fonts: Path = option("Where the fonts are.", default=Path("/usr/share/fonts")),
    rounds: int | None = option("Each has new examples.", min=1),
    seed: int = option("The same seed gives the same model.", default=0, min=0),
) -> None:
    """Train the line reader that `glassnet read` uses. It is saved after every round."""
    check_writable(output)
    import numpy as np

    from glassnet.handwriting.training.glyphs import load_glyphs
    from glassnet.handwriting.training.loop import saved_rounds

    shapes = load_glyphs(glyphs, fonts, np.random.default_rng(seed))
    for number, (content, loss) in enumerate(saved_rounds(shapes, layout, rounds, seed), 1):
        write_whole(output, content)
        note(f"Round {number}: loss {loss:.3f}")
    note(f"Wrote {output}.")


def _check_table_path(path: Path, images: list[str]) -> None:
    if path.suffix.lower() != ".csv":
        raise GlassnetError(f"-o writes a CSV file, so its name must end in .csv: {path}.")
    check_writable(path, *map(Path, images))


def _check_figure_path(path: Path, images: list[str]) -> None:
    from glassnet.handwriting.figure import SIGNATURE

    if path.suffix.lower() != ".png":
        raise GlassnetError(f"--show writes a PNG file, so its name must end in .png: {path}.")
    if len(images) > MOST_SHOWN:
        raise GlassnetError(f"--show draws up to {MOST_SHOWN} pictures, not {len(images):,}.")
    check_writable(path, *map(Path, images))
    # `read --show *.png` would take the first of the user's own pictures for the output.
    if path.is_file() and path.stat().st_size and not is_signed(path, SIGNATURE):
        raise GlassnetError(
            f"--show would write over the picture {path}. Put a new name after it, such as"
            " --show reading.png."
        )


def _print(results: "list[tuple[str, Page | GlassnetError]]", as_json: bool) -> None:
    reports, is_unsure = [], False
    for name, page in results:
        if isinstance(page, GlassnetError):
            note_error(page)
            empty: dict[str, Any] = {
                key: [] for key in ("lines", "digits", "rows", "cells", "turns", "notes")
            }
            reports.append({"file": name, **empty, "error": str(page)})
            continue
        reports.append({"file": name, **page.as_json()})
        prefix = f"{name}: " if len(results) > 1 else ""
        if not page.lines:
            note(f"{name}: no digit was found.")
        elif not as_json:
            for line in page.marked_lines:
                show(prefix + line)
                is_unsure |= "?" in line
            note(*(prefix + text for text in page.notes))
    if as_json:
        show_json(reports)
    elif is_unsure:
        note("A ? follows each symbol that the network is unsure of.")


def _write_table(page: "Page", path: Path) -> None:
    from glassnet.handwriting.spreadsheet import to_csv

    if not page.cells:
        raise GlassnetError(f"There is no number to save, so {path} was not written.")
    text, notes = to_csv([[str(cell) for cell in row] for row in page.cells])
    write_whole(path, text)
    shape = f"{counted(len(page.cells), 'row')} and {counted(len(page.cells[0]), 'column')}"
    note(f"Wrote {path}, with {shape}.", *notes)
    if unsure := page.names_of_cells(lambda cell: cell.is_unsure):
        note(f"Check the cells that end in ?: {listed(unsure)}.")
