"""The `glassnet` command. Each subcommand imports its libraries only when it runs."""

import atexit
import gc
import io
import logging
import os
import sys

import typer

from glassnet.cli import (
    evaluate,
    export,
    gradients,
    importing,
    inspect,
    lab,
    lessons,
    predict,
    read,
    site,
    stopping,
    train,
)
from glassnet.cli.console import note
from glassnet.cli.microbit import kits as microbit
from glassnet.cli.piet import programs as piet
from glassnet.errors import GlassnetError
from glassnet.notes import Note

app = typer.Typer(
    help="Small neural networks that you can train in a blink and see inside.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=train.Command)(train.train)
app.command()(evaluate.evaluate)
# So that a row which starts with a minus sign is not taken for an option.
app.command(context_settings={"ignore_unknown_options": True})(predict.predict)
app.command()(predict.press)
app.command()(read.read)
app.command(hidden=True)(read.train_lines)
app.command()(inspect.inspect)
app.command("import")(importing.import_weights)
app.command()(gradients.gradients)
app.command()(export.export)
app.command()(lab.lab)
app.command()(site.site)
app.command()(lessons.lessons)
app.add_typer(microbit.app, name="microbit")
app.add_typer(piet.app, name="piet")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage() if record.args else record.msg)


def run() -> None:
    # Numba makes many lasting objects. Searching them for garbage took a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would search every package for them
    # An idle thread of NumPy's would spin for a tenth of a second, in the way of those that work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A cp1252 console lacks most letters, but a file of results must lose none.
            is_saved = stream is sys.stdout and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if is_saved else None, errors="backslashreplace")
    stopping.listen()
    logger = logging.getLogger("glassnet")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Notes())
    try:
        app(prog_name="glassnet")
    except GlassnetError as error:
        _fail(error.note)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        _fail("This computer ran out of memory. Try less data or a smaller network.")


def _fail(message: str) -> None:
    note(Note("Error: ", message))
    sys.exit(2)
