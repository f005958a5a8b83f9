"""`glassnet lessons`, and the option with which the lab and the site take a teacher's lessons."""

from pathlib import Path
from typing import Annotated

import typer

from glassnet.cli.console import note, show

LessonsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Your own or translated lessons. See `glassnet lessons`."),
]


def lessons(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put the copies.")],
    language: Annotated[
        str, typer.Option(help="The language that you will write in, such as fr or pt-BR.")
    ] = "en",
) -> None:
    """Copy the lab's lessons, to change or translate them."""
    from glassnet.lab.lessons.course import copy_originals

    written = copy_originals(folder, language)
    for file in written:
        show(str(file))
    if not written:
        note(f"{folder / language} has every lesson already, and none was replaced.")
    note(f"Edit them, and see the result with: glassnet lab --lessons {folder}")
