"""From the characters of a line to its entries: numbers, sums, and words that are left out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glassnet.handwriting.reading.alphabet import RAISED_DOT
from glassnet.handwriting.reading.characters import DOUBTFUL, Box, Character
from glassnet.handwriting.reading.spelling import WORD

_OPERATORS = f"+-x/:={RAISED_DOT}"
_ILLEGIBLE = 0.3
_FAR = 5  # in heights of the writing. No sum has a gap this wide


@dataclass(frozen=True, eq=False)
class Entry:
    characters: list[Character]  # none, if it is a word
    box: Box
    size: float  # the height of its writing
    confidence: float

    @cached_property
    def text(self) -> str:
        return "".join(character.text for character in self.characters)

    @property
    def has_digits(self) -> bool:
        return any(map(str.isdigit, self.text))

    @property
    def centre(self) -> tuple[float, float]:
        left, top, right, bottom = self.box
        return (left + right) / 2, (top + bottom) / 2

    def doubted(self) -> "Entry":
        characters = [character.no_surer_than(DOUBTFUL) for character in self.characters]
        return replace(self, characters=characters, confidence=min(self.confidence, DOUBTFUL))


def entries_of(characters: Sequence[Character], size: float) -> list[Entry]:
    """Of one run of characters, with no wall in it."""
    groups: list[list[Character]] = [[]]
    for i, character in enumerate(characters):
        if character.text != " ":
            if groups[-1] and _starts_negative_number(characters, i, size):
                groups.append([])
            groups[-1].append(character)
        elif not _is_within_sum(characters, i, size):
            # If the space may not be there, neither of its neighbours is sure.
            groups[-1].append(character)
            groups.append([character])
    entries = [_entry(group, size) for group in groups if any(c.text != " " for c in group)]
    if all(entry.characters for entry in entries):
        return entries
    # Beside a word, what is hardly legible as a number is likelier to be another word.
    return [replace(e, characters=[]) if e.confidence < _ILLEGIBLE else e for e in entries]


def joined(entries: Sequence[Entry], separator: str) -> Entry:
    characters: list[Character] = []
    for entry in entries:
        if characters and entry.characters and separator:
            characters.append(Character(separator, 1, entry.box, np.zeros(0)))
        characters += entry.characters
    numbers = [entry for entry in entries if entry.characters] or entries
    box = around(entry.box for entry in numbers)
    return Entry(characters, box, numbers[0].size, min(entry.confidence for entry in entries))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _is_within_sum(characters: Sequence[Character], i: int, size: float) -> bool:
    if not 0 < i < len(characters) - 1:
        return False
    before, after = characters[i - 1], characters[i + 1]
    if WORD in (before.text, after.text) or after.box[0] - before.box[2] > _FAR * size:
        return False
    return before.text in _OPERATORS + "(" or after.text in _OPERATORS + ")%"


def _starts_negative_number(characters: Sequence[Character], i: int, size: float) -> bool:
    """A minus that keeps to the next number, far from the last, takes nothing away."""
    others = [c for c in characters if c.text != " "]
    at = others.index(characters[i])
    if characters[i].text != "-" or not 0 < at < len(others) - 1:
        return False
    before, minus, after = others[at - 1 : at + 2]
    if not before.text.isdigit() or any(c.text in "+x=(" for c in others):
        return False
    return minus.box[0] - before.box[2] > max(1.2 * size, 3 * (after.box[0] - minus.box[2]))


def _is_like_a_one(box: Box, size: float) -> bool:
    left, top, right, bottom = box
    return 0.7 * size < bottom - top < 1.05 * size and right - left < 0.3 * size


def _entry(group: list[Character], size: float) -> Entry:
    confidence = min(character.confidence for character in group)
    group = [character for character in group if character.text != " "]
    text, box = "".join(c.text for c in group), around(c.box for c in group)
    is_scrawl = len(group) > 5 and np.median([c.confidence for c in group]) < DOUBTFUL
    # A run of dashes is the dotted line of a form, with words on it.
    if is_scrawl or re.fullmatch(rf"\D*{WORD}\d?\D*|.*[-.=]{{4}}.*", text):
        return Entry([], box, size, confidence)

    is_sum = re.search(r"[=()+x/]|\d-", text) or len(re.findall(f"[.,:{RAISED_DOT}]", text)) > 1
    if re.search(rf"{WORD}\d|\d{WORD}.*\d", text) or (
        ":" in text.lstrip(WORD + ":") and not is_sum
    ):
        confidence = min(confidence, DOUBTFUL)  # such as A12, 1o2 and 12:30
    if any(c.text == WORD and c.box[2] - c.box[0] < 1.2 * size for c in group) and ":" not in text:
        confidence = min(confidence, DOUBTFUL)  # a single letter may well be a digit
    is_unpaired = text.count("(") != text.count(")")
    if is_unpaired or any(c.text == "/" and _is_like_a_one(c.box, size) for c in group):
        confidence = min(confidence, DOUBTFUL)  # either may be a 1
    # A label goes with its sign, as in "total=", and a letter between digits keeps them apart.
    meanings = {":": "/", RAISED_DOT: "x" if is_sum else ".", WORD: " "}
    dropped = rf"^\D*{WORD}[:=.]?|{WORD}\D*$|(?<=\D){WORD}|{WORD}(?=\D)"
    left_out = {i for match in re.finditer(dropped, text) for i in range(*match.span())}
    characters = [
        replace(character, text=meanings.get(character.text, character.text))
        for i, character in enumerate(group)
        if i not in left_out
    ]
    return Entry(characters, around(c.box for c in characters), size, confidence)
