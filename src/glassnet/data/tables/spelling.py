"""Which differences between two names or two cells count, and which cells count as empty."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable

_SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!")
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


def case_has_meaning(texts: Collection[str]) -> bool:
    """It has in AA, Aa and aa, and in an alphabet of both cases. In Y, y, N and n, it is a slip."""
    codes = {cased_key(text) for text in texts if key(text) not in NO_LABEL}
    if any(len(code) > 2 for code in codes):
        return False
    folded = {code.casefold() for code in codes}
    is_one_letter = len(set("".join(folded))) == 1 and len(codes) > 2
    return is_one_letter or len(codes) - len(folded) > _MOST_SLIPS_OF_CASE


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
