"""Writing: choose a letter by its probability, read it, and go on."""

from collections.abc import Iterator
from itertools import islice
from numbers import Real
from typing import cast

import numpy as np

from glassnet.errors import GlassnetError, check_count
from glassnet.kinds.text.encoder import LINE_END, TextEncoder
from glassnet.model import Model
from glassnet.nn import Add, Array, Attention, Conv, Network
from glassnet.nn.layers.attention import Heads
from glassnet.notes import warn

TEMPERATURE = 0.8
MAX_COUNT, MAX_LETTERS_WRITTEN = 10_000, 1_000_000
_AT_ONCE = 256  # samples


class Reader:
    """Reads texts side by side. It keeps attention's keys and values, so a letter is read once.

    When the context is full it drops the first half, and reads the other half again.
    """

    def __init__(self, network: Network) -> None:
        self._network, self._context = network, network.input_shape[1]
        self._functions = [layer.f.function for layer in network.layers]
        self._tokens: Array | None = None
        self._kept: dict[int, Array] = {}  # each attention layer's keys and values
        self.heads: dict[int, Heads] = {}  # and what it worked out last

    def read(self, tokens: Array) -> Array:
        """From more tokens of each text, (texts, places), the probabilities of the one after."""
        text = tokens if self._tokens is None else np.hstack([self._tokens, tokens])
        first, half = text.shape[1] - tokens.shape[1], self._context // 2
        if (excess := text.shape[1] - self._context) > 0:
            text, first = text[:, -(-excess // half) * half :], 0
        self._tokens = text
        network, inputs = self._network, list[Array]()
        earlier = min(first, len(network.weights[0]) - 1)  # which the embedding looks back to
        x = text[:, None, first - earlier :, None]
        for i, layer in enumerate(network.layers):
            inputs.append(x)
            w, b = network.weights[i], network.biases[i]
            if type(layer) is Conv and x.shape[2] == 1:  # as `forward`, without its delay
                z = (x[:, 0, 0] @ w[0, 0] + b)[:, None, None]
            elif isinstance(layer, Attention):
                z = self._attend(i, *layer.split(x, first), first)
            else:
                z = layer.forward(x, w, b)
            if isinstance(layer, Add):
                z = z + inputs[-1 - layer.back]
            x = self._functions[i](z if i else z[:, :, earlier:])
        return x[:, 0, -1]

    def _attend(self, i: int, queries: Array, keys: Array, values: Array, first: int) -> Array:
        count, heads, places, size = keys.shape
        if i not in self._kept:
            self._kept[i] = np.empty((2, count, heads, self._context, size), keys.dtype)
        kept = self._kept[i][..., : first + places, :]
        kept[0, ..., first:, :], kept[1, ..., first:, :] = keys, values
        self.heads[i] = Heads.of(queries, *kept)
        return self.heads[i].output


def starting_tokens(encoder: TextEncoder, prompt: str) -> Array:
    """An item of a list starts on a new line, and so does a text with no prompt."""
    if not isinstance(prompt, str):
        raise GlassnetError(f"A prompt is a text, not {prompt!r:.40}.")
    tokens = encoder.tokens(prompt)
    return np.insert(tokens, 0, LINE_END) if encoder.is_list or not tokens.size else tokens


def notes_on(model: Model, prompt: str) -> list[str]:
    return cast(TextEncoder, model.encoder).notes_on(prompt)


def next_letters(model: Model, prompt: str) -> dict[str, float]:
    encoder = cast(TextEncoder, model.encoder)
    found = Reader(model.network).read(starting_tokens(encoder, prompt)[None])[0]
    warn(notes_on(model, prompt))
    return {encoder.alphabet[token]: float(found[token]) for token in np.argsort(-found)}


def tempered(probabilities: Array, temperature: float) -> Array:
    """Below 1, likely letters grow likelier, until at 0 only the likeliest is left."""
    shares = probabilities / probabilities.max(axis=-1, keepdims=True).astype(np.float64)
    shares = shares ** (1 / temperature) if temperature else shares == 1
    changed: Array = shares / shares.sum(axis=-1, keepdims=True)
    return changed


def write(
    network: Network, start: Array, temperature: float, count: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Without end, the next token of each of `count` texts."""
    reader, tokens = Reader(network), np.tile(start, (count, 1))
    while True:
        totals = tempered(reader.read(tokens), temperature).cumsum(axis=1)
        tokens = (totals[:, :-1] <= rng.random((count, 1))).sum(axis=1, keepdims=True)
        yield tokens[:, 0]


def sample(network: Network, encoder: TextEncoder) -> str:
    """One line, to show how learning is going."""
    writing = write(network, starting_tokens(encoder, ""), TEMPERATURE, 1, np.random.default_rng(0))
    text = encoder.text(np.concatenate([*islice(writing, 76)]))
    text = text.rpartition("\n")[0].replace("\n", ", ") if encoder.is_list else text
    return "".join(letter if letter.isprintable() else " " for letter in text)


def generate(
    model: Model,
    prompt: str = "",
    *,
    temperature: float = TEMPERATURE,
    count: int | None = None,
    length: int | None = None,
    seed: int | None = None,
) -> list[str]:
    """Each sample is the prompt and then `length` letters, or fewer where a list's item ends."""
    network, encoder = model.network, cast(TextEncoder, model.encoder)
    count = (10 if encoder.is_list else 1) if count is None else count
    length = (100 if encoder.is_list else 400) if length is None else length
    check_count("The count", count)
    check_count("The length", length)
    check_count("The seed", seed or 0, least=0)
    if not isinstance(temperature, Real) or not 0 <= temperature < np.inf:
        raise GlassnetError(f"The temperature must be 0 or more, such as 0.8, not {temperature!r}.")
    if count > MAX_COUNT or count * length > MAX_LETTERS_WRITTEN:
        raise GlassnetError(
            f"That is {count:,} times {length:,} letters. The limits are {MAX_COUNT:,} samples, and"
            f" {MAX_LETTERS_WRITTEN:,} letters in all."
        )
    rng, start = np.random.default_rng(seed), starting_tokens(encoder, prompt)
    warn(notes_on(model, prompt))
    texts: list[str] = []
    while wanted := min(count - len(texts), _AT_ONCE):
        columns, has_ended = [], np.zeros(wanted, bool)
        for tokens in islice(write(network, start, temperature, wanted, rng), length):
            columns.append(tokens)
            has_ended |= tokens == LINE_END
            if encoder.is_list and has_ended.all():
                break
        texts += map(encoder.text, np.transpose(columns))
    return [prompt + (text.partition("\n")[0] if encoder.is_list else text) for text in texts]
