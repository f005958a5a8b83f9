"""A text as tokens, cut into windows to learn from and to score on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glassnet.data.dataset import Dataset, Split
from glassnet.data.targets.decoders import TextDecoder
from glassnet.engine import predict
from glassnet.errors import GlassnetError
from glassnet.kinds.text.counting import Counting
from glassnet.kinds.text.encoder import LINE_END, TextEncoder
from glassnet.kinds.text.looking import passages
from glassnet.model import Model
from glassnet.model.history import Evaluation
from glassnet.model.sketch import learned_among
from glassnet.nn import Array, Examples, Network
from glassnet.notes import Option, warn
from glassnet.training.slices import Steps, finished

UNSCORED = -1  # the target of a place that only gives context
_PLACES_AT_ONCE = 1024  # a browser scores these without a pause that a typist would notice


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Corpus(Dataset):
    """In a list, the items are all different and in no order, and LINE_END follows each."""

    encoder: TextEncoder
    test: Examples
    learned: Array  # the tokens of `train`
    unseen: Array  # and of `test`

    @classmethod
    def of(cls, encoder: TextEncoder, learned: str, unseen: str) -> "Corpus":
        train, test = map(encoder.enough_tokens, (learned, unseen))
        tested = "a random tenth of the items" if encoder.is_list else "the last tenth"
        return cls(
            encoder=encoder,
            decoder=TextDecoder(alphabet=encoder.alphabet),
            train=next_letters(windows(train, encoder.context)),
            test=scoring_windows(test, encoder.context),
            split=Split("random" if encoder.is_list else "end", f"It is tested on {tested}."),
            learned=train,
            unseen=test,
        )

    @property
    def size(self) -> int:
        return len(self.learned) + len(self.unseen)

    @cached_property
    def counting(self) -> Counting:
        return self.counted(self.learned)

    @cached_property
    def baseline(self) -> float:
        return self.counting.loss(self.unseen)

    def counted(self, tokens: Array) -> Counting:
        end = LINE_END if self.encoder.is_list else None
        return Counting(tokens, len(self.encoder.alphabet), end)

    def evaluation(self, network: Network) -> Steps[Evaluation]:
        result = yield from _evaluation(network, self.encoder, self.test)
        against = {"baseline": self.baseline, "counted": self.counting.longest}
        return result.model_copy(update=against)


@dataclass(frozen=True, eq=False, kw_only=True)
class LastTenth(Examples):
    """The part of a corpus that is for testing. Counting can learn from the rest."""

    corpus: Corpus


def for_model(data: Corpus, model: Model) -> Corpus:
    """In the letters of a model that has learned already, with notes on how fair a test is."""
    encoder = model.encoder
    if not isinstance(encoder, TextEncoder):
        raise GlassnetError(f"This is a text, and the model takes {encoder.entry.noun}.")
    if encoder.is_list != data.encoder.is_list:
        learned = "list" if encoder.is_list else "text"
        raise GlassnetError(
            f"The model learned a {learned}. Read this with ", Option("read_as", learned), "."
        )
    texts = [*map(data.encoder.text, (data.learned, data.unseen))]
    notes = [*data.notes, *encoder.notes_on("".join(texts))]
    notes += notes_on_learned(model, texts[1], "the part that is for testing")
    corpus = Corpus.of(encoder, *texts)
    return replace(corpus, name=data.name, source=data.source, notes=tuple(notes))


def notes_on_learned(model: Model, text: str, what: str) -> list[str]:
    share = learned_among(model.sketches, passages(cast(TextEncoder, model.encoder), text)).share
    said = f"The model has already learned about {share:.0%} of {what}, so the loss flatters it."
    return [said] if share else []


def evaluate(model: Model, data: Dataset | Examples) -> Evaluation:
    """On a corpus, against counting. A model keeps no counts, so else against single letters."""
    data = data.corpus if isinstance(data, LastTenth) else data
    if isinstance(data, Corpus):
        data = for_model(replace(data, notes=()), model)
        warn(data.notes)
        return finished(data.evaluation(model.network))
    if not isinstance(data, Examples) or getattr(data, "encoder", model.encoder) != model.encoder:
        raise GlassnetError(
            "This model is scored on a text, as in evaluate(model, from_text(text))."
        )
    return finished(_evaluation(model.network, cast(TextEncoder, model.encoder), data))


def loss_on(network: Network, encoder: TextEncoder, examples: Examples) -> float:
    return finished(_evaluation(network, encoder, examples)).score


def _evaluation(network: Network, encoder: TextEncoder, examples: Examples) -> Steps[Evaluation]:
    """All the probabilities of a long text, in a large alphabet, would not fit in memory."""
    count, chances = max(1, _PLACES_AT_ONCE // encoder.context), []
    for start in range(0, len(examples), count):
        outputs = predict(network, examples.inputs[start : start + count])
        targets = examples.targets[start : start + count]
        chances.append(np.take_along_axis(outputs, targets[..., None], -1)[targets != UNSCORED])
        yield
    decoder = TextDecoder(alphabet=encoder.alphabet)
    letters = examples.targets[examples.targets != UNSCORED]
    score, baseline = decoder.score(np.concatenate(chances), letters), decoder.baseline(letters)
    return Evaluation(
        metric="loss", score=score, baseline=baseline, examples=len(letters), counted=1
    )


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
