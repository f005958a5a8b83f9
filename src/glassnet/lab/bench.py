"""What one page of one tab is working on: a run, the run before, and the input being tried."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.explain.neurons import Neuron, switched_off
from glassnet.lab.film import Frame
from glassnet.lab.keeper import Keeper
from glassnet.lab.run import Pace, Run
from glassnet.lab.subject import Settings, Subject
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Network

_PAUSE_SECONDS = 1  # how long to wait for a slice to end. Compiling can take far longer


class Bench:
    def __init__(self, run: Run, folder: Path) -> None:
        self.run = run
        self.previous: Run | None = None
        self.pace: Pace = "steady"
        self.frame_number: int | None = None  # where the user has scrubbed to, if not the end
        self.off: frozenset[Neuron] = frozenset()
        self.x: Array = np.zeros(run.model.encoder.shape, np.float32)
        self.row: int | None = None  # of the subject's examples, if x is one of them
        self.keeper = Keeper(folder) if run.subject.is_own else None
        self.lock = threading.RLock()  # for changing the run. Trying an input needs none
        self._switched: tuple[Frame, frozenset[Neuron], Network] | None = None
        self._answered: tuple[Network, Array] | None = None
        if self.subject.examples:
            self.try_example(0)

    @property
    def subject(self) -> Subject:
        return self.run.subject

    @property
    def frame(self) -> Frame:
        run, number = self.run, self.frame_number
        frames = run.film.frames
        return run.latest if number is None or number >= len(frames) else frames[number]

    def model(self) -> Model:
        """The model on the screen: the chosen frame, without the neurons that are off."""
        with self.lock:
            frame, off = self.frame, self.off
            if not self._switched or self._switched[0] is not frame or self._switched[1] != off:
                network = switched_off(frame.network, off) if off else frame.network
                self._switched = (frame, off, network)
            return replace(self.run.model, network=self._switched[2])

    def model_to_keep(self) -> Model:
        """The run's own model, with every neuron on, wherever the user has scrubbed to."""
        if not self.run.epochs_done and self.run.status != "finished":
            raise GlassnetError("This network has not learned anything yet. Train it first.")
        return self.run.newest_model()

    def outputs(self, model: Model) -> Any:
        """For all the examples. The last are remembered, as a large network takes seconds."""
        examples: Any = self.subject.examples
        answered = self._answered
        if not answered or answered[0] is not model.network:
            answered = self._answered = (model.network, model.outputs(examples.inputs))
        return answered[1]

    def score(self, model: Model) -> float | None:
        examples: Any = self.subject.examples
        return model.decoder.score(self.outputs(model), examples.targets) if examples else None

    def try_input(self, x: Array) -> None:
        self.x, self.row = x, None

    def try_example(self, row: int) -> None:
        examples = self.subject.examples
        if not examples or not 0 <= row < len(examples):
            raise GlassnetError(f"There is no example {row}.")
        self.x, self.row = examples.inputs[row], row

    def train(self) -> None:
        """Start or resume. After a run has ended, start another from new random weights."""
        with self.lock:
            if self.run.status in ("finished", "failed"):
                self.reset()
            self.frame_number, self.off = None, frozenset()
            self.run.pace = self.pace
            if self.keeper:
                self.run.on_rest = self.keeper.keep
            self.run.resume()

    def pause(self) -> None:
        run = self.run
        run.pause()
        run.wait(_PAUSE_SECONDS)

    def reset(self) -> None:
        recipe = self.run.model.recipe
        self._start_over(replace(recipe, seed=recipe.seed + 1))

    def configure(self, settings: Settings) -> None:
        """Start over with these settings. If it was training, it goes on training."""
        with self.lock:
            was_busy = self.run.is_busy
            self._start_over(self.subject.recipe_for(settings, self.run.model.recipe))
            if was_busy:
                self.train()

    def replace_run(self, run: Run) -> None:
        with self.lock:
            self.pause()
            if self.run.epochs_done or self.run.status == "finished":
                self.previous = self.run
            self.run, self.frame_number, self.off = run, None, frozenset()

    def change_subject(self, run: Run) -> None:
        """Other examples with the same inputs. Unless it was waiting, it starts to learn them."""
        with self.lock:
            was_under_way = self.run.is_busy or self.run.status == "finished"
            self.replace_run(run)
            self.previous, self.row = None, None
            if was_under_way and run.subject.examples:
                self.train()

    def swap(self) -> None:
        """Bring back the run before. This one takes its place."""
        with self.lock:
            if self.previous is None:
                raise GlassnetError("There is no run before this one.")
            earlier, self.previous = self.previous, None
            self.replace_run(earlier)

    def set_pace(self, pace: Pace) -> None:
        self.pace = self.run.pace = pace

    def scrub(self, number: int) -> None:
        with self.lock:
            self.pause()
            self.frame_number = number if number < len(self.run.film.frames) - 1 else None

    def switch_off(self, neurons: list[Neuron]) -> None:
        with self.lock:
            switched_off(self.frame.network, neurons)  # refuses a neuron that is not there
            self.off = frozenset(neurons)

    def close(self) -> None:
        self.run.pause()
        if self.keeper and self.run.epochs_done:
            self.run.wait()  # it is saved as its thread ends

    def _start_over(self, recipe: Recipe) -> None:
        self.replace_run(Run.untrained(self.subject, recipe))
