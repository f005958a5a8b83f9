"""A text as tokens, cut into windows to learn from and to score on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glassnet.data.dataset import Dataset, Split
from glassnet.data.encoder import Encoder
from glassnet.data.targets.decoders import TextDecoder
from glassnet.engine import predict
from glassnet.errors import GlassnetError
from glassnet.kinds.text.augmentation import add_typos, made_up_rows
from glassnet.kinds.text.counting import Counting
from glassnet.kinds.text.encoder import LINE_END, TextEncoder
from glassnet.model import Model
from glassnet.model.history import Evaluation
from glassnet.nn import Array, Examples, Network
from glassnet.notes import Option, warn

UNSCORED = -1  # the target of a place that only gives context
_MOST_CUT, _MOST_VALIDATED = 12_000_000, 20_000  # letters. A longer run goes round again
_PLACES_AT_ONCE = 2048  # a browser scores these without a pause that a typist would notice


@dataclass(frozen=True, eq=False)
class Corpus:
    """In a list, the items are all different and in no order, and LINE_END follows each."""

    encoder: TextEncoder
    train: Array
    test: Array
    digest: str  # by which a model knows the text that it learned

    @property
    def letters(self) -> int:
        return len(self.train) + len(self.test)

    @cached_property
    def counting(self) -> Counting:
        return self._counted(self.train)

    @cached_property
    def baseline(self) -> float:
        return self.counting.loss(self.test)

    def cut(
        self, count: int, validation: float, typos: float, made_up: float, rng: np.random.Generator
    ) -> tuple[Examples, Examples | None]:
        is_list, context = self.encoder.is_list, self.encoder.context
        # From the middle, as the end is what best prepares the network for the test.
        half, late = parted(self.train, 0.5, is_list)
        early, spared = parted(half, min(2 * validation, 1), is_list)
        learned, count = np.concatenate([early, late]), min(count, _MOST_CUT // context)
        examples, is_real = (
            next_letters(self._passes(learned, count, rng)),
            rng.random(count) >= made_up,
        )
        add_typos(examples.inputs, np.where(is_real, typos, typos / 5), learned, rng)
        if made_up:
            counting = self._counted(learned) if spared.size else self.counting
            inputs, targets = examples.inputs[:, 0, :, 0], examples.targets[:, 0]
            real = inputs[~is_real].astype(targets.dtype)
            inputs[~is_real], targets[~is_real] = made_up_rows(counting, real, rng)
        return examples, scoring_windows(spared[:_MOST_VALIDATED], context) if spared.size else None

    def _passes(self, text: Array, count: int, rng: np.random.Generator) -> Array:
        """Each pass cuts the text in new places, and so makes it harder to learn by heart."""
        passes, left = list[Array](), count
        while left > 0:
            text = shuffled_items(text, rng) if self.encoder.is_list else text
            rows = windows(np.roll(text, rng.integers(len(text))), self.encoder.context)
            passes.append(rows[rng.permutation(len(rows))[:left]])
            left -= len(rows)
        return np.concatenate(passes)

    def _counted(self, text: Array) -> Counting:
        return Counting(
            text, len(self.encoder.alphabet), LINE_END if self.encoder.is_list else None
        )

    def dataset_for(self, encoder: Encoder) -> Dataset:
        """In that encoder's letters, which may be another model's."""
        if not isinstance(encoder, TextEncoder):
            raise GlassnetError(f"This is a text, and the model takes {encoder.entry.noun}.")
        if encoder.is_list != self.encoder.is_list:
            learned = "list" if encoder.is_list else "text"
            raise GlassnetError(
                f"The model learned a {learned}. Read this with ", Option("read_as", learned), "."
            )
        corpus, notes = self, list[str]()
        if encoder != self.encoder:
            texts = [*map(self.encoder.text, (self.train, self.test))]
            train, test = map(encoder.enough_tokens, texts)
            corpus, notes = (
                Corpus(encoder, train, test, self.digest),
                encoder.notes_on("".join(texts)),
            )
        tested = "a random tenth of the items" if encoder.is_list else "the last tenth"
        return Dataset(
            encoder,
            TextDecoder(alphabet=encoder.alphabet),
            next_letters(windows(corpus.train, encoder.context)),
            scoring_windows(corpus.test, encoder.context),
            notes=tuple(notes),
            split=Split("random" if encoder.is_list else "end", f"It is tested on {tested}."),
            corpus=corpus,
        )

    def score(self, network: Network, examples: Examples) -> float:
        return _evaluation(network, self.encoder, examples).score

    def evaluate(self, network: Network) -> Evaluation:
        result = _evaluation(
            network, self.encoder, scoring_windows(self.test, self.encoder.context)
        )
        return result.model_copy(
            update={"baseline": self.baseline, "counted": self.counting.longest}
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class LastTenth(Examples):
    """The part of a corpus that is for testing. Counting can learn from the rest."""

    corpus: Corpus


def evaluate(model: Model, data: Dataset | Examples) -> Evaluation:
    """On a corpus, against counting. A model keeps no counts, so else against single letters."""
    if isinstance(data, Dataset | LastTenth) and data.corpus:
        data = data.corpus.dataset_for(model.encoder)
        warn(data.notes)
        return cast(Corpus, data.corpus).evaluate(model.network)
    if not isinstance(data, Examples) or getattr(data, "encoder", model.encoder) != model.encoder:
        raise GlassnetError(
            "This model is scored on a text, as in evaluate(model, from_text(text))."
        )
    return _evaluation(model.network, cast(TextEncoder, model.encoder), data)


def _evaluation(network: Network, encoder: TextEncoder, examples: Examples) -> Evaluation:
    decoder = TextDecoder(alphabet=encoder.alphabet)
    found, letters = map(np.concatenate, zip(*chances(network, examples), strict=True))
    score, baseline = decoder.score(found, letters), decoder.baseline(letters)
    return Evaluation(metric="loss", score=score, baseline=baseline, examples=len(found), counted=1)


def parted(tokens: Array, fraction: float, is_list: bool) -> list[Array]:
    """The start, and that last fraction: of the letters, or of a list's items."""
    ends = np.flatnonzero(tokens == LINE_END) + 1 if is_list else range(1, len(tokens) + 1)
    kept = len(ends) - max(round(fraction * len(ends)), fraction > 0)
    return np.split(tokens, [ends[kept - 1] if kept else 0])


def shuffled_items(tokens: Array, rng: np.random.Generator) -> Array:
    ends = np.flatnonzero(tokens == LINE_END) + 1
    order = rng.permutation(len(ends))
    lengths = np.diff(ends, prepend=0)[order]
    shuffled: Array = tokens[
        np.arange(len(tokens)) + np.repeat(ends[order] - lengths.cumsum(), lengths)
    ]
    return shuffled


def windows(tokens: Array, context: int) -> Array:
    """Rows of context + 1 tokens, each starting with the last of the row before."""
    looped = np.resize(tokens, max(len(tokens), context + 1))
    return sliding_window_view(looped, context + 1)[::context]


def next_letters(rows: Array) -> Examples:
    """At each place, the answer is the token that comes next."""
    return Examples(rows[:, None, :-1, None].astype(np.float32), rows[:, None, 1:])


def scoring_windows(tokens: Array, context: int) -> Examples:
    """Each token is scored once, with the context that it would have in generating.

    That is at least half a window, so windows overlap.
    """
    stride = context // 2
    text = np.full(len(tokens) + context + 1, UNSCORED, np.int16)
    text[0], text[1 : len(tokens) + 1] = LINE_END, tokens
    count = 1 + max(0, -(-(len(tokens) - context) // stride))
    rows = sliding_window_view(text, context + 1)[::stride][:count]
    inputs, targets = next_letters(np.maximum(rows, LINE_END)).inputs, rows[:, None, 1:].copy()
    targets[1:, :, :-stride] = UNSCORED
    return Examples(inputs, targets)


def chances(network: Network, examples: Examples) -> Iterator[tuple[Array, Array]]:
    """The probabilities given to the true letters, and those letters, a slice at a time.

    All the probabilities of a long text, in a large alphabet, would not fit in memory.
    """
    count = max(1, _PLACES_AT_ONCE // network.input_shape[1])
    for start in range(0, len(examples), count):
        outputs = predict(network, examples.inputs[start : start + count])
        targets = examples.targets[start : start + count].ravel()
        scored = np.flatnonzero(targets != UNSCORED)
        yield outputs.reshape(len(targets), -1)[scored, targets[scored]], targets[scored]
