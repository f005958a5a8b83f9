"""What every command shares: results go to stdout, progress and notes to stderr."""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from glassnet.cli import stopping
from glassnet.errors import GlassnetError
from glassnet.notes import Note, Option, worded

# Where they differ from Python's names.
_FLAGS = {"learning_rate": "lr", "own_main": "main", "recover_source": "recover", "start": "from"}
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(text: str = "") -> None:
    """Print a result."""
    print(_harmless(text))


def note(*texts: str) -> None:
    """Print progress, advice or an error."""
    for text in texts:
        try:
            print(_harmless(with_flags(text)), file=sys.stderr)
        except OSError:  # a closed pipe or terminal
            stopping.discard(sys.stderr)
            stopping.stop()


def note_error(error: GlassnetError) -> None:
    note(Note("Error: ", error.note))


def with_flags(text: str) -> str:
    return worded(text, _as_flag)


def _as_flag(option: Option) -> str:
    name, value = _FLAGS.get(option.name, option.name).replace("_", "-"), option.value
    if value is None or isinstance(value, bool):
        return f"--no-{name}" if value is False else f"--{name}"
    return f"--{name} {value}"


def as_typed(path: object) -> str:
    """A name in a command that is suggested, so that a shell takes it as it is."""
    text = str(path)
    if sys.platform == "win32":
        return text if re.fullmatch(r"[\w.:\\/-]+", text) else f'"{text}"'
    return text if re.fullmatch(r"[\w./-]+", text) else shlex.quote(text)


def show_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def show_table(rows: Sequence[Sequence[object]], text_columns: int = 1) -> None:
    for line in aligned(rows, text_columns):
        show(line)


def aligned(rows: Sequence[Sequence[object]], text_columns: int) -> Iterator[str]:
    """Rows in columns: the first `text_columns` flush left, and the figures flush right."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield "  ".join(padded).rstrip()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Give a function that takes the fraction done and any status. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda fraction, status="": None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TimeRemainingColumn(),
        TextColumn("{task.fields[status]}", markup=False),
    )
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1, status="")
        yield lambda fraction, status="": bar.update(task, completed=fraction, status=status)


def _harmless(text: str) -> str:
    """Names from users' files must not drive the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], text)
