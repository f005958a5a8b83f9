"""Which differences between two names or two cells count, and which cells count as empty."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping

_SPREADSHEET_ERRORS = (
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#field!", "#blocked!", "#connect!", "#busy!", "#unknown!", "#error!", "#getting_data"),
    *("#nv", "#n/d", "#n/b", "#wert!", "#valeur!", "#valor!", "#¡valor!", "#¡div/0!", "err:502"),
)
NO_LABEL = frozenset(("", "na", "n/a", "n.a", "<na>", "nan", "null", "?", *_SPREADSHEET_ERRORS))
# "None" can be a kind of garage, but never an amount.
NO_NUMBER = NO_LABEL | {"none", "nil", "missing", "unknown", "nat", "\\n", "-", "--", "---"}

_PLAIN_PUNCTUATION = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"'}
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | dict.fromkeys("\x00\u200b\ufeff")
)
_WHOLE_NUMBER = re.compile(r"(-?)0*(\d+)(?:[.,]0{1,2})?")
_WORD_JOINS = re.compile(r"[\s_.:?()\[\]]|(?<=\w)-(?=\w)")
_MOST_SLIPS_OF_CASE = 10
_GENOTYPE = re.compile(r"(?:([a-z])\1[ /]?)+")
_SYMBOL = re.compile(r"[^\W\d_][#b\u266f\u266d]?(m?\d\d?)?")  # a letter, or a chord
_ANSWER_LETTERS = ({"y", "n"}, {"t", "f"}, {"m", "f"}, {"m", "w"}, {"j", "n"}, {"l", "r"}, {"x"})


def tidy(text: str) -> str:
    """The text with single spaces, and with each accent joined to its letter."""
    return " ".join(unicodedata.normalize("NFC", text.replace("\x00", "")).split())


def key(text: str) -> str:
    """What two cells share if they mean the same: " Red." and "red", or "07" and "7.0"."""
    return cased_key(text).casefold()


def cased_key(text: str) -> str:
    """The same, but "Red" is not "red"."""
    plain = tidy(unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION))
    plain = plain.removesuffix(".")
    number = _WHOLE_NUMBER.fullmatch(plain) if len(plain) < 30 else None
    return number[1] + number[2] if number else plain


def differ_by_case(names: Iterable[str]) -> bool:
    """Whether letter case is all that parts two of these."""
    cased = set(map(cased_key, names))
    return len({name.casefold() for name in cased}) < len(cased)


def key_among(names: Iterable[str]) -> Callable[[str], str]:
    """The loosest key that keeps these classes or categories apart."""
    return cased_key if differ_by_case(names) else key


def case_has_meaning(counts: Mapping[str, int]) -> bool:
    """It has in AaBb and aabb, in the chords C and c, and in an alphabet of both cases.

    In words, in Y, y, N and n, and where one case is rare, it is a slip.
    """
    if any(len(text) > 20 for text in counts):
        return False
    codes: Counter[str] = Counter()
    for text, count in counts.items():
        if key(text) not in NO_LABEL:
            codes[cased_key(text)] += count
    commonest = {code.casefold(): code for code, _ in reversed(codes.most_common())}
    others = [code for code in codes if commonest[code.casefold()] != code]
    if not others or any(commonest.keys() <= letters for letters in _ANSWER_LETTERS):
        return False
    if all(map(_GENOTYPE.fullmatch, commonest)):
        return True
    if all(len(code) <= 2 for code in codes) and len(others) > _MOST_SLIPS_OF_CASE:
        return True
    usual = sum(codes[commonest[code.casefold()]] for code in others)
    is_common = 3 * sum(codes[code] for code in others) >= usual
    return is_common and all(_SYMBOL.fullmatch(code.casefold()) for code in others)


def name_key(name: str) -> str:
    """What two column names share if they mean the same: "Body mass (g)" and "body_mass_g"."""
    return _WORD_JOINS.sub("", key(name))


def words_of(name: str) -> list[str]:
    """The words of a column name, in lower case: "PassengerId" has "passenger" and "id"."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def natural_order(label: str) -> tuple[float, str]:
    """Numbers first and by value, so that 2 comes before 10."""
    number = re.match(r"-?[0-9]{1,15}(\.[0-9]+)?", label)
    return float(number[0]) if number else math.inf, label
