"""One thing to learn: its dataset, its runs, and the input being tried."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import monotonic
from typing import Any, ClassVar, Self

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.explain.neurons import Neuron, switched_off
from glassnet.lab.messages import for_page
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.run import Loading, Pace, Run, Snapshot
from glassnet.lab.state.settings import Settings
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Examples, Network
from glassnet.training.slices import Steps, slice_rows

MAX_RUNS = 20
_WHOLE_RUNS = 2  # the latest keep all their snapshots
_NOUNS = {"mnist": "digits", "counter": "patterns", "register": "patterns", "points": "points"}


@dataclass(eq=False, kw_only=True)
class Workspace(Part):
    """A page subclasses this, with its `read_dataset`. The name is "page/variant"."""

    runs: list[Run] = field(default_factory=list)  # the last is the one shown
    pace: Pace = "steady"
    tried: Array | None = None  # the input, unless it is one of the examples
    row: int | None = None
    typed: list[str] = field(default_factory=list)  # its cells, which encoding may have clipped
    input_notes: tuple[str, ...] = ()
    chosen: dict[str, Any] = field(default_factory=dict)  # the settings that the user has changed
    basis: str = ""  # differs from that of a stale one whose place it took

    words: ClassVar[dict[str, str]] = {}  # for answers that are mere bits

    def __post_init__(self) -> None:
        self.frame: int | None = None  # the snapshot that the user has scrubbed to, if not the last
        self.off: frozenset[Neuron] = frozenset()
        self.tried_at = -np.inf
        self._shown: tuple[object, Model] | None = None
        self._answered: dict[Network, list[Array]] = {}  # each slice's outputs, so far
        self.runs = self.runs or [self.first_run()]

    def read_dataset(self) -> Dataset | None:
        """None for a saved model whose examples the lab does not have."""
        return None

    def first_run(self) -> Run:
        return Run.untrained(self.known_dataset)

    def training_data(self) -> Dataset | Loading:
        """A page whose `dataset` leaves out its training examples gives them here."""
        return self.known_dataset

    def dataset_for(self, recipe: Recipe) -> Dataset:
        return self.known_dataset

    def details(self, model: Model) -> Any:
        """What only this page shows of a model."""

    def describe(self, row: int) -> list[str]:
        """What stands for an example in a list, if not its values."""
        return []

    def on_rest(self, run: Run, project: Project) -> None:
        """Called when training pauses or ends."""

    def changing(self, action: str) -> "Workspace":
        """Call this before a change that Undo takes back, and make it to the workspace given."""
        self.project.undoable(action, self.name)
        return self.up_to_date()

    @property
    def is_stale(self) -> bool:
        """Whether its page now has other examples than it learns from."""
        return False

    def up_to_date(self) -> "Workspace":
        """If it is stale, a new one that takes its place."""
        return self

    @cached_property
    def plane(self) -> Array | None:
        """For two inputs, a grid of them to draw maps over."""
        return None

    @cached_property
    def dataset(self) -> Dataset | None:
        return self.read_dataset()

    @property
    def known_dataset(self) -> Dataset:
        if self.dataset is None:
            raise GlassnetError("A saved model holds no examples. To train again, bring its data.")
        return self.dataset

    @property
    def save_delay(self) -> float:
        return 2 if self.run.is_busy else super().save_delay

    @property
    def variant(self) -> str:
        return self.name.partition("/")[2]

    @property
    def title(self) -> str:
        return self.known_dataset.name

    @property
    def caption(self) -> str:
        """Its name on other pages."""
        return self.title

    @property
    def noun(self) -> str:
        kind = self.dataset and (self.dataset.defaults or self.dataset.built_in)
        return _NOUNS.get(kind or "", self.run.model.encoder.entry.noun)

    @property
    def examples(self) -> Examples | None:
        """The ones that a model is scored and inspected on."""
        return (self.dataset.test or self.dataset.train or None) if self.dataset else None

    @property
    def run(self) -> Run:
        return self.runs[-1]

    @property
    def snapshot(self) -> Snapshot:
        snapshots = self.run.snapshots
        return snapshots[-1 if self.frame is None else min(self.frame, len(snapshots) - 1)]

    @property
    def x(self) -> Array:
        if not self.examples:
            self.row = None
        elif self.tried is None:
            self.try_example(self.row or 0)
        shape = self.run.model.encoder.shape
        return np.zeros(shape, np.float32) if self.tried is None else self.tried

    def model(self) -> Model:
        """The model on the screen: the chosen snapshot, without the neurons that are off."""
        key = (self.run.model, network := self.snapshot.network, self.off)
        if not self._shown or self._shown[0] != key:
            network = switched_off(network, self.off) if self.off else network
            self._shown = (key, replace(self.run.model, network=network))
        return self._shown[1]

    def model_all_on(self) -> Model:
        return replace(self.run.model, network=self.snapshot.network) if self.off else self.model()

    def model_to_keep(self) -> Model:
        """The run's own model, with every neuron on, wherever the user has scrubbed to."""
        if not self.run.has_learned:
            raise GlassnetError("This network has not learned anything yet. Train it first.")
        return self.run.model

    def finished_model(self) -> Model:
        """For a board, which cannot say that its network is out of date or half trained."""
        if self.is_stale:
            raise GlassnetError(f"The {self.noun} have changed since it learned. Train it again.")
        if self.run.has_learned and self.run.status != "finished":
            raise GlassnetError("This network is only partly trained. Let it finish first.")
        return self.model_to_keep()

    def outputs(self, model: Model) -> Steps[Array]:
        """For all the examples. The last two networks' are kept, as a large one takes seconds."""
        assert self.examples
        inputs, count = self.examples.inputs, slice_rows(model.network)
        parts = self._answered.pop(model.network, [])
        self._answered = dict([*self._answered.items()][-1:]) | {model.network: parts}
        while (start := count * len(parts)) < len(inputs):
            parts.append(model.outputs(inputs[start : start + count]))
            if start + count < len(inputs):
                yield
        return np.concatenate(parts)

    def score(self, model: Model) -> float | None:
        """None until it has been asked for often enough, as each time does only one slice."""
        if not self.examples:
            return None
        try:
            next(self.outputs(model))
        except StopIteration as stop:
            return float(model.decoder.score(stop.value, self.examples.targets))
        return None

    def scores(self) -> tuple[float | None, float | None]:
        """Of the model on the screen, and with all its neurons on. They come a slice at a time."""
        snapshot, model = self.snapshot, self.model()
        if snapshot.score is None and not self.run.is_busy:
            snapshot.score = self.score(self.model_all_on())
        return self.score(model) if self.off else snapshot.score, snapshot.score

    def is_scoring(self, scores: tuple[float | None, ...]) -> bool:
        return None in scores and bool(self.examples) and not self.run.is_busy

    def try_input(self, x: Array, notes: Iterable[str] = (), typed: Iterable[object] = ()) -> None:
        self.tried, self.row, self.tried_at = x, None, monotonic()
        self.input_notes, self.typed = tuple(map(for_page, notes)), [*map(str, typed)]

    def try_example(self, row: int) -> None:
        if not self.examples or not 0 <= row < len(self.examples):
            raise GlassnetError(f"There is no example {row}.")
        self.tried, self.row, self.input_notes = self.examples.inputs[row].copy(), row, ()
        # Free text cannot be had back from a network's inputs.
        self.typed = self.describe(row) if self.run.model.encoder.has_text else []

    def train(self) -> None:
        """Start or resume. After a run has ended, start another from new random weights."""
        dataset = self.training_data()
        if isinstance(dataset, Dataset) and not dataset.train:
            raise GlassnetError(f"There are no {self.noun} to learn from yet.")
        if self.run.status in ("finished", "failed"):
            self.start_over()
        self.frame, self.off = None, frozenset()
        self.run.resume(dataset)

    def start_over(self, recipe: Recipe | None = None) -> None:
        """With that recipe, or else with this one and other random weights."""
        recipe = recipe or replace(self.run.model.recipe, seed=self.run.model.recipe.seed + 1)
        self.show(Run.untrained(self.dataset_for(recipe), recipe))

    def configure(self, settings: Settings) -> None:
        recipe, before = self.run.model.recipe, dict(Settings.of(self.run.model.recipe))
        self.start_over(settings.recipe(self.known_dataset, recipe))
        self.chosen |= {name: value for name, value in settings if value != before[name]}

    def carry_on_from(self, other: "Workspace") -> None:
        """Take its drawing, and the settings chosen there unless this one has learned already."""
        if self.run.model.encoder.is_drawable:
            self.take_input_of(other)
        is_new = not self.run.has_learned and not self.run.is_busy
        if other.chosen and other is not self and self.dataset and is_new:
            with suppress(GlassnetError):  # layers too large for these inputs
                self.configure(Settings(**dict(Settings.of(self.run.model.recipe)) | other.chosen))

    def show(self, run: Run) -> None:
        """The run that was shown stays among the earlier ones, if it has learned anything."""
        for each in self.runs:
            each.status = "paused" if each.is_busy else each.status
        if self.runs and run.model.encoder != self.run.model.encoder:
            self.tried = None
        earlier = [each for each in self.runs if each is not run and each.has_learned]
        self.runs, self.frame, self.off = [*earlier, run][-MAX_RUNS:], None, frozenset()
        for each in self.runs[:-_WHOLE_RUNS]:
            each.shrink()

    def keep_place(self, before: Self) -> None:
        self.pace = before.pace
        self.take_input_of(before)

    def take_input_of(self, other: "Workspace") -> None:
        if other.row is not None and other.row < len(self.examples or ()):
            self.try_example(other.row)
        elif other.tried is not None and other.run.model.encoder == self.run.model.encoder:
            self.try_input(other.tried, other.input_notes, other.typed)

    def close(self, project: Project) -> None:
        if self.run.is_busy and self.run.has_learned:
            self.on_rest(self.run, project)
