"""A text has no fixed examples. Each run cuts it anew, and its epochs read on through the cuts."""

from dataclasses import replace

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kinds.text.augmentation import add_typos, made_up_rows
from glassnet.kinds.text.corpus import Corpus, loss_on, next_letters, scoring_windows, windows
from glassnet.kinds.text.encoder import LINE_END
from glassnet.kinds.text.looking import passages
from glassnet.model import Model
from glassnet.model.history import Evaluation
from glassnet.model.sketch import sketches_of
from glassnet.nn import Array, Examples
from glassnet.training.slices import Steps, finished
from glassnet.training.trainer import Trainer

_MOST_CUT, _MOST_VALIDATED = 12_000_000, 20_000  # letters. A longer run goes round again


class TextTrainer(Trainer):
    dataset: Corpus
    _result: Evaluation | None = None

    def _split(self) -> None:
        corpus, recipe, rng = self.dataset, self.recipe, self._rng
        is_list, context = corpus.encoder.is_list, corpus.encoder.context
        if recipe.tolerance is not None or recipe.augmentation:
            raise GlassnetError("A text takes no tolerance and no augmentation.")
        # From the middle, as the end is what best prepares the network for the test.
        half, late = _parted(corpus.learned, 0.5, is_list)
        early, spared = _parted(half, min(2 * recipe.validation, 1), is_list)
        learned = np.concatenate([early, late])
        self.examples_per_epoch = recipe.epoch_size or len(corpus.train)
        count = min(recipe.epochs * self.examples_per_epoch, _MOST_CUT // context)
        self._examples, self._rows = next_letters(self._windows(learned, count)), np.arange(count)
        is_real = rng.random(count) >= recipe.made_up
        inputs, targets = self._examples.inputs[:, 0, :, 0], self._examples.targets[:, 0]
        add_typos(inputs, np.where(is_real, recipe.typos, recipe.typos / 5), learned, rng)
        if recipe.made_up:
            counting = corpus.counted(learned) if spared.size else corpus.counting
            real = inputs[~is_real].astype(targets.dtype)
            inputs[~is_real], targets[~is_real] = made_up_rows(counting, real, rng)
        if spared.size:
            self._validation = scoring_windows(spared[:_MOST_VALIDATED], context)

    def _windows(self, text: Array, count: int) -> Array:
        """Each pass cuts the text in new places, and so makes it harder to learn by heart."""
        encoder, rng, passes = self.dataset.encoder, self._rng, list[Array]()
        while count > 0:
            text = _shuffled_items(text, rng) if encoder.is_list else text
            rows = windows(np.roll(text, rng.integers(len(text))), encoder.context)
            passes.append(rows[rng.permutation(len(rows))[:count]])
            count -= len(rows)
        return np.concatenate(passes)

    def _next_order(self) -> Array:
        count = self.examples_per_epoch
        return self._rows.take(len(self.history) * count + np.arange(count), mode="wrap")

    def _answer(self) -> Steps[None]:
        yield from ()  # the probabilities of every letter at every place are too many to keep

    def _score(self, examples: Examples | None) -> float | None:
        """To score the test text would take as long as an epoch."""
        if not examples or examples is self.dataset.test:
            return None
        return loss_on(self.network(), self.dataset.encoder, examples)

    def _conclude(self) -> Steps[None]:
        self._result = yield from self.dataset.evaluation(self._kept)

    def _evaluate(self, examples: Examples) -> Evaluation:
        return self._result or finished(self.dataset.evaluation(self._kept))

    def _with_traces(self, model: Model) -> Model:
        encoder, share = self.dataset.encoder, self.recipe.made_up
        sketches = sketches_of(passages(encoder, encoder.text(self.dataset.learned)))
        note = f"The text is short, so counting invented {share:.0%} of what the network read."
        notes = model.notes + (note,) * bool(share)
        return replace(model, sketches=self.sketches + sketches, notes=notes)


def _parted(tokens: Array, fraction: float, is_list: bool) -> list[Array]:
    """The start, and that last fraction: of the letters, or of a list's items."""
    ends = np.flatnonzero(tokens == LINE_END) + 1 if is_list else range(1, len(tokens) + 1)
    kept = len(ends) - max(round(fraction * len(ends)), fraction > 0)
    return np.split(tokens, [ends[kept - 1] if kept else 0])


def _shuffled_items(tokens: Array, rng: np.random.Generator) -> Array:
    ends = np.flatnonzero(tokens == LINE_END) + 1
    order = rng.permutation(len(ends))
    lengths = np.diff(ends, prepend=0)[order]
    shifts = np.repeat(ends[order] - lengths.cumsum(), lengths)
    return np.asarray(tokens[np.arange(len(tokens)) + shifts])
