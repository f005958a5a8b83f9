"""The `glassnet` command. Each subcommand imports its libraries only when it runs."""

import atexit
import gc
import io
import logging
import os
import sys

from glassnet import __version__, notes
from glassnet.cli import evaluate, export, importing, inspect, lab, predict, read, site, train
from glassnet.cli.console import note, progress_bar, show
from glassnet.cli.help import App
from glassnet.cli.microbit import kits as microbit
from glassnet.cli.options import flag
from glassnet.cli.piet import programs as piet
from glassnet.cli.stopping import listen
from glassnet.errors import GlassnetError
from glassnet.notes import Note

app = App(
    "Small neural networks that you can train in a blink and see inside.",
    *("lab", "train mnist", "train --help"),
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
FIRST, MODELS, TEACHING, PROJECTS = "Start here", "Work with a model", "Teach a class", "Projects"
app.add(lab.lab, "", "mnist.safetensors", under=FIRST)
app.add(train.train, "mnist", "bikes.csv --target kind", under=FIRST)
# So that a row which starts with a minus sign is not taken for an option.
_rows = {"ignore_unknown_options": True}
app.add(predict.predict, "bikes.safetensors new-bikes.csv", under=FIRST, context_settings=_rows)
app.add(inspect.inspect, "mnist.safetensors -o figures", under=FIRST)
app.add(predict.generate, "names", 'alice --prompt "The Queen"', under=MODELS)
app.add(evaluate.evaluate, "mnist.safetensors mnist", under=MODELS)
app.add(export.export, "bikes.safetensors --to c -o bikes.h", under=MODELS)
app.add(importing.import_weights, "weights.npz --activation relu", under=MODELS, name="import")
app.add(importing.gradients, "xor.safetensors my-gradients.json", under=MODELS)
app.add(site.site, "-o public", "--serve public", under=TEACHING)
app.add(lab.lessons, "my-lessons --language fr", under=TEACHING)
app.add(read.read, "photo.jpg", "table.jpg -o table.csv", under=PROJECTS)
app.add(read.train_lines, "glyphs -o lines.safetensors", hidden=True)
app.add(predict.press, "register.safetensors up up down", under=PROJECTS)
app.add_typer(microbit.app, name="microbit", rich_help_panel=PROJECTS)
app.add_typer(piet.app, name="piet", rich_help_panel=PROJECTS)


@app.callback(invoke_without_command=True)
def _main(version: bool = flag("--version", "Print the version.")) -> None:
    if version:
        show(f"glassnet {__version__}")
        sys.exit()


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
    listen()
    logger = logging.getLogger("glassnet")
    logger.setLevel(logging.INFO)
    logger.addHandler(_Notes())
    notes.progress_bar = progress_bar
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
