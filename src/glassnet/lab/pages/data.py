"""The My data page: a table, a zip of picture folders, arrays, drawings, or a saved model."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast

from glassnet.data.dataset import Dataset, Subset
from glassnet.data.encoder import Encoder
from glassnet.data.tables.cells.parsing import Cells
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, suffix_of, unused_path
from glassnet.lab.messages import Download, Json, for_page
from glassnet.lab.opening import open_model
from glassnet.lab.pages import load_page
from glassnet.lab.pages.drawings import Drawings
from glassnet.lab.pages.project import SUFFIX
from glassnet.lab.state.classes import Example
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.run import Run
from glassnet.lab.state.source import Source
from glassnet.lab.state.upgrading import agrees
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import reports
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Examples
from glassnet.tasks.catalog import kind_of
from glassnet.tasks.continuing import encoded_for
from glassnet.tasks.options import DataOptions
from glassnet.tasks.recipes.defaults import recipe_for, suited_to
from glassnet.tasks.source import DataSource
from glassnet.wording import listed

_NOTHING = Source("")


@dataclass(eq=False, kw_only=True)
class DataWorkspace(Workspace):
    source: Source = _NOTHING
    about: str = ""  # in the list of earlier models

    def __post_init__(self) -> None:
        self._saved: dict[Run, Path] = {}
        self._encoded: Dataset | None = None
        self._named: Encoder | None = None
        super().__post_init__()
        self.about = self.what_it_learned()

    def show(self, run: Run) -> None:
        super().show(run)
        self.about = self.what_it_learned()

    @property
    def title(self) -> str:
        return Path(self.source.name).stem

    @property
    def caption(self) -> str:
        return f"My data: {self.about}"

    @property
    def examples(self) -> Examples | None:
        dataset = self._encoded_as_run()
        return (dataset.test or dataset.train) if dataset else None

    def dataset_for(self, recipe: Recipe) -> Dataset:
        """As on the command line, a very small network gets plainer inputs."""
        usual = self.known_dataset
        return usual if recipe.sizes == recipe_for(usual).sizes else suited_to(recipe, usual)

    def training_data(self) -> Dataset:
        if not self._encoded_as_run():
            self.start_over()
        return self._encoded_as_run() or self.known_dataset

    def _encoded_as_run(self) -> Dataset | None:
        """None also if a later glassnet reads the file in another way than the kept model did."""
        model = self.run.model
        if self.dataset and (not self._encoded or self._encoded.encoder != model.encoder):
            self._encoded = self.dataset_for(model.recipe)
            if agrees(model.encoder.model_dump(), self._encoded.encoder.model_dump()):
                self._encoded = replace(self._encoded, encoder=model.encoder)
            elif self.source.is_table:  # such as one from before categories were hashed
                with suppress(GlassnetError):
                    recoded = encoded_for(model, self._encoded)
                    self._encoded = recoded if recoded.decoder == model.decoder else None
        return self._encoded if self._encoded and self._encoded.encoder == model.encoder else None

    def model(self) -> Model:
        """On the screen, hashed categories go by their names in the table. No download does."""
        model = super().model()
        if self.source.is_table and self._named is not model.encoder:
            self._named, table = model.encoder, self.source.table
            for column in model.encoder.fields:
                if column.kind == "category" and column.lacks_words:
                    column.meet(Cells(table, table.choose(column.name)).labels().names)
        return model

    def what_it_learned(self) -> str:
        model, source = self.run.model, self.source
        if not source.is_table:
            is_drawn = source.labels and model.decoder.kind == "class"
            classes = listed(model.decoder.output_names(), 4)
            return f"{len(source.labels)} drawings of {classes}" if is_drawn else source.name
        target = dict(source.columns).get(source.options.target or "")
        inputs = [column.name for column in model.encoder.fields] or ["pixels"]
        return f"{source.name}, {target} from {listed(inputs, 6)}"

    def read_dataset(self) -> Dataset | None:
        return self.source.read()

    def describe(self, row: int) -> list[str]:
        encoder, examples = self.model().encoder, cast(Subset, self.examples)
        if not encoder.has_text or examples.rows is None:
            return []
        table, shown = self.source.table, encoder.show(examples.inputs[row])
        return [
            str(table.column(table.choose(c.name))[examples.rows[row]])
            if c.kind == "text"
            else cell
            for c, cell in zip(encoder.fields, shown, strict=True)
        ]

    def details(self, model: Model) -> Json:
        return {"saved": str(self._saved.get(self.run, ""))}

    def to_share(self) -> Self:
        """If it learned from a drawing that was removed, it goes as a saved model does."""
        drawn = self.source.pixels
        if drawn is None or Drawings.of(self.project).holds(map(Example, drawn)):
            return self
        return replace(self, source=replace(self.source, pixels=None), tried=None, row=None)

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


CLASSES, WORKSPACE = Drawings, DataWorkspace


@dataclass(eq=False, kw_only=True)
class Unread(Part):
    """A table that cannot be learned as it stands, though a choice could mend it."""

    source: Source = _NOTHING
    problem: str = "This file was damaged while it was kept. Open it again."


def summary(project: Project) -> Json:
    shown = _shown(project)
    source = shown.source if shown else _NOTHING
    dataset = shown.dataset if isinstance(shown, DataWorkspace) else None
    table = {
        "options": vars(source.options),
        "keys": source.columns,
        "sheets": source.sheets,
        "columns": [decision._asdict() for decision in dataset.columns] if dataset else [],
    }
    return {
        "name": source.name,
        "isDrawn": bool(source.labels),
        "notes": [*map(for_page, dataset.notes)] if dataset else [],
        "problem": shown.problem if isinstance(shown, Unread) else "",
        "split": source.options.split,
        "hasFile": source.file is not None,
        "table": table if source.is_table else None,
        "earlier": [
            (name, project.peek(name, "about") or "A damaged model")
            for name in project.names()
            if name.startswith("data/") and not (shown and shown.name == name)
        ],
        "state": reports.state(shown) if isinstance(shown, DataWorkspace) else None,
    }


def bring(project: Project, file: InMemoryFile) -> str:
    """Answers with the page that has it: a saved model may belong on another."""
    is_json = suffix_of(file) == ".json"
    if suffix_of(file) == ".hex" or (is_json and b'"recordings"' in file.content):
        load_page("gestures").CLASSES.of(project).add_file(file)
        return "gestures"
    if suffix_of(file) in (".safetensors", ".onnx", ".json"):
        before = _shown(project)
        name = open_model(project, file)
        if name.startswith("data/") and before and before.name != name:
            _leave(project, before)
        return name.partition("/")[0]
    if suffix_of(file) == SUFFIX:
        raise GlassnetError(f"{file} is a whole project. Use “Open a project”, at the top right.")
    if suffix_of(file) == ".zip" and Drawings.saved_in(file):
        Drawings.of(project).add_file(file)
        _show(project, None)
        return "data"
    if suffix_of(file) in (".h", ".c", ".js", ".sb3", ".ts", ".py"):
        raise GlassnetError(f"{file} is an export. Open the .safetensors file.")
    if (kind := kind_of(DataSource(file, DataOptions()))) and kind.writing:
        load_page("words").bring(project, file)
        return "words"
    if kind and kind.page == "sound":  # whose browser must decode it
        raise GlassnetError(f"{file} holds sounds. Open it on the Sound page.")
    _read(project, f"open {file.name}", Source(file.name, file), is_new=True)
    return "data"


def read_again(project: Project, options: DataOptions) -> Json:
    if not (shown := _shown(project)) or not shown.source.file:
        raise GlassnetError("There is no file to read. Drop one first.")
    _read(project, "read the file another way", replace(shown.source, options=options))
    return summary(project)


def learn_drawings(project: Project) -> Json:
    _read(project, "learn the drawings", Drawings.of(project).source())
    return summary(project)


def show(project: Project, name: str | None = None) -> Json:
    """An earlier model, or else the page's start."""
    project.undoable("go to an earlier model" if name else "close the model", "data")
    _show(project, None if name is None else project.part(DataWorkspace, _known(project, name)))
    return summary(project)


def remove(project: Project, name: str) -> Json:
    project.undoable("remove a model", _known(project, name))
    project.remove(name)
    return summary(project)


def answer(workspace: DataWorkspace, file: InMemoryFile, options: DataOptions) -> Download:
    """As `glassnet predict` does. How the training file was written says little of this one."""
    from glassnet.tasks.predictions import predict_table

    model, encoding = workspace.model_to_keep(), workspace.source.options.encoding
    try:
        found = predict_table(model, DataSource(file, options, model.encoder.expected_names).table)
    except GlassnetError:
        if options.encoding or not encoding:
            raise
        return answer(workspace, file, replace(options, encoding=encoding))
    return Download(f"{Path(file.name).stem}-predictions.csv", found.to_csv(), tuple(found.notes))


def _known(project: Project, name: str) -> str:
    if not name.startswith("data/") or name not in project.names():
        raise GlassnetError("That model is no longer in the project.")
    return name


def _shown(project: Project) -> DataWorkspace | Unread | None:
    name = project.places.shown.get("data")
    if name not in project.names():
        return None
    if name == "unread":
        return project.part(Unread, name)
    with suppress(GlassnetError):  # it was damaged, as the project will say
        return project.part(DataWorkspace, name)
    return None


def _read(project: Project, action: str, source: Source, is_new: bool = False) -> None:
    """A new file that no choice could mend is refused, and leaves the work before it as it was."""
    part: DataWorkspace | Unread
    try:
        source = source.with_columns()
        project.undoable(action, f"data/{source.digest}")
        part = project.part(DataWorkspace, f"data/{source.digest}", source=source)
        if source.labels and part.source.pixels is None:  # a project's file had left them out
            project.add(part := replace(part, source=source))
    except GlassnetError as error:
        problem = for_page(error.note)
        is_mendable = not is_new or len(source.columns) > 1 or problem != str(error)
        if not (source.is_table and is_mendable):
            raise
        project.undoable(action, "data", "unread")
        part = Unread(name="unread", source=source, problem=problem)
    before = _shown(project)
    if isinstance(part, DataWorkspace) and isinstance(before, DataWorkspace) and not is_new:
        part.carry_on_from(before)
    _show(project, part)


def _show(project: Project, part: DataWorkspace | Unread | None) -> None:
    if (before := _shown(project)) and before is not part:
        _leave(project, before)
    if part:
        project.add(part)
    project.places.shown["data"] = part.name if part else ""


def _leave(project: Project, part: DataWorkspace | Unread) -> None:
    """What has learned anything stays among the earlier models."""
    if isinstance(part, Unread) or not any(run.has_learned for run in part.runs):
        project.undoable("close it", part.name)
        project.remove(part.name)
    elif not part.run.is_busy:
        project.unload(part.name)
