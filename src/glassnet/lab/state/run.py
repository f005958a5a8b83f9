"""One network, from untrained to trained, with snapshots on the way to scrub through."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from time import monotonic
from typing import Any, Literal, TypeVar

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.engine import predict
from glassnet.errors import GlassnetError
from glassnet.lab.messages import for_page
from glassnet.model import Model
from glassnet.model.familiar import familiar_in
from glassnet.model.recipe import Recipe
from glassnet.nn import Examples, Network
from glassnet.tasks.recipes.defaults import recipe_for
from glassnet.training.slices import in_slices
from glassnet.training.trainer import Trainer

MAX_PARAMETERS = 2_000_000
SLICE_SECONDS = 0.02

T = TypeVar("T")
Status = Literal[
    "untrained", "starting", "running", "pausing", "paused", "testing", "finished", "failed"
]
# A small network learns too fast to watch, so the slower paces hold each snapshot for a moment.
Pace = Literal["slow", "steady", "full"]
Apart = Callable[[], AbstractContextManager[object]]
Loading = Iterator[float | Dataset]  # after each slice the seconds to rest, and last the dataset

_HOLD_SECONDS: dict[Pace, float] = {"slow": 0.4, "steady": 0.08, "full": 0}
_SLICE_PIXELS = 400_000  # of augmentation: about a slice, in a browser
_SNAPSHOTS, _SNAPSHOT_BYTES = 200, 16_000_000
_HASTY_SNAPSHOTS = 40  # at full speed, where each takes as long as a tenth of an epoch of digits
_WHOLE_EPOCHS_FROM = 4  # later snapshots fall on whole epochs, which are scored anyway
_CHEAP_SCORE = 20_000_000  # multiplications
_LARGEST_SUM = 1e20  # past this a network is blowing up, and other inputs would overflow it


@dataclass(eq=False)
class Snapshot:
    epochs: float
    network: Network
    loss: float | None = None  # the mean since the snapshot before
    score: float | None = None  # filled in when there is time, or when someone looks


@dataclass(eq=False)
class Run:
    model: Model  # with the newest snapshot's weights
    status: Status = "finished"
    problem: str = ""
    restarts: int = 0
    snapshots: list[Snapshot] = field(default_factory=list)

    def __post_init__(self) -> None:
        score = self.model.evaluation.score if self.model.evaluation else None
        self.snapshots = self.snapshots or [
            Snapshot(len(self.model.history), self.model.network, score=score)
        ]
        self.epochs_done = self.snapshots[-1].epochs
        if self.is_busy:  # it was saved while it trained
            self.status = "paused" if self.epochs_done else "untrained"
        self.is_watched = True  # whether its page shows it learning, which takes snapshots
        self.due = 0.0  # the time of its next slice
        self._dataset: Dataset | Loading | None = None
        self._slices: Iterator[None] | None = None
        self._pace: Pace = "steady"
        self._score_after = 0.0

    @classmethod
    def untrained(cls, dataset: Dataset, recipe: Recipe | None = None) -> "Run":
        recipe = recipe or recipe_for(dataset)
        network = recipe.untrained(dataset.encoder.shape, dataset.decoder, recipe.seed)
        if network.parameters > MAX_PARAMETERS:
            raise GlassnetError(
                f"That network has {network.parameters:,} parameters, and the lab trains up to"
                f" {MAX_PARAMETERS:,}. Use smaller layers, or `glassnet train`."
            )
        model = Model(dataset.encoder, network, dataset.decoder, recipe, built_in=dataset.built_in)
        return cls(replace(model, familiar=familiar_in(dataset)), "untrained")

    @property
    def is_busy(self) -> bool:
        return self.status in ("starting", "running", "pausing", "testing")

    @property
    def has_learned(self) -> bool:
        return self.epochs_done > 0 or self.status == "finished"

    def resume(self, dataset: Dataset | Loading) -> None:
        self._dataset, self.status = dataset, "running" if self._slices else "starting"
        self.problem = ""

    def pause(self) -> None:
        """It ends its slice, and takes a snapshot there."""
        if self.is_busy:
            self.status, self.due = "pausing", 0

    def shrink(self) -> None:
        """Keep only the first and last weights. It can still be resumed."""
        del self.snapshots[1:-1]
        self._slices, self.epochs_done = None, self.snapshots[-1].epochs

    def advance(self, pace: Pace, apart: Apart) -> None:
        """Train for one slice."""
        assert self._dataset
        self._pace, self.due = pace, monotonic()
        self._slices = self._slices or self._load_and_train(self._dataset, apart)
        next(self._slices, None)

    def _load_and_train(self, source: Dataset | Loading, apart: Apart) -> Iterator[None]:
        try:
            for step in () if isinstance(source, Dataset) else _each_apart(source, apart):
                if isinstance(step, Dataset):
                    source = step
                else:
                    self.due += step
                self.status = "paused" if self.status in ("pausing", "paused") else "starting"
                yield
        except GlassnetError as error:  # such as a lost connection, so it can be tried again
            self.status = "paused" if self.epochs_done else "untrained"
            self.problem, self._slices = for_page(error.note), None
            return
        assert isinstance(source, Dataset)
        yield from self._train(source, apart)

    def _train(self, dataset: Dataset, apart: Apart) -> Iterator[None]:
        """A restored run has no trainer. Training repeats exactly, so a new one catches up."""
        examples = dataset.test or dataset.train
        with apart():
            trainer = Trainer(dataset, self.model.recipe)
        yield
        stops, trainer.preparing_step = self._stops(), _SLICE_PIXELS
        reached, attempt = (self.restarts, self.snapshots[-1].epochs), 0
        trainer.next_stop = reached[1] or stops[0]
        cost = recorded = 0.0  # the finished epochs' losses, and all losses up to the last snapshot
        for progress in _each_apart(trainer.learn(SLICE_SECONDS), apart):
            if progress.is_preparing:
                if self.status == "pausing" and trainer.recipe.tune:  # there is nothing to record
                    self.status = "paused"
                yield
                continue
            if trainer.restarts > attempt:
                attempt, cost, recorded = trainer.restarts, 0, 0
            done, epoch = progress.epochs_done, progress.finished
            cost += progress.loss if epoch else 0
            is_pausing = self.status in ("pausing", "paused")
            if (attempt, done) <= reached:
                recorded = cost + progress.loss * (done % 1)
                after = reached[1] if attempt == self.restarts else math.inf
                trainer.next_stop = after if done < after else stops[bisect_right(stops, done)]
                self.status = "paused" if is_pausing else "starting"
                yield
                continue
            if attempt > self.restarts:
                self.restarts = attempt
                del self.snapshots[1:]
            self.epochs_done = done
            if done >= trainer.next_stop or trainer.solved or is_pausing:
                before, recorded = recorded, cost + progress.loss * (done % 1)
                loss = max(recorded - before, 0) / (done - self.snapshots[-1].epochs)
                snapshot = Snapshot(done, trainer.network(), loss)
                if epoch:
                    snapshot.score = epoch.test_score if dataset.test else epoch.train_score
                yield from self._record(snapshot, examples)
                is_pausing = self.status in ("pausing", "paused")
            trainer.next_stop = stops[bisect_right(stops, done)]
            self.status = "paused" if is_pausing else "running"
            yield
        for _ in _each_apart(trainer.cross_validate(SLICE_SECONDS), apart):
            self.status = "paused" if self.status in ("pausing", "paused") else "testing"
            yield
        with apart():
            model = trainer.model()
        yield
        if trainer.kept_epoch < self.epochs_done:  # early stopping went back to its best
            self.snapshots = [each for each in self.snapshots if each.epochs < trainer.kept_epoch]
            kept = model.history[trainer.kept_epoch - 1]
            self.snapshots.append(Snapshot(trainer.kept_epoch, model.network, kept.loss))
        if self.snapshots[-1].epochs < trainer.kept_epoch:  # tuning chose a shorter run
            self.snapshots.append(
                Snapshot(trainer.kept_epoch, model.network, model.history[-1].loss)
            )
        self.model, self.status, self._slices, self._dataset = model, "finished", None, None

    def _stops(self) -> list[float]:
        """Where the snapshots are due, in epochs. They crowd at the eventful start."""
        if not self.is_watched:
            return [1, self.model.recipe.epochs, math.inf]
        most = _HASTY_SNAPSHOTS if self._pace == "full" else _SNAPSHOTS
        count = min(max(_SNAPSHOT_BYTES // (4 * self.model.network.parameters), 6), most)
        cubic = (self.model.recipe.epochs * (n / count) ** 3 for n in range(1, count + 1))
        stops = {math.ceil(stop) if stop > _WHOLE_EPOCHS_FROM else stop for stop in cubic}
        return sorted({*stops, *range(1, _WHOLE_EPOCHS_FROM + 1), math.inf})

    def _record(self, snapshot: Snapshot, examples: Examples) -> Iterator[None]:
        network, started = snapshot.network, monotonic()
        is_slow = self.model.encoder.entry.score  # which is left to the end of the run
        with np.errstate(all="ignore"):
            steps = [] if is_slow else network.forward(examples.inputs[:1])
        if not all(np.abs(step.z).max() < _LARGEST_SUM for step in steps):
            return  # the trainer is about to say that it diverged
        is_cheap = len(examples) * network.multiplications < _CHEAP_SCORE
        if snapshot.score is None and not is_slow and (is_cheap or started > self._score_after):
            inputs = np.asarray(examples.inputs)
            twin = network.part(0)  # a network's compiled form lasts as long as it does
            outputs = yield from in_slices(partial(predict, twin), network, inputs)
            decoder: Any = self.model.decoder
            snapshot.score = decoder.score(outputs, examples.targets)
            rest = 30 if self._pace == "full" else 2  # in multiples of the time that it took
            self._score_after = monotonic() + rest * (monotonic() - started)
        self.snapshots.append(snapshot)
        self.model = replace(self.model, network=network)
        self.due += _HOLD_SECONDS[self._pace]


def _each_apart(steps: Iterator[T], apart: Apart) -> Iterator[T]:
    while True:
        with apart():
            step = next(steps, None)
        if step is None:
            return
        yield step
