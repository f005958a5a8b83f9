"""`glassnet lab`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from glassnet.cli.console import note, show
from glassnet.cli.lessons import LessonsOption
from glassnet.cli.options import option

PagesOption = Annotated[
    str | None, option("Offer only these pages, such as learn,digits,words.", metavar="NAMES")
]


def lab(
    model: Annotated[
        str | None,
        typer.Argument(metavar="[MODEL]", help="A model file to open, or `digits`."),
    ] = None,
    port: Annotated[
        int | None, option("Without it, a free one is found.", min=0, max=65535)
    ] = None,
    no_browser: Annotated[bool, option("Only print the address.", "--no-browser")] = False,
    lessons: LessonsOption = None,
    pages: PagesOption = None,
) -> None:
    """Train, draw and look inside every neuron, in the browser."""
    # Before NumPy loads. Its spare threads would spin on cores that training and the browser need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    import threading
    import webbrowser

    from platformdirs import user_data_path

    from glassnet.files import InMemoryFile
    from glassnet.lab.hosts.server import Labs, Server
    from glassnet.lab.lessons.course import course_json
    from glassnet.lab.opening import check_shown
    from glassnet.model import load

    if lessons:
        course_json(lessons)  # refuses a folder with a mistake in it
    folder = (Path.cwd() if os.access(".", os.W_OK) else Path.home()) / "glassnet-models"
    file = None
    if model is not None:
        file = InMemoryFile(Path(model).name, check_shown(load(model), model).to_bytes())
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
