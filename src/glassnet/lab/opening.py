"""Opening a saved model in the workspace that suits it."""

import hashlib
import math
import sys
from pathlib import Path

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, suffix_of
from glassnet.kinds.numbers import logic
from glassnet.lab.pages import load_page, workspace_named
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import Run
from glassnet.lab.state.source import Source
from glassnet.model import Model, load

_TAB_PARAMETERS, _TAB_ACTIVATIONS = 5_000_000, 1_000_000


def open_model(project: Project, file: InMemoryFile) -> str:
    """Show a saved model in the workspace that suits it, and say which that is."""
    if suffix_of(file) == ".safetensors":
        model = load(file)
    else:
        from glassnet.importing.files import read_model
        from glassnet.importing.options import ImportOptions

        model = read_model(file, ImportOptions())
    _check_shown(model, file.name, in_tab=sys.platform == "emscripten")
    if name := _built_in_workspace(model):
        project.undoable(f"open {file.name}", name)
        workspace_named(project, name).show(Run(model))
    elif model.encoder.entry.writing:
        project.undoable(f"open {file.name}", name := "words/own")
        project.add(load_page(name).WORKSPACE(name=name, runs=[Run(model)], about=file.name))
    else:
        name = f"data/{digest_of(file)}"
        project.undoable(f"open {file.name}", name)
        workspace_named(project, name, runs=[Run(model)], source=Source(file.name))
    project.places.shown[name.partition("/")[0]] = name
    return name


def digest_of(file: InMemoryFile) -> str:
    return hashlib.sha256(file.content).hexdigest()[:16]


def first_model(name: str, in_tab: bool = False) -> InMemoryFile:
    """The model that a lab or a site is to start with."""
    _check_shown(model := load(name), name, in_tab)
    return InMemoryFile(Path(name).name, (model.without_traces() if in_tab else model).to_bytes())


def _check_shown(model: Model, name: str, in_tab: bool) -> None:
    if model.decoder.kind == "sequence":
        raise GlassnetError(
            f"{name} reads strips of any length, which the network view cannot draw."
            " The lab's Piet page shows such a reader at work."
        )
    activations = sum(map(math.prod, model.network.shapes))
    if in_tab and (model.network.parameters > _TAB_PARAMETERS or activations > _TAB_ACTIVATIONS):
        raise GlassnetError(
            f"{name} is too large for a browser's tab, which shows up to {_TAB_PARAMETERS:,}"
            f" parameters and {_TAB_ACTIVATIONS:,} activations. The installed lab can open it."
        )


def _built_in_workspace(model: Model) -> str | None:
    if model.built_in == "mnist" and model.encoder.is_drawable and model.decoder.size == 10:
        if model.recipe.parts:
            return "digits/parts"
        convolutions = len(model.recipe.filters)
        return f"digits/{'digits' if convolutions > 2 else 'cnn' if convolutions else 'textbook'}"
    if model.built_in not in ("counter", "register"):
        return None
    boxes = min(model.encoder.shape[0], logic.MAX_BOXES)
    data = logic.counter(boxes) if model.built_in == "counter" else logic.register()
    fits = (data.encoder, data.decoder) == (model.encoder, model.decoder)
    return f"counter/{boxes if model.built_in == 'counter' else 'register'}" if fits else None
