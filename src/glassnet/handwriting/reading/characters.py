"""Giving each symbol that was read its ink, and asking a model of single digits about it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from glassnet.handwriting.layout.phrases import Phrase, count_figures
from glassnet.handwriting.reading.alphabet import DIGITS
from glassnet.handwriting.reading.spelling import POINTS, WORD
from glassnet.handwriting.reading.views import Reading
from glassnet.ink.digit import as_mnist
from glassnet.ink.marks import Mark
from glassnet.model import Model
from glassnet.nn import Array

Box = tuple[float, float, float, float]  # left, top, right, bottom

DOUBTFUL = 0.5  # the confidence in what may be read rightly, and yet mean something else

_DISSENT = 0.02  # with less of the second model's belief than this, a digit is in doubt
_OPEN_MIND = 0.004  # neither model may rule a digit out


@dataclass(frozen=True, eq=False)
class Character:
    text: str
    confidence: float
    box: Box
    digits: Array  # the chance that it is each digit
    ink: Mark | None = None  # only if it is whole, and touches no other character
    space: float = 0  # the chance that the network gave to a space before it

    def no_surer_than(self, confidence: float) -> "Character":
        return replace(self, confidence=min(self.confidence, confidence))


def characters_of(reading: Reading) -> list[Character]:
    """A mark goes to the nearest symbol. One that several were seen in is cut between them."""
    phrase, symbols, size = reading.phrase, reading.spelling.symbols, reading.phrase.size
    if not symbols:  # a figure that could not be read must not vanish
        unread = Character(WORD, DOUBTFUL, Mark.of(phrase.marks).box, np.zeros(len(DIGITS)))
        return [unread] * (phrase.figures > 0 and not phrase.is_faint)
    places = np.array([symbol.place for symbol in symbols])
    places += _lag(places[np.array([s.text not in f" {WORD}" for s in symbols])], phrase)
    inked = np.flatnonzero([symbol.text != " " for symbol in symbols])
    is_word = [symbol.text == WORD for symbol in symbols]
    # A word is seen at its start, and runs on to whatever follows.
    reaches = np.where(is_word, np.maximum(places, np.r_[places[1:] - 0.6 * size, np.inf]), places)
    starts, ends = places[inked], reaches[inked]
    cuts = (ends[:-1] + starts[1:]) / 2
    shares: list[list[Mark]] = [[] for _ in symbols]
    is_cut = np.zeros(len(symbols), bool)
    for mark in phrase.marks if len(inked) else ():
        left, _, right, _ = mark.box
        if np.count_nonzero((ends > left) & (starts < right)) > 1 and mark.width > 0.7 * size:
            owners = inked[cuts.searchsorted(mark.columns)]
            for owner in np.unique(owners):
                shares[owner].append(mark.part(owners == owner))
                is_cut[owner] = True
        else:
            shares[inked[cuts.searchsorted((left + right) / 2)]].append(mark)

    characters, slope = [], phrase.middle.deriv()
    for symbol, x, marks, was_cut in zip(symbols, places.tolist(), shares, is_cut, strict=True):
        y = float(phrase.middle(np.clip(x, *phrase.ends)))
        box: Box = x - size / 4, y - size / 2, x + size / 4, y + size / 2
        ink = Mark.of(marks) if marks else None
        if ink and (ink.height > 0.4 * size or symbol.text not in DIGITS):
            box = ink.box
        is_whole = ink and not was_cut and ink.height > 0.7 * size and ink.width < 1.3 * size
        whole = _levelled(ink, float(slope(x))) if ink and is_whole else None
        characters.append(
            Character(symbol.text, symbol.confidence, box, symbol.digits, whole, symbol.space)
        )
        if not (phrase.is_faint or _accounts_for(symbol.text, marks, size, was_cut)):
            characters[-1] = replace(characters[-1], ink=None).no_surer_than(DOUBTFUL)
    return characters


def _accounts_for(symbol: str, marks: list[Mark], size: float, was_cut: bool) -> bool:
    """Whether there is as much ink as that symbol has, and no more."""
    if symbol in (WORD, " "):
        return True
    if not marks:
        return False
    ink = Mark.of(marks)
    if symbol in POINTS:
        return not was_cut and ink.height < 0.75 * size
    if symbol == "-":
        bars = sum(mark.width > size / 4 for mark in marks)
        return bars < 2 and ink.height < (size + ink.width) / 4
    left, top, right, bottom = max(marks, key=lambda mark: mark.size).box
    dots = [m.box for m in marks if m.size < 0.3 * size and 2 * m.box[1] > top + bottom]
    if symbol in DIGITS and any(box[0] > right or box[2] < left for box in dots):
        return False  # it may be a decimal point
    is_of_size = symbol not in DIGITS or (ink.height > 0.45 * size and ink.width < 1.5 * size)
    return is_of_size and (count_figures(marks, size) < 2 or symbol in "4%")


def _levelled(ink: Mark, slope: float) -> Mark:
    """Turned by two shears, which leave no holes."""
    rows = ink.rows - np.rint(slope * ink.columns).astype(int)
    return Mark(rows, ink.columns + np.rint(slope * rows).astype(int), ink.cover)


def _lag(places: Array, phrase: Phrase) -> float:
    """Nothing tells a network where to give a symbol, so it may be early or late with them all."""
    centres = np.array([(mark.box[0] + mark.box[2]) / 2 for mark in phrase.marks])
    lags = np.linspace(-0.9, 0.9, 19) * phrase.size
    misses = abs(lags[:, None, None] + places[:40, None] - centres).min(
        axis=2, initial=phrase.size / 2
    )
    return float(lags[(misses.sum(axis=1) + 0.25 * abs(lags) * len(places[:40]) ** 0.5).argmin()])


def lone_digit(reading: Reading, model: Model) -> list[Character] | None:
    """A picture's only figure is nearly always a digit, though it may look like a letter or two."""
    ink, chances = Mark.of(reading.phrase.marks), reading.spelling.chances
    [opinion] = _digit_chances([ink], model)
    digits = np.array([chances.get(digit, 0) for digit in DIGITS])
    numbers = sum(p for text, p in chances.items() if len(text) > 1 and text.strip(WORD + " "))
    scores = (digits + _OPEN_MIND) * (opinion + _OPEN_MIND)
    is_nothing = digits.sum() < 0.05 and opinion.max() < 0.9
    if is_nothing or scores.max() < 0.1 * numbers:
        return None
    confidence = scores.max() / (scores.sum() + 0.1 * max(1 - digits.sum(), 0))
    return [Character(DIGITS[scores.argmax()], float(confidence), ink.box, digits, ink)]


def with_second_opinion(
    characters: Sequence[Character], model: Model
) -> dict[Character, Character]:
    """What to put in place of the digits that stand apart, by both models' chances."""
    asked = [c for c in characters if c.text in DIGITS and c.ink]
    changes = {}
    for character, opinion in zip(
        asked, _digit_chances([c.ink for c in asked], model), strict=True
    ):
        scores = (character.digits + _OPEN_MIND / 4) * (opinion + 0.05)
        confidence = float(character.digits.sum() * scores.max() / scores.sum())
        if opinion[scores.argmax()] < _DISSENT:
            confidence = min(confidence, DOUBTFUL)
        changes[character] = replace(character, text=DIGITS[scores.argmax()], confidence=confidence)
    return changes


def named_by(characters: Sequence[Character], model: Model) -> dict[Character, Character]:
    """What to put in place of the digits that stand apart, by that model's word alone."""
    asked = [c for c in characters if c.text in DIGITS and c.ink]
    return {
        character: replace(
            character, text=DIGITS[chances.argmax()], confidence=float(chances.max())
        )
        for character, chances in zip(
            asked, _digit_chances([c.ink for c in asked], model), strict=True
        )
    }


def _digit_chances(inks: Sequence[Mark | None], model: Model) -> Array:
    """The chance of each digit, for each mark."""
    if not inks:
        return np.zeros((0, len(DIGITS)))
    chances = model.predict_proba(np.stack([as_mnist(ink) for ink in inks if ink]))
    opinions: Array = chances @ (np.array(model.decoder.output_names())[:, None] == list(DIGITS))
    return opinions
