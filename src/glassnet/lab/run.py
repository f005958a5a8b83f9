"""One network, from untrained to trained, in a thread that can be paced, paused and resumed."""

import logging
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from time import monotonic
from typing import Any, Literal

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.engine import predict
from glassnet.errors import GlassnetError
from glassnet.lab.film import Film, Frame
from glassnet.lab.subject import Subject
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Network
from glassnet.tasks.recipes.defaults import recipe_for
from glassnet.training.trainer import Progress, Trainer

MAX_RUNNING = 4
MAX_PARAMETERS = 2_000_000

Status = Literal["untrained", "starting", "running", "paused", "testing", "finished", "failed"]
# A small network learns too fast to watch, so the slower paces hold each frame for a moment.
Pace = Literal["slow", "steady", "full"]

_FRAME_SECONDS: dict[Pace, float] = {"slow": 0.4, "steady": 0.08, "full": 0}
_CHEAP_SCORE = 20_000_000  # multiplications
_SCORING_REST = 30  # between two scores within an epoch, in multiples of the time that one takes
_PEN_SECONDS = 0.25  # after a stroke, for this long, training takes small sips between rests
_SIP, _SIP_REST_SECONDS = 50_000_000, 0.015  # the sip is in multiplications
_LARGEST_SUM = 1e20  # past this a network is blowing up, and other inputs would overflow it
_places = threading.BoundedSemaphore(MAX_RUNNING)


class Run:
    def __init__(self, subject: Subject, model: Model, status: Status = "finished") -> None:
        """A run that begins from, or has already ended in, this model."""
        self.subject = subject
        self.model = model
        self.status = status
        self.pace: Pace = "steady"
        self.problem = ""
        self.restarts = 0
        self.epochs_done = float(len(model.history))
        score = model.evaluation.score if model.evaluation else None
        self.film = Film(Frame(self.epochs_done, model.network, score=score), model.recipe.epochs)
        self.on_rest: Callable[[Run], None] = lambda run: None  # called as the thread ends
        self._kept: Frame | None = None
        self._scored_at = self._scoring_seconds = self._gives_way_until = 0.0
        self._work = self._train()
        self._halt = threading.Event()
        self._thread: threading.Thread | None = None

    @classmethod
    def untrained(cls, subject: Subject, recipe: Recipe | None = None) -> "Run":
        dataset = _dataset_of(subject)
        recipe = recipe or recipe_for(dataset)
        network = recipe.untrained(dataset.encoder.shape, dataset.decoder, recipe.seed)
        if network.parameters > MAX_PARAMETERS:
            raise GlassnetError(
                f"That network has {network.parameters:,} parameters, and the lab trains up to"
                f" {MAX_PARAMETERS:,}. Use smaller layers, or `glassnet train`."
            )
        model = Model(dataset.encoder, network, dataset.decoder, recipe, built_in=dataset.built_in)
        return cls(subject, model, "untrained")

    @property
    def latest(self) -> Frame:
        """The newest weights, or once the run is over, those that were kept."""
        return self._kept or self.film.frames[-1]

    @property
    def is_busy(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def newest_model(self) -> Model:
        return replace(self.model, network=self.latest.network)

    def resume(self) -> None:
        if self.is_busy and not self._halt.is_set():
            return
        self.wait()
        if self.status in ("finished", "failed"):
            return
        if not _dataset_of(self.subject).train:
            raise GlassnetError(f"There are no {self.subject.noun} to learn from yet.")
        if not _places.acquire(blocking=False):
            raise GlassnetError(
                f"{MAX_RUNNING} networks are training already, which is the limit. Pause one first."
            )
        self._halt.clear()
        self.status = "running" if self.epochs_done else "starting"
        thread = threading.Thread(target=self._go, daemon=True)
        thread.start()
        self._thread = thread  # only now, as a thread cannot be waited for before it starts

    def pause(self) -> None:
        """Ask the thread to end after its current slice."""
        self._halt.set()

    def give_way(self) -> None:
        """Train slowly for a moment, so that the user's pen does not wait for a core."""
        self._gives_way_until = monotonic() + _PEN_SECONDS

    def wait(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def _go(self) -> None:
        status: Status = "failed"
        try:
            is_halted = any(self._halt.is_set() for _ in self._work)
            status = "paused" if is_halted else "finished"
            self.on_rest(self)
        except GlassnetError as error:
            self.problem = str(error)
        except Exception:
            logging.getLogger(__name__).exception("Training failed.")
            self.problem = "glassnet itself went wrong. Its terminal has the details."
        finally:
            _places.release()
            self.status = status

    def _train(self) -> Iterator[None]:
        """The whole run. Wherever it yields, it can be left and later taken up again."""
        trainer = Trainer(_dataset_of(self.subject), self.model.recipe)
        trainer.next_stop = self.film.next_stop
        self._score(self.film.frames[0])
        self._scoring_seconds = 0  # that once, it included loading the engine
        sip = _SIP / (len(trainer.dataset.train) * self.model.network.multiplications)
        shown_at = monotonic()
        for progress in trainer.learn():
            if trainer.restarts > self.restarts:
                self.restarts = trainer.restarts
                self.film = Film(self.film.frames[0], trainer.recipe.epochs)
            self.status, self.epochs_done = "running", progress.epochs_done
            if self.film.is_due(progress) or trainer.solved:
                self._add_frame(progress, trainer.network())
                self._halt.wait(shown_at + _FRAME_SECONDS[self.pace] - monotonic())
                shown_at = monotonic()
            trainer.next_stop = self.film.next_stop
            if monotonic() < self._gives_way_until:
                trainer.next_stop = min(trainer.next_stop, self.epochs_done + sip)
                self._halt.wait(_SIP_REST_SECONDS)
            yield
        if self.film.frames[-1].score is None:
            self._score(self.film.frames[-1])
        self.model = trainer.model()
        score = self.model.evaluation.score if self.model.evaluation else None
        self._kept = Frame(trainer.kept_epoch, self.model.network, score=score)
        for _ in trainer.cross_validate():
            self.status = "testing"
            yield
        self.model = trainer.model() if trainer.dataset.folds else self.model

    def _add_frame(self, progress: Progress, network: Network) -> None:
        examples: Any = self.subject.examples
        with np.errstate(all="ignore"):
            steps = network.forward(examples.inputs[:1])
        if not all(np.abs(step.z).max() < _LARGEST_SUM for step in steps):
            return  # the trainer is about to say that it diverged
        frame, epoch = self.film.add(progress, network), progress.finished
        if epoch:
            frame.score = epoch.train_score if epoch.test_score is None else epoch.test_score
        has_time = self._scoring_seconds < _FRAME_SECONDS[self.pace] / 2
        is_overdue = monotonic() - self._scored_at > _SCORING_REST * self._scoring_seconds
        is_cheap = len(examples) * network.multiplications < _CHEAP_SCORE
        if frame.score is None and (is_cheap or has_time or is_overdue):
            self._score(frame)

    def _score(self, frame: Frame) -> None:
        examples: Any = self.subject.examples
        started = monotonic()
        outputs: Any = predict(frame.network, examples.inputs)
        frame.score = self.model.decoder.score(outputs, examples.targets)
        self._scored_at = monotonic()
        self._scoring_seconds = self._scored_at - started


def _dataset_of(subject: Subject) -> Dataset:
    if subject.dataset is None:
        raise GlassnetError("A saved model holds no examples. To train again, bring its data.")
    return subject.dataset
