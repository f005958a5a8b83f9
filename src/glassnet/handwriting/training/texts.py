"""What the made-up lines say: numbers, sums, rows of marks, and words."""

from random import Random

from glassnet.handwriting.reading.alphabet import DIGITS, RAISED_DOT, SCRIBBLE

_UNITS = "kg kg mg cm g cm mm m km ml l s h min pts p C V oz".split()  # noqa: SIM905
_VOWELS, _CONSONANTS = "aaaeeeeiiiooouuy", "bbccdddffgghhhjklllmmnnnnppqrrrrssssttttvwxz"
_OPERATORS = f"++++++-----××××**///÷÷:{RAISED_DOT}"


def invent_text(luck: Random) -> str:
    kinds = (_digit, _number, _row, _sum, _equation, _words, _mixture, _jumble, _lone_mark)
    return luck.choices(kinds, (7, 44, 13, 15, 2.5, 10, 7.5, 1.5, 3))[0](luck)


def invent_entry(luck: Random) -> str:
    """For a table's cell. A 1 is most like a wall, so it comes often."""
    return luck.choices((_digit, _whole, _number, _lone_mark, _ones), (5, 4, 2, 1, 2.5))[0](luck)


def _ones(luck: Random) -> str:
    return luck.choice(("1", "1", "11", "10", "21"))


def _digit(luck: Random) -> str:
    return luck.choice(DIGITS)


def _whole(luck: Random) -> str:
    """As in real figures, a first 1, last 0s and repeats are commoner than chance."""
    length = luck.choices((1, 2, 3, 4, 5, 7), (20, 42, 24, 8, 4, 1.5))[0]
    digits = [luck.choices(DIGITS, (1, 7, 3, 2, 2, 2, 2, 2, 2, 2))[0]]
    while len(digits) < length:
        digits.append(digits[-1] if luck.random() < 0.06 else _digit(luck))
    zeros = luck.randint(1, 3) if luck.random() < 0.1 else 0
    return "".join(digits[: max(length - zeros, 1)]) + "0" * zeros


def _decimal(luck: Random) -> str:
    whole = "" if luck.random() < 0.02 else _whole(luck)[:3]
    places = luck.choices((1, 2, 3), (6, 3, 2))[0]
    fraction = "".join(luck.choices(DIGITS, k=places))
    if places == 3 and luck.random() < 0.6:
        fraction = fraction[0] + "00"
    return (
        whole
        + luck.choices(f".,{RAISED_DOT}" if whole else ".", (5, 5, 1)[: 1 + 2 * bool(whole)])[0]
        + fraction
    )


def _number(luck: Random) -> str:
    number = _decimal(luck) if luck.random() < 0.36 else _whole(luck)
    forms = ("{}", "-{}", "+{}", "{}%", "{}/{}", "{}-{}", "({})", "{}:{}")
    return luck.choices(forms, (78, 6, 1, 4, 5, 3, 2, 1))[0].format(number, _whole(luck))


def _row(luck: Random) -> str:
    item = luck.choices((_digit, _whole, _decimal), (4, 6, 1))[0]
    return " ".join(item(luck) for _ in range(luck.randint(2, 4)))


def _sum(luck: Random) -> str:
    terms = [
        luck.choices((_digit, _whole, _decimal), (8, 10, 1))[0](luck)
        for _ in range(luck.randint(2, 4))
    ]
    while luck.random() < 0.35:
        first, last = sorted(luck.sample(range(len(terms)), 2))
        terms[first] = luck.choice(("(", "(", "(", "(", "-(", "(-", "2(")) + terms[first]
        terms[last] += ")"
    text = terms[0] + "".join(luck.choice(_OPERATORS) + term for term in terms[1:])
    return text + luck.choices(("", "=", f"={_whole(luck)}"), (7, 1, 2))[0]


def _equation(luck: Random) -> str:
    term = luck.choice(("", _digit(luck), _whole(luck)[:2])) + luck.choice("xx×")
    rest = luck.choice(("", luck.choice("+-") + _whole(luck)[:2]))
    return f"{term}{rest}={luck.choice(('', '', '', '-'))}{_whole(luck)[:3]}"


def _word(luck: Random) -> str:
    letters, is_vowel = [], luck.random() < 0.3
    for _ in range(luck.choice((1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8))):
        letters.append(luck.choice(_VOWELS if is_vowel else _CONSONANTS))
        is_vowel ^= luck.random() < 0.75
    word = "".join(letters)
    if word in "bgiloqsz":  # alone, these are digits
        word = luck.choice("acdefhkmnprtuvwy")
    return luck.choices((word, word.capitalize(), word.upper()), (5, 3, 2))[0]


def _words(luck: Random) -> str:
    text = " ".join(_word(luck) for _ in range(luck.choice((1, 1, 1, 2, 2))))
    return text + luck.choices(("", ".", ",", ":"), (12, 1, 1, 1))[0]


def _mixture(luck: Random) -> str:
    number, word, unit = _number(luck), _word(luck), luck.choice(_UNITS)
    letter = luck.choice("AQRNPEFHKMxyan")
    return luck.choice(
        (
            f"{word} {number}",
            f"{word} {number}",
            f"{number} {word}",
            f"{luck.choice((word, _digit(luck)))} & {luck.choice((_word, _digit))(luck)}",
            f"{number} {unit}",
            f"{_whole(luck)} {unit}",
            f"{number}{unit}",
            f"{word}{luck.choice(':=')}{number}",
            f"{letter}{_digit(luck)}",
            f"{_whole(luck)}{letter}{luck.choice('+-=')}{_whole(luck)}",
            f"{number} {SCRIBBLE}",
            f"{SCRIBBLE} {number}",
        )
    )


def _jumble(luck: Random) -> str:
    """No order of symbols is impossible, or the network would read what it expects."""
    middle = luck.choices(DIGITS + ".,-+×/=()%", k=luck.randint(1, 5))
    return _digit(luck) + "".join(middle) + _digit(luck)


def _lone_mark(luck: Random) -> str:
    grade = luck.choice("AABBBCCCDEFGH") + luck.choice(("", "", "", "+", "-"))
    return luck.choice(("-", "-", "+", "=", "×", SCRIBBLE, SCRIBBLE, *[grade] * 5))
