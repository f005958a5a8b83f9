"""The My data page: a table, a zip of picture folders, arrays, drawings, or a saved model."""

import secrets
from dataclasses import dataclass, replace
from pathlib import Path

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, suffix_of, unused_path
from glassnet.lab.messages import Download, Json, for_page, route
from glassnet.lab.pages.drawings import drawings_of
from glassnet.lab.pages.start import open_model, places
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.run import Run
from glassnet.lab.state.source import Source
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import reports
from glassnet.model import Model
from glassnet.tasks.options import DataOptions


@dataclass(eq=False, kw_only=True)
class DataWorkspace(Workspace):
    source: Source

    def __post_init__(self) -> None:
        self._saved: dict[Run, Path] = {}
        super().__post_init__()

    @property
    def title(self) -> str:
        return Path(self.source.name).stem

    def read_dataset(self) -> Dataset | None:
        return self.source.read()

    def details(self, model: Model) -> Json:
        return {"saved": str(self._saved.get(self.run, ""))}

    def on_rest(self, run: Run, project: Project) -> None:
        """Each run gets a new file, which is written again if the run is resumed."""
        if project.folder is None:
            return
        path = self._saved.get(run) or unused_path(project.folder / f"{self.title}.safetensors")
        try:
            project.folder.mkdir(exist_ok=True)
            run.model.save(path)
            self._saved[run] = path
        except (OSError, GlassnetError):
            run.problem = f"The model could not be saved in {path.parent}. Download it to keep it."


WORKSPACE = DataWorkspace


@dataclass(eq=False, kw_only=True)
class Unread(Part):
    """A table that cannot be learned as it stands, though a choice could mend it."""

    source: Source
    problem: str


@route
def summary(project: Project) -> Json:
    shown = _shown(project)
    source = shown.source if shown else Source("")
    dataset = shown.dataset if isinstance(shown, DataWorkspace) else None
    table = {
        "options": vars(source.options),
        "names": source.columns,
        "columns": [decision._asdict() for decision in dataset.columns] if dataset else [],
    }
    return {
        "name": source.name,
        "isDrawn": bool(source.labels),
        "notes": [*map(for_page, dataset.notes)] if dataset else [],
        "problem": shown.problem if isinstance(shown, Unread) else "",
        "table": table if source.is_table else None,
        "drawings": drawings_of(project).report(),
        "state": reports.state(shown) if isinstance(shown, DataWorkspace) else None,
    }


@route
def bring(project: Project, file: InMemoryFile) -> str:
    """Answers with the page that has it: a saved model may belong on another."""
    if suffix_of(file) == ".safetensors":
        return open_model(project, file).partition("/")[0]
    if suffix_of(file) in (".h", ".c", ".onnx"):
        raise GlassnetError(f"{file} is an export. Open the .safetensors file.")
    _read(project, Source(file.name, file), is_new=True)
    return "data"


@route
def read_again(project: Project, options: DataOptions) -> Json:
    if not (shown := _shown(project)) or not shown.source.file:
        raise GlassnetError("There is no file to read. Drop one first.")
    _read(project, replace(shown.source, options=options))
    return summary(project)


@route
def learn_drawings(project: Project) -> Json:
    drawings = drawings_of(project)
    _read(project, Source("drawings", labels=drawings.labels, pixels=drawings.pixels))
    return summary(project)


@route
def close(project: Project) -> Json:
    project.remove(places(project).shown.pop("data", ""))
    return summary(project)


@route
def answer(workspace: DataWorkspace, file: InMemoryFile) -> Download:
    from glassnet.tasks.predictions import predict_table
    from glassnet.tasks.tables import open_table

    model, known = workspace.model_to_keep(), workspace.source.options
    options = DataOptions(decimal=known.decimal, dates=known.dates)
    found = predict_table(model, open_table(file, options, model.encoder.expected_names))
    return Download(f"{Path(file.name).stem}-predictions.csv", found.to_csv(), tuple(found.notes))


def _shown(project: Project) -> DataWorkspace | Unread | None:
    name = places(project).shown.get("data")
    if name not in project.names():
        return None
    return project.part(Unread, name) if name == "unread" else project.part(DataWorkspace, name)


def _read(project: Project, source: Source, is_new: bool = False) -> None:
    """A new file that no choice could mend is refused, and leaves the work before it as it was."""
    part: Part
    try:
        source = source.with_columns()
        part = DataWorkspace(name=f"data/{secrets.token_hex(8)}", source=source)
    except GlassnetError as error:
        problem = for_page(error.note)
        is_mendable = not is_new or len(source.columns) > 1 or problem != str(error)
        if not (source.is_table and is_mendable):
            raise
        part = Unread(name="unread", source=source, problem=problem)
    project.remove(places(project).shown.get("data", ""))
    project.add(part)
    places(project).shown["data"] = part.name
