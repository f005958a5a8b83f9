"""Finding one's place: which workspace each page shows, and the one that suits a saved model."""

import hashlib
from dataclasses import dataclass, field

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Json, route
from glassnet.lab.pages import workspace_named
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.run import Run
from glassnet.lab.state.source import Source
from glassnet.lab.views import reports
from glassnet.model import Model, load
from glassnet.tasks import logic


@dataclass(eq=False, kw_only=True)
class Places(Part):
    shown: dict[str, str] = field(default_factory=dict)  # each page's workspace
    opened: str = ""  # the page of the model that the lab was started with


def places(project: Project) -> Places:
    return project.part(Places, "places")


@route
def arrive(project: Project) -> Json:
    """What a tab asks when it opens."""
    known = places(project)
    if project.model and not known.opened:
        known.opened = open_model(project, project.model)
    return {"page": known.opened or "digits"}


@route
def enter(project: Project, name: str, resume: bool = False) -> Json:
    """Show that workspace or, to resume, the one that its page showed last."""
    page, shown = name.partition("/")[0], places(project).shown
    workspace = workspace_named(project, shown.get(page, name) if resume else name)
    shown[page] = workspace.name
    return reports.state(workspace)


def open_model(project: Project, file: InMemoryFile) -> str:
    """Show a saved model on the page that suits it, and say which that is."""
    model = check_shown(load(file), file.name)
    if name := _built_in_workspace(model):
        workspace_named(project, name).show(Run(model))
    else:
        name = f"data/{hashlib.sha256(file.content).hexdigest()[:16]}"
        workspace_named(project, name, runs=[Run(model)], source=Source(file.name))
    page = name.partition("/")[0]
    places(project).shown[page] = name
    return page


def check_shown(model: Model, name: str) -> Model:
    if model.decoder.kind == "sequence":
        raise GlassnetError(
            f"{name} reads strips of any length, which the network view cannot draw."
            " The lab's Piet page shows such a reader at work."
        )
    return model


def _built_in_workspace(model: Model) -> str | None:
    if model.built_in == "mnist" and model.encoder.is_drawable and model.decoder.size == 10:
        convolutions = len(model.recipe.filters)
        return f"digits/{'digits' if convolutions > 2 else 'cnn' if convolutions else 'textbook'}"
    if model.built_in not in ("counter", "register"):
        return None
    boxes = min(model.encoder.shape[0], logic.MAX_BOXES)
    data = logic.counter(boxes) if model.built_in == "counter" else logic.register()
    fits = (data.encoder, data.decoder) == (model.encoder, model.decoder)
    return f"counter/{boxes if model.built_in == 'counter' else 'register'}" if fits else None
