"""Finding one's place: which workspace each page shows, and the one that suits a saved model."""

import hashlib
import math
import sys

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, suffix_of
from glassnet.kinds.numbers import logic
from glassnet.lab.messages import Json, route
from glassnet.lab.pages import load_page, workspace_named
from glassnet.lab.pages.project import recall
from glassnet.lab.state.project import Places, Project
from glassnet.lab.state.run import Run
from glassnet.lab.state.source import Source
from glassnet.lab.views import reports
from glassnet.model import Model, load

_TAB_PARAMETERS, _TAB_ACTIVATIONS = 5_000_000, 1_000_000


def places(project: Project) -> Places:
    return project.part(Places, "places")


@route
def arrive(project: Project, anywhere: bool = True) -> Json:
    """What a tab asks when it opens. If it names no page, it goes to the lab's own model."""
    known, page = places(project), None
    if project.model:
        digest, name = known.opened
        if digest != _digest(project.model) or name not in project.names():
            name = open_model(project, project.model)
            known.opened = (_digest(project.model), name)
        if anywhere:
            page = name.partition("/")[0]
            known.shown[page] = name
    return {"page": page, "memory": recall(project)}


@route
def enter(project: Project, name: str, resume: bool = False) -> Json:
    """Show that workspace or, to resume, the one that its page showed last."""
    page, shown = name.partition("/")[0], places(project).shown
    before = shown.get(page) or name
    workspace = workspace_named(project, before if resume else name)
    if before in project.names():
        workspace.carry_on_from(workspace_named(project, before))
    shown[page] = workspace.name
    others = [each for each in project.names() if each.startswith(f"{page}/")]
    return reports.state(workspace) | {"variants": others}


def open_model(project: Project, file: InMemoryFile) -> str:
    """Show a saved model in the workspace that suits it, and say which that is."""
    if suffix_of(file) == ".safetensors":
        model = load(file)
    else:
        from glassnet.importing.files import read_model
        from glassnet.importing.options import ImportOptions

        model = read_model(file, ImportOptions())
    check_shown(model, file.name)
    if name := _built_in_workspace(model):
        project.undoable(f"open {file.name}", name)
        workspace_named(project, name).show(Run(model))
    elif model.encoder.entry.writing:
        project.undoable(f"open {file.name}", name := "words/own")
        project.add(load_page(name).WORKSPACE(name=name, runs=[Run(model)], about=file.name))
    else:
        name = f"data/{_digest(file)}"
        project.undoable(f"open {file.name}", name)
        workspace_named(project, name, runs=[Run(model)], source=Source(file.name))
    places(project).shown[name.partition("/")[0]] = name
    return name


def _digest(file: InMemoryFile) -> str:
    return hashlib.sha256(file.content).hexdigest()[:16]


def check_shown(model: Model, name: str, in_tab: bool = sys.platform == "emscripten") -> Model:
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
    return model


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
