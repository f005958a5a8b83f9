"""The one training loop. It yields progress, so that a caller can draw, pause or stop."""

import math
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from time import perf_counter
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.engine import Choice, learn_in_steps, new_learner, predict, restart
from glassnet.errors import DivergedError, GlassnetError
from glassnet.model import Model
from glassnet.model.familiar import familiar_in
from glassnet.model.history import Epoch, Evaluation
from glassnet.model.recipe import Recipe
from glassnet.model.sketch import Sketch, sketches_of
from glassnet.nn import Array, Examples, Network
from glassnet.nn.checks import check_examples
from glassnet.nn.examples import wanted_outputs
from glassnet.training import advice
from glassnet.training.cross_validation import Fit, cross_validate, trials_of
from glassnet.training.evaluation import evaluate_outputs
from glassnet.training.frozen import HeadLearner, base_length
from glassnet.training.linear_start import has_room, with_linear_start
from glassnet.training.preparation import (
    Ranges,
    activation_ranges,
    hinted,
    ranges_in_steps,
    weighted_examples,
    with_copies,
)
from glassnet.training.rounding import RoundingLearner
from glassnet.training.schedules import rate_factors
from glassnet.training.slices import Steps, finished, in_slices, slice_rows
from glassnet.training.splits import SMALL, inner_folds, split_rows

_DIVERGED = 100  # an epoch that costs this many times what an untrained network did has blown up


@dataclass(frozen=True)
class Progress:
    epochs_done: float  # in this attempt, counting the part of the current epoch
    loss: float  # the mean over the current epoch so far
    finished: Epoch | None = None  # set when an epoch has just ended
    is_preparing: bool = False  # tuning, augmenting or scoring, so there is no new loss


class Trainer:
    """One run of a recipe on a dataset. How it is cut into slices never changes the result."""

    def __new__(cls, dataset: Dataset, recipe: Recipe) -> "Trainer":
        """A kind of input may name a subclass of its own."""
        if not isinstance(dataset, Dataset) or not isinstance(recipe, Recipe):
            raise GlassnetError(
                "Training takes a dataset and a Recipe. glassnet.read_data(path) and"
                " glassnet.from_arrays(x, y) make datasets."
            )
        return super().__new__(dataset.encoder.entry.part("trainer") or cls)

    def __init__(self, dataset: Dataset, recipe: Recipe) -> None:
        self.dataset = dataset
        self.recipe = self._untuned = recipe
        self.sketches: tuple[Sketch, ...] = ()  # of what the starting weights have learned
        self.history: list[Epoch] = []
        self.restarts = 0
        self.solved = False  # whether the recipe's tolerance was met
        self.kept_epoch = 0  # the epoch that `model` gives: the last, or with patience the best
        self.next_stop = math.inf  # a caller sets this, in epochs, to make a slice end there
        self.preparing_step = 0  # and this, in pixels, to slice the other long work too

        self._loss = recipe.loss_for(dataset.decoder)
        shape = dataset.encoder.shape
        self._kept = dataset.start or recipe.untrained(shape, dataset.decoder, recipe.seed)
        self._untrained = self._kept
        self._frozen = len(recipe.frozen_layers(shape))
        self._examples = weighted_examples(dataset, recipe)
        self._lacks_hints = bool(recipe.parts)
        check_examples(self._examples, self._kept, self._loss)
        if (recipe.tolerance is not None or recipe.skip_within) and self._loss == "ctc":
            what = "Skipping" if recipe.skip_within else "A tolerance"
            raise GlassnetError(f"{what} needs a target for each output, and strips have none.")

        self._rng = np.random.default_rng([recipe.seed, 1])
        self._validation: Examples | None = None
        self._split()
        self._chosen = self._new_engine(self._start())
        self._engine = self._chosen.learner
        self._is_done = False
        self._cross_validated: Evaluation | None = None
        self._tuned: Evaluation | None = None
        self._answered: dict[Examples, Array] = {}  # in slices, since the last epoch
        self._ranges: Ranges = ()
        self._slice_batches = 1
        self._untrained_loss: float | None = None

    def _split(self) -> None:
        """Settle the examples that are learned, their rows, and those that are only scored."""
        dataset, recipe, examples = self.dataset, self.recipe, self._examples
        if dataset.test:
            check_examples(dataset.test, self._kept, self._loss)
        rows, held_out = split_rows(len(examples), recipe.validation, self._rng, dataset.groups)
        self._validation = examples.take(held_out) if held_out.size else None
        self._examples, self._rows = with_copies(dataset, examples, rows)
        self.examples_per_epoch = len(self._rows[: recipe.epoch_size])

    def run(self, slice_seconds: float = 0.05) -> Iterator[Progress]:
        """Train and score, yielding about every `slice_seconds` and at the end of each epoch."""
        yield from self.learn(slice_seconds)
        for _ in self.cross_validate(slice_seconds):
            yield Progress(len(self.history), self.history[-1].loss)

    def finish(self) -> Model:
        deque(self.run(), maxlen=0)
        return self.model()

    def learn(self, slice_seconds: float = 0.05) -> Iterator[Progress]:
        yield from self._sliced(self._hint())
        finished(self._hint())
        for _ in self.tune(slice_seconds):
            yield Progress(0, math.nan, is_preparing=True)
        while True:
            while len(self.history) < self.recipe.epochs and not self._should_stop():
                loss, seconds = yield from self._learn_epochs(slice_seconds)
                yield from self._sliced(self._answer())
                epoch = self._finish_epoch(loss, seconds)
                yield Progress(len(self.history), loss, epoch)
            # A linear network ends in the same place wherever it starts.
            is_stuck = self.recipe.tolerance is not None and not self.solved
            if not is_stuck or self.restarts == self.recipe.restarts or self._kept.is_linear:
                yield from self._sliced(self._conclude())
                self._is_done = True
                return
            self._restart()

    def _hint(self) -> Steps[None]:
        if self._lacks_hints:
            self._examples = yield from hinted(self._examples, self.recipe.parts)
            check_examples(self._examples, self._kept, self._loss)
            self._lacks_hints = False

    def _sliced(self, steps: Steps[None]) -> Iterator[Progress]:
        """Work that would otherwise be done in one go, when its result is first needed."""
        if self.preparing_step and self._loss != "ctc":
            for _ in steps:
                yield Progress(len(self.history), math.nan, is_preparing=True)

    def _answer(self) -> Steps[None]:
        self._answered = {}
        for examples in filter(None, (self._validation, self.dataset.test)):
            if len(examples) > slice_rows(self._kept):
                network = self._engine.network()
                work, inputs = partial(predict, network), np.asarray(examples.inputs)
                self._answered[examples] = yield from in_slices(work, network, inputs)

    def _conclude(self) -> Steps[None]:
        self._ranges = yield from ranges_in_steps(self._kept, self._examples.inputs)

    def tune(self, slice_seconds: float = 0.05) -> Iterator[float]:
        """Let held-out examples choose the epochs and penalties. Yields the fraction done."""
        if self.recipe.tune:
            trials = trials_of(self.recipe, self._may_start_linear)
            chosen, self._tuned = yield from self._on_folds(trials, slice_seconds)
            self._begin(chosen)

    def _begin(self, recipe: Recipe) -> None:
        """From the start, by a recipe that differs as tuning's trials do."""
        self.recipe, self.history, self.kept_epoch, self.solved = recipe, [], 0, False
        if not restart(self._engine, self._start(), recipe):
            self._engine = self._new_engine(self._start()).learner

    @property
    def _may_start_linear(self) -> bool:
        is_free = not (self.dataset.start or self.recipe.validation or self._frozen)
        return is_free and has_room(self._untrained, self.dataset.train)

    @cached_property
    def _linear_start(self) -> Network:
        if not self._may_start_linear:
            return self._untrained
        return with_linear_start(self._untrained, self.dataset.train)

    def _start(self) -> Network:
        return self._linear_start if self.recipe.linear_start else self._untrained

    def cross_validate(self, slice_seconds: float = 0.05) -> Iterator[float]:
        """Test each of the dataset's folds by a model of the others. Yields the fraction done."""
        yield from self.tune(slice_seconds)
        dataset, result = self.dataset, self._tuned
        is_series = dataset.split is not None and dataset.split.kind == "time"
        wants_between = is_series and not dataset.start and len(dataset.train) <= SMALL
        if result is None and (len(dataset.folds) > 1 or wants_between):
            _, result = yield from self._on_folds([self.recipe], slice_seconds)
        if len(dataset.folds) == 1:
            between = result.score if result and is_series else None
            _, result = yield from self._on_folds([self._untuned], slice_seconds, dataset.folds)
            result = result.model_copy(update={"between": between})
        self._cross_validated = result if dataset.folds else None

    def _on_folds(
        self, recipes: list[Recipe], slice_seconds: float, folds: Sequence[Dataset] = ()
    ) -> Generator[float, None, tuple[Recipe, Evaluation]]:
        def fit_for(fold: Dataset) -> Fit:
            trainer = Trainer(replace(fold, test=None), recipes[0])
            return partial(trainer._try, fold.test, len(recipes) > 1, slice_seconds)

        dataset = self.dataset
        folds = folds or (dataset.folds if len(dataset.folds) > 1 else inner_folds(dataset))
        return cross_validate(dataset, folds, recipes, fit_for)

    def _try(
        self, test: Any, is_trial: bool, slice_seconds: float, recipe: Recipe
    ) -> Generator[float, None, Any]:
        """Learn afresh, and give the outputs for `test`. Yields the fraction done."""
        if recipe is not self.recipe:
            self._begin(recipe)
        finished(self._hint())
        # A small table's epochs take less time than what happens between them, so trials join them.
        is_joined = is_trial and not (recipe.augmentation or recipe.patience)
        run = self._learn_epochs(slice_seconds, recipe.epochs) if is_joined else None
        due = 0.0
        for progress in run or self.learn(slice_seconds):
            if perf_counter() > due:
                yield progress.epochs_done / recipe.epochs
                due = perf_counter() + slice_seconds
        return self._outputs(test) if is_joined else self._kept_outputs(test)

    def network(self) -> Network:
        """A copy of the weights as they are right now, even in the middle of an epoch."""
        return self._engine.network()

    def model(self) -> Model:
        """The model of the kept epoch. Before any has finished, that is the untrained one."""
        dataset, network = self.dataset, self._kept
        evaluation = self._evaluate(dataset.test) if dataset.test else self._cross_validated
        notes = self._chosen.notes
        on_learned = partial(self._evaluate, dataset.train)
        if self._is_done and self.recipe.tolerance is not None:
            notes += advice.on_patterns(network, on_learned(), self.solved)
        elif self._is_done and evaluation:
            notes += advice.on_score(
                evaluation, on_learned, self._tuned is not None, dataset.remedy
            )
        model = Model(
            dataset.encoder,
            network.copy(),
            dataset.decoder,
            replace(self.recipe, engine=self._chosen.engine),
            history=tuple(self.history),
            evaluation=evaluation,
            built_in=dataset.built_in,
            notes=notes,
        )
        return self._with_traces(model)

    def _with_traces(self, model: Model) -> Model:
        """With what it keeps of its examples, which is never the examples themselves."""
        dataset = self.dataset
        sketches = (
            () if dataset.built_in else sketches_of(dataset.train.inputs, dataset.encoder.fields)
        )
        return replace(
            model,
            ranges=self._ranges or activation_ranges(self._kept, self._examples.inputs),
            learned=dataset.digest,
            sketches=self.sketches + sketches,
            familiar=familiar_in(dataset),
        )

    def _learn_epochs(
        self, slice_seconds: float, count: int = 1
    ) -> Generator[Progress, None, tuple[float, float]]:
        """Passes over the shuffled examples. Returns the mean loss and the seconds spent."""
        started = perf_counter()
        recipe, examples, size = self.recipe, self._examples, self.recipe.batch_size
        if recipe.augmentation is not None and self.preparing_step:
            for changed in recipe.augmentation.in_steps(examples, self._rng, self.preparing_step):
                examples, spent = changed, perf_counter() - started
                yield Progress(len(self.history), math.nan, is_preparing=True)
                started = perf_counter() - spent
        elif recipe.augmentation is not None:
            examples = recipe.augmentation.apply(examples, self._rng)
        order = np.concatenate([self._next_order() for _ in range(count)])
        batches = math.ceil(len(order) / size)
        progress = (len(self.history) + count * np.arange(batches) / batches) / recipe.epochs
        rates = recipe.learning_rate * rate_factors(recipe.schedule, progress)
        seconds, cost, done = perf_counter() - started, 0.0, 0
        if not self.history:  # compiling and loading the kernels is no part of an epoch's time
            yield from self._learn(examples, order[:0], rates[:0], slice_seconds)
            if self.preparing_step:
                yield Progress(0, math.nan, is_preparing=True)

        while done < batches:
            stop = math.ceil(min(self.next_stop - len(self.history), 1) * batches)
            end = min(done + self._slice_batches, max(stop, done + 1))
            rows = order[done * size : end * size]
            part, elapsed = yield from self._learn(examples, rows, rates[done:end], slice_seconds)
            self._slice_batches = max(1, int((end - done) * min(slice_seconds / elapsed, 16)))
            cost, seconds, done = cost + part, seconds + elapsed, end

            loss = cost / min(done * size, len(order))
            if self._untrained_loss is None:
                self._untrained_loss = max(loss, 1)
            if not math.isfinite(loss) or (
                done == batches and loss > _DIVERGED * self._untrained_loss
            ):
                raise self._diverged(f"the loss reached {loss:.3g}")
            if done < batches:
                yield Progress(len(self.history) + count * done / batches, loss)
        return loss, seconds

    def _learn(
        self, examples: Examples, rows: Array, rates: Array, slice_seconds: float
    ) -> Generator[Progress, None, tuple[float, float]]:
        """Returns their summed cost and the seconds spent. Even one batch may outlast a slice."""
        steps = learn_in_steps(self._engine, examples, rows, rates, bool(self.preparing_step))
        started, seconds = perf_counter(), 0.0
        try:
            while True:
                next(steps)
                if perf_counter() > started + slice_seconds / 2:
                    seconds += perf_counter() - started
                    yield Progress(len(self.history), math.nan, is_preparing=True)
                    started = perf_counter()
        except StopIteration as stop:  # a browser's clock is so coarse that no time may pass
            return stop.value, max(seconds + perf_counter() - started, 1e-6)

    def _next_order(self) -> Array:
        return self._rng.permutation(self._rows)[: self.examples_per_epoch]

    def _finish_epoch(self, loss: float, seconds: float) -> Epoch:
        network = self._engine.network()
        if not network.is_finite():
            raise self._diverged("the weights became infinite or NaN")
        epoch = Epoch(
            loss=loss,
            seconds=seconds,
            train_score=None if self.recipe.tolerance is None else self._check_solved(),
            validation_score=self._score(self._validation),
            test_score=self._score(self.dataset.test),
        )
        self.history.append(epoch)
        best = self.history[self.kept_epoch - 1].validation_score if self.kept_epoch else None
        sign, score = -1 if self.dataset.decoder.metric == "loss" else 1, epoch.validation_score
        if self.recipe.patience is None or best is None or sign * (score or 0) >= sign * best:
            self._kept, self.kept_epoch = network, len(self.history)
        return epoch

    def _outputs(self, examples: Examples) -> Any:
        outputs = self._answered.get(examples)
        outputs = self._engine.outputs(examples) if outputs is None else outputs
        if isinstance(outputs, np.ndarray) and not np.isfinite(outputs).all():
            raise self._diverged("the outputs became infinite or NaN")
        return outputs

    def _score(self, examples: Examples | None) -> float | None:
        if not examples:
            return None
        targets: Any = examples.targets
        return self.dataset.decoder.score(self._outputs(examples), targets)

    def _check_solved(self) -> float:
        """Note whether every output is within the tolerance. Returns the training score."""
        outputs = self._outputs(self._examples)[self._rows]  # not the validation rows
        targets: Any = np.asarray(self._examples.targets)[self._rows]
        errors = np.abs(outputs - wanted_outputs(targets, outputs.shape[1]))
        self.solved = bool(errors.max() <= self.recipe.tolerance)
        return self.dataset.decoder.score(outputs, targets)

    def _should_stop(self) -> bool:
        patience = self.recipe.patience or math.inf
        return self.solved or len(self.history) - self.kept_epoch >= patience

    def _restart(self) -> None:
        seed = int(self._rng.integers(2**63))
        network = self.recipe.untrained(self._kept.input_shape, self.dataset.decoder, seed)
        network = self._kept.part(0, self._frozen).followed_by(network.part(self._frozen))
        self._engine = self._new_engine(network).learner
        self.history, self.kept_epoch = [], 0
        self.restarts += 1

    def _evaluate(self, examples: Examples) -> Evaluation:
        outputs = self._kept_outputs(examples)
        return evaluate_outputs(self.dataset.decoder, outputs, examples.targets)

    def _kept_outputs(self, examples: Examples) -> Any:
        if self._is_done and self.kept_epoch == len(self.history):
            return self._outputs(examples)  # whose engine has the examples ready
        kept = new_learner(self._kept, self._loss, self.recipe, self.recipe.engine).learner
        return kept.outputs(examples)

    def _new_engine(self, network: Network) -> Choice:
        recipe, inputs, frozen = self.recipe, self._examples.inputs, self._frozen
        needs_all = recipe.augmentation or recipe.weight_bits or recipe.parts or recipe.strokes
        cut = 0 if needs_all or self._loss == "ctc" else base_length(network, frozen, inputs)
        chosen = new_learner(network.part(cut), self._loss, recipe, recipe.engine, frozen - cut)
        learner = chosen.learner
        if cut:
            learner = HeadLearner(network.part(0, cut), learner, recipe.engine)
        if recipe.weight_bits:
            learner = RoundingLearner(learner, recipe.weight_bits, recipe.batch_size, frozen)
        return chosen._replace(learner=learner)

    def _diverged(self, symptom: str) -> DivergedError:
        rate = self.recipe.learning_rate
        return DivergedError(
            f"Training diverged in epoch {len(self.history) + 1}: {symptom}. The steps are too"
            f" large. Try a lower learning rate than {rate:g}, such as {min(rate / 10, 0.01):g}."
        )
