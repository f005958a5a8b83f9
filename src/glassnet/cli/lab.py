"""`glassnet lab` and `glassnet lessons`."""

import os
import sys
from pathlib import Path

from glassnet.cli.console import as_typed, note, show
from glassnet.cli.options import argument, flag, option

LESSONS = option("Your own or translated lessons. See `glassnet lessons`.", metavar="DIR")
PAGES = option("Offer only these pages, such as learn,digits,words.", metavar="NAMES")


def lab(
    model: str | None = argument("[MODEL]", "A model file to open, or `digits`."),
    port: int | None = option("The port to serve at. Without it, a free one.", min=0, max=65535),
    no_browser: bool = flag("--no-browser", "Only print the address."),
    lessons: Path | None = LESSONS,
    pages: str | None = PAGES,
) -> None:
    """Train, draw and look inside every neuron, in the browser."""
    # Before NumPy loads. Its spare threads would spin on cores that training and the browser need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    import threading
    import webbrowser

    from platformdirs import user_data_path

    from glassnet.lab.hosts.server import Labs, Server
    from glassnet.lab.lessons.course import course_json
    from glassnet.lab.opening import first_model

    if lessons:
        course_json(lessons)  # refuses a folder with a mistake in it
    folder = (Path.cwd() if os.access(".", os.W_OK) else Path.home()) / "glassnet-models"
    file = None if model is None else first_model(model)
    projects = os.environ.get("GLASSNET_PROJECTS") or user_data_path("glassnet", False) / "projects"
    labs = Labs(Path(projects), folder, file)
    server = Server(labs, port, lessons, pages)
    address = f"{server.address}?project={labs.own_key}"
    server.stop_with_terminal()
    show(f"The lab is at {address}")
    sys.stdout.flush()
    note("Press Ctrl-C to stop it.")
    if not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()


def lessons(
    folder: Path = argument("DIR", "Where to put the copies."),
    language: str = option(
        "The language that you will write in, such as fr or pt-BR.", default="en"
    ),
) -> None:
    """Copy the lab's lessons, to change or translate them."""
    from glassnet.lab.lessons.course import copy_originals

    written = copy_originals(folder, language)
    for file in written:
        show(str(file))
    if not written:
        note(f"{folder / language} has every lesson already, and none was replaced.")
    note(f"Edit them, and see the result with: glassnet lab --lessons {as_typed(folder)}")
