"""Between a text and its tokens: each letter's position in the model's alphabet."""

import unicodedata
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from pydantic import Field

from glassnet.data.encoder import Encoded, Encoder
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Shape
from glassnet.nn.layers.attention import MAX_PLACES
from glassnet.wording import listed

MAX_LETTERS = 10_000
_QUOTES = ("'\u2019\u2018", '"\u201d\u201c')  # as they are typed, and as they are printed
LINE_END = 0  # the token that also starts and ends an item of a list


class TextEncoder(Encoder):
    kind: Literal["text"] = "text"
    alphabet: str = Field(pattern="^\n", max_length=MAX_LETTERS)
    context: int = Field(ge=2, le=MAX_PLACES)  # the most letters that the network reads at once
    is_list: bool = False

    @property
    def shape(self) -> Shape:
        return (1, self.context, 1)

    def tokens(self, text: str) -> Array:
        """An unknown letter is left out, unless its other case or kind of quote is known."""
        codes = np.frombuffer(tidied(text).encode("utf-32-le", "surrogatepass"), np.uint32)
        found = _token_table(self.alphabet)[codes]
        known: Array = found[found >= 0]
        return known

    def enough_tokens(self, text: str) -> Array:
        """With most of a text left out, a score would mean nothing."""
        if 2 * len(tokens := self.tokens(text)) <= len(text):
            raise GlassnetError("The model knows too few of this text's letters.")
        return tokens

    def text(self, tokens: Array) -> str:
        return "".join(map(self.alphabet.__getitem__, tokens.tolist()))

    def notes_on(self, text: str) -> list[str]:
        unknown = sorted(set(tidied(text)) - set(self.alphabet))
        recased = [letter for letter in unknown if self.tokens(letter).size]
        fates = {"reads the nearest that it knows": recased}
        fates["skips what it does not know"] = sorted(set(unknown) - set(recased))
        return [
            f"The model never saw {listed([*map(repr, letters)])}, so it {fate}."
            for fate, letters in fates.items()
            if letters
        ]

    def encode(self, raw: object) -> Any:
        raise GlassnetError("This model writes text. Use `glassnet generate`, or model.generate().")

    def from_text(self, text: str) -> Encoded:
        return Encoded(self.encode(text))

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return rng.integers(len(self.alphabet), size=(count, *self.shape)).astype(np.float32)


def tidied(text: str) -> str:
    """However it was typed or saved, a letter or the end of a line is the same character."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


@lru_cache(4)
def _token_table(alphabet: str) -> Array:
    table = np.full(0x110000, -1, np.int16)
    for quotes in _QUOTES:
        table[[*map(ord, quotes)]] = next((alphabet.find(q) for q in quotes if q in alphabet), -1)
    for change in (str.swapcase, str):
        for token, letter in enumerate(map(change, alphabet)):
            if len(letter) == 1:
                table[ord(letter)] = token
    return table
