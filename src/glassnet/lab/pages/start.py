"""Finding one's place: which workspace each page shows."""

from glassnet.lab.messages import Json
from glassnet.lab.opening import digest_of, open_model
from glassnet.lab.pages import workspace_named
from glassnet.lab.pages.project import recall
from glassnet.lab.state.project import Project
from glassnet.lab.views import reports


def arrive(project: Project, anywhere: bool = True) -> Json:
    """What a tab asks when it opens. If it names no page, it goes to the lab's own model."""
    known, page = project.places, None
    if project.model:
        digest, name = known.opened
        if digest != digest_of(project.model) or name not in project.names():
            name = open_model(project, project.model)
            known.opened = (digest_of(project.model), name)
        if anywhere:
            page = name.partition("/")[0]
            known.shown[page] = name
    return {"page": page, "memory": recall(project)}


def enter(project: Project, name: str, resume: bool = False) -> Json:
    """Show that workspace or, to resume, the one that its page showed last."""
    page, shown = name.partition("/")[0], project.places.shown
    before = shown.get(page) or name
    workspace = workspace_named(project, before if resume else name)
    if before in project.names():
        workspace.carry_on_from(workspace_named(project, before))
    shown[page] = workspace.name
    others = [each for each in project.names() if each.startswith(f"{page}/")]
    return reports.state(workspace) | {"variants": others}
