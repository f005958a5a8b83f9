"""A salted hash of a category's text, by which a model knows a name without keeping it.

It takes only a look-up, a product and a remainder, so that every export can compute it.
"""

import itertools
import random
import string
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

from pydantic import Field

from glassnet.data.frozen import Frozen

BASE, PRIME = 36, 999_983
LONGEST = 200
_DASHES = "-\u2010\u2011\u2013\u2014\u2212"
_UNCOUNTED = " .'\"\u2018\u2019\u201c\u201d" + _DASHES
_MARKS = ((), (_DASHES,), (".", _DASHES))
_MOST_HASHES = 200_000  # in the search for a salt that keeps all texts apart
_PAST_LATIN = 0x300
_ACCENTS = range(0x300, 0x370)
_BLOCK = 16  # a letter of another script hides among this many of its neighbours


class Hashing(Frozen):
    salt: int = Field(ge=0, lt=PRIME)
    letters: tuple[str, ...] = Field(min_length=BASE + 1)  # each in all its forms, such as "Eeé"
    longest: int = Field(ge=1, le=LONGEST)  # every category has fewer letters

    @classmethod
    def for_texts(cls, texts: Sequence[str]) -> Self:
        """The same texts always get the same salt, so that a run can be repeated."""
        rng = random.Random("\n".join(texts))
        plain = [*rng.sample(string.digits + string.ascii_lowercase, BASE), "#"]
        longest = min(max(map(len, texts), default=0) // 8 * 8 + 8, LONGEST)
        salt, most, apart = rng.randrange(PRIME), -1, {"", *texts}  # a dash is no empty cell
        # Punctuation, accents and case count only where they part two texts, as in AA and AA-.
        for fold, marks in itertools.product((_unaccented, str.lower, str), _MARKS):
            other = cls(salt=salt, letters=(*_letters(plain, texts, fold), *marks), longest=longest)
            if (count := len({*map(other._spelled, apart)})) > most:
                best, most = other, count
            if most == len(apart):
                break
        return best._without_collisions(texts, rng)

    def _without_collisions(self, texts: Sequence[str], rng: random.Random) -> Self:
        """Texts of one length collide under every salt, so the letters are shuffled too."""
        wanted, best, most = len({*map(self._spelled, texts)}), self, len({*map(self.of, texts)})
        for _ in range(_MOST_HASHES // max(len(texts), 500)):
            if most == wanted:
                break
            plain, others = self.letters[:BASE], self.letters[BASE:]
            letters = (*rng.sample(plain, BASE), *rng.sample(others, len(others)))
            other = type(self)(salt=rng.randrange(PRIME), letters=letters, longest=self.longest)
            if (count := len({*map(other.of, texts)})) > most:
                best, most = other, count
        return best

    def _spelled(self, text: str) -> tuple[int, ...]:
        return tuple(filter(None, map(self.numbers.get, text)))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {char: number for number, forms in enumerate(self.letters, 1) for char in forms}

    @property
    def is_cased(self) -> bool:
        return self.numbers["A"] != self.numbers["a"]

    def of(self, text: str) -> int:
        """Characters that are not in `letters`, such as spaces, do not count."""
        value = self.salt
        for number in self._spelled(text):
            value = (value * BASE + number) % PRIME
        return value

    def pseudonym(self, text: str) -> str:
        """Such as #k3f9. It has the text's hash, and so can stand for it anywhere."""
        rest = (self.of(text) - self.of("#" + self.letters[0][0] * 4)) % PRIME
        places = (rest // BASE**power % BASE for power in (3, 2, 1, 0))
        return "#" + "".join(self.letters[place][0].lower() for place in places)


def _letters(plain: list[str], texts: Sequence[str], fold: Callable[[str], str]) -> list[str]:
    """The `plain` ones and then the others, each in all the forms that `fold` makes alike."""
    used = {ord(char) for text in texts for char in text if char not in _UNCOUNTED}
    apart = {ord(part) for code in used for part in unicodedata.normalize("NFD", chr(code))}
    used |= apart.intersection(_ACCENTS)
    blocks = {code - code % _BLOCK for code in used if code >= _PAST_LATIN}
    chars = {*plain, *map(chr, used), *(chr(block + i) for block in blocks for i in range(_BLOCK))}
    chars |= {case for char in chars for case in (char.lower(), char.upper()) if len(case) == 1}
    forms = dict.fromkeys(plain, "")
    for char in sorted(chars.difference(_UNCOUNTED)):
        if char.isprintable() and (letter := fold(char)):
            forms[letter] = forms.get(letter, "") + char
    return [*forms.values()]


def _unaccented(char: str) -> str:
    """In lower case. An accent alone, as macOS writes it after its letter, is nothing."""
    parts = unicodedata.normalize("NFD", char.lower())
    bare = "".join(part for part in parts if ord(part) not in _ACCENTS)
    return bare.casefold()[:1] if len(bare) < 2 else char
