"""`glassnet read`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glassnet.cli.console import JsonOption, note, progress_bar, show, show_json
from glassnet.errors import GlassnetError
from glassnet.files import check_not_an_input, check_writable, is_signed, replacing

if TYPE_CHECKING:
    from glassnet.handwriting import Page
    from glassnet.model import Model

MOST_SHOWN = 100


def read(
    images: Annotated[
        list[str], typer.Argument(metavar="IMAGE...", help="Drawings, scans or photos.")
    ],
    figure_path: Annotated[
        Path | None,
        typer.Option("--show", metavar="OUT.png", help="Draw what was found and how it was read."),
    ] = None,
    model_name: Annotated[
        str, typer.Option("--model", metavar="MODEL", help="Any model that was trained on mnist.")
    ] = "digits",
    as_json: JsonOption = False,
) -> None:
    """Find and read the handwritten digits in pictures. A ? follows each unsure one."""
    if figure_path:
        _check_figure_path(figure_path, images)

    from glassnet.handwriting.figure import draw_reading, save_figure, side_by_side
    from glassnet.handwriting.reader import check_reads_digits
    from glassnet.model import load

    model = load(model_name)
    check_reads_digits(model)
    reports: list[dict[str, Any]] = []
    figures = []
    with progress_bar("Reading") as advance:
        for name in images:
            advance(len(reports) / len(images), name)
            try:
                page = _read_file(name, model)
            except GlassnetError as error:
                reports.append({"file": name, "lines": [], "digits": [], "error": str(error)})
                continue
            reports.append(_report(name, page))
            if figure_path:
                figures.append(draw_reading(page, Path(name).name))

    _print(reports, as_json)
    if figure_path and figures:
        with replacing(figure_path) as scratch:
            save_figure(side_by_side(figures), scratch)
        note(f"Wrote {figure_path}.")
    if any("error" in report for report in reports):
        raise typer.Exit(2)


def _check_figure_path(path: Path, images: list[str]) -> None:
    from glassnet.handwriting.figure import SIGNATURE

    if path.suffix.lower() != ".png":
        raise GlassnetError(f"--show writes a PNG file, so its name must end in .png: {path}.")
    if len(images) > MOST_SHOWN:
        raise GlassnetError(f"--show draws up to {MOST_SHOWN} pictures, not {len(images):,}.")
    check_not_an_input(path, *map(Path, images))
    check_writable(path)
    # `read --show *.png` would take the first of the user's own pictures for the output.
    if path.is_file() and path.stat().st_size and not is_signed(path, SIGNATURE):
        raise GlassnetError(
            f"--show would write over the picture {path}. Put a new name after it, such as"
            " --show reading.png."
        )


def _read_file(name: str, model: "Model") -> "Page":
    from glassnet.data.pictures.files import open_picture
    from glassnet.handwriting import read_page

    picture = open_picture(name)
    try:
        return read_page(picture, model)
    except GlassnetError as error:
        raise GlassnetError(f"{name}: {error}") from None


def _report(name: str, page: "Page") -> dict[str, Any]:
    digits = [
        {
            "digit": digit.text,
            "line": number,
            "box": digit.box,
            "confidence": round(digit.confidence, 4),
            "unsure": digit.is_unsure,
        }
        for number, line in enumerate(page.digits)
        for digit in line
    ]
    return {"file": name, "lines": page.lines, "digits": digits}


def _print(reports: list[dict[str, Any]], as_json: bool) -> None:
    for report in reports:
        if "error" in report:
            note(f"Error: {report['error']}")
        elif not report["lines"]:
            note(f"{report['file']}: no digit was found.")
        elif not as_json:
            for line in _marked_lines(report):
                show(f"{report['file']}: {line}" if len(reports) > 1 else line)
    if as_json:
        show_json(reports)
    elif any(digit["unsure"] for report in reports for digit in report["digits"]):
        note("A ? follows each digit that the network is unsure of.")


def _marked_lines(report: dict[str, Any]) -> list[str]:
    lines = [""] * len(report["lines"])
    for digit in report["digits"]:
        lines[digit["line"]] += digit["digit"] + "?" * digit["unsure"]
    return lines
