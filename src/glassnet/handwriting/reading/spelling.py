"""From the network's answers along a strip to the likeliest text, and how sure each symbol is."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from glassnet.handwriting.layout.phrases import Phrase
from glassnet.handwriting.reading.alphabet import DIGITS, LETTERS, RAISED_DOT, SYMBOLS
from glassnet.nn import Array

WORD = "a"  # stands for any run of letters

POINTS = f".,{RAISED_DOT}"
_CLASSES = ["", *DIGITS, ".", *"-+x/:=()% ", WORD]
_SHARPNESS = 1.7  # the lines that the network learned from are harder than most real ones
_SPACE = SYMBOLS.index(" ") + 1
_LONE_LETTER = 0.05  # against a lone digit
_UNREAD_FIGURE = 0.1  # the network may take a bare 1 for a wall
_UNWRITTEN_POINT = 0.03  # or the tail of a 9 for a comma
_ILLEGIBLE = -3  # or one scrawl would outweigh a page
_BEAM = 16
_NEGLIGIBLE = 1e-3

# What people seldom write, and how much less likely each occurrence makes a text.
_ODDITIES = [
    (re.compile(pattern), odds)
    for pattern, odds in (
        (r"a[.]?\d", 0.1),  # letters in a number
        (r"\d[.]?a", 0.1),
        (r"\.(?![\da ]|$)|\.\d+\.", 0.3),
        (r"(?:^| )\.|\.\d{4}", 0.2),
        (r"(?:^|\()[/:)%]|[/:(+x-]$", 0.1),
        (r"[-+x/:=(] ?[+x/:=)%]|%\d", 0.1),
        (r"^[^(]*\)|\([^)]*$", 0.1),
    )
]
_ODD_IN_A_CELL = [(re.compile(r"\d ?[-+x]|[()]"), 0.05), (re.compile(r"^[-+].|^a$"), 0.2)]
_NO_MEANING = re.compile(r"(?<=a)[xa.]+|x+(?=a)|\.+(?= |$)")  # an x in a word, and a full stop
_SPACES = re.compile(r"^ +| +$|(?<=[^a]) +(?=[^a])")  # these are measured in the ink instead


class Symbol(NamedTuple):
    text: str
    confidence: float
    place: float  # how far across it is
    digits: Array  # the chance that each digit stands in its place
    space: float  # and that a space comes before it


class View(NamedTuple):
    """What the network made of one picture of a phrase."""

    outputs: Array  # (steps, symbols + 1)
    places: Array  # of each step


class Spelling(NamedTuple):
    symbols: list[Symbol]
    chances: dict[str, float]  # of each text that it may be

    @property
    def confidence(self) -> float:
        return max(self.chances.values())


class _Alignment(NamedTuple):
    chance: float
    text: str  # with its spaces
    view: View
    steps: tuple[int, ...]


def spell(views: Sequence[View], phrase: Phrase) -> Spelling:
    """The text that the views agree on most. A symbol is as sure as the texts that share it."""
    chances: dict[str, float] = defaultdict(float)
    alignments: dict[str, _Alignment] = {}
    for view in views:
        for found, chance, steps in _beam_search(view.outputs):
            spaced, steps = _without(_NO_MEANING, found, steps)
            text, steps = _without(_SPACES, spaced, steps)
            chances[text] += chance
            if text not in alignments or chance > alignments[text].chance:
                alignments[text] = _Alignment(chance, spaced, view, steps)
    chances = {
        text: chance**_SHARPNESS * _prior(alignments[text].text, phrase)
        for text, chance in chances.items()
    }
    total = sum(chances.values())
    chances = {text: chance / total for text, chance in chances.items() if chance > total / 1e4}
    best = max(chances, key=chances.__getitem__)
    doubts, digits = np.zeros(len(best)), np.zeros((len(best), len(DIGITS)))
    for text, chance in chances.items():
        for i, rival in enumerate(_rivals(best, text)):
            doubts[i] += chance * (rival != best[i])
            if rival.isdigit():
                digits[i, int(rival)] += chance
    _, _, view, steps = alignments[best]
    symbols = [
        Symbol(
            _point(view.outputs[step]) if text == "." else text,
            float(1 - doubts[i]),
            float(view.places[step]),
            digits[i],
            float(view.outputs[steps[max(i - 1, 0)] : step + 1, _SPACE].max()),
        )
        for i, (text, step) in enumerate(zip(best, steps, strict=True))
    ]
    return Spelling(symbols, chances)


def _class_of(symbol: str) -> int:
    return _CLASSES.index("." if symbol in POINTS else WORD if symbol in LETTERS else symbol)


_MERGING = np.eye(len(_CLASSES), dtype=np.float32)[[0, *map(_class_of, SYMBOLS)]]


def legibility(outputs: Array) -> tuple[float, int]:
    """The clear symbols that no turned figure resembles, less all doubt, and the digits alone."""
    chances = outputs @ _MERGING
    is_clear = (outputs.max(axis=1) > 0.95) & (np.diff(outputs.argmax(axis=1), prepend=0) != 0)
    clear = [_CLASSES[i] for i in chances[is_clear].argmax(axis=1)]
    digits = sum(map(clear.count, "23457"))
    chances[:, 0] += chances[:, _CLASSES.index(" ")]
    doubt = -np.log(chances[chances[:, -1] < 0.2].max(axis=1, initial=0)).sum()
    return max(digits + clear.count(WORD) / 2 - float(doubt), _ILLEGIBLE), digits


def _beam_search(outputs: Array) -> list[tuple[str, float, tuple[int, ...]]]:
    """Beam search. Each text has its chance, and the step at which each symbol is seen."""
    chances = outputs @ _MERGING
    is_likely = chances > _NEGLIGIBLE
    is_blank = is_likely[:, 1:].sum(axis=1) == 0
    # A beam is a text, its chances of ending in a blank and in its last symbol, and its steps.
    beams: list[tuple[str, float, float, tuple[int, ...]]] = [("", 1, 0, ())]
    for step in np.flatnonzero(~(is_blank & np.r_[True, is_blank[:-1]])).tolist():
        blank, *row = chances[step].tolist()
        choices = [(_CLASSES[i + 1], row[i]) for i in np.flatnonzero(is_likely[step, 1:]).tolist()]
        following = {text: [(a + b) * blank, 0.0] for text, a, b, _ in beams}
        alignments = {text: (a + b, steps) for text, a, b, steps in beams}
        for text, in_blank, in_symbol, steps in beams:
            for symbol, chance in choices:
                starting = (in_blank + in_symbol) * chance
                if text.endswith(symbol):
                    repeating = starting if symbol in (WORD, " ") else in_symbol * chance
                    following[text][1] += repeating
                    starting -= repeating
                if starting > _NEGLIGIBLE**2:
                    following.setdefault(longer := text + symbol, [0.0, 0.0])[1] += starting
                    if longer not in alignments or starting > alignments[longer][0]:
                        alignments[longer] = starting, (*steps, step)
        best = sorted([(a + b, text, a, b) for text, (a, b) in following.items()])[
            : -_BEAM - 1 : -1
        ]
        top = best[0][0]
        beams = [
            (text, a / top, b / top, alignments[text][1])
            for chance, text, a, b in best
            if chance > top * _NEGLIGIBLE
        ]
    total = sum(a + b for _, a, b, _ in beams)
    return [(text, (a + b) / total, steps) for text, a, b, steps in beams]


def _without(
    pattern: re.Pattern[str], text: str, steps: tuple[int, ...]
) -> tuple[str, tuple[int, ...]]:
    for match in reversed([*pattern.finditer(text)]):
        start, end = match.span()
        text, steps = text[:start] + text[end:], steps[:start] + steps[end:]
    return text, steps


def _prior(text: str, phrase: Phrase) -> float:
    text = text.strip()
    if text in ("-", "+", "x", "="):
        return 1
    if text == WORD and phrase.is_one_figure:
        return _LONE_LETTER
    oddities = _ODDITIES + _ODD_IN_A_CELL * phrase.is_cell
    unread = 0 if WORD in text else max(phrase.figures - len(re.sub("[. ]", "", text)), 0)
    unwritten = 0 if WORD in text or phrase.is_faint else max(text.count(".") - phrase.dots, 0)
    usual = math.prod(odds ** len(pattern.findall(text)) for pattern, odds in oddities)
    return _UNREAD_FIGURE**unread * _UNWRITTEN_POINT**unwritten * usual


def _rivals(best: str, other: str) -> list[str]:
    """What `other` has for each symbol of `best`: "" if nothing, or if it has more beside it."""
    if len(best) == len(other):
        return list(other)
    rivals = list(best)
    for kind, start, end, _, _ in SequenceMatcher(None, best, other, autojunk=False).get_opcodes():
        if kind == "insert":
            start, end = max(start - 1, 0), min(start + 1, len(best))
        if kind != "equal":
            rivals[start:end] = [""] * (end - start)
    return rivals


def _point(outputs: Array) -> str:
    return max(POINTS, key=lambda point: outputs[SYMBOLS.index(point) + 1])
