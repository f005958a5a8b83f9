"""The spellings of a category that the table encoder accepts, as a pattern for ONNX."""

import re
import unicodedata
from collections.abc import Sequence

from glassnet.data.tables.cells.spelling import cased_key, differ_by_case, key

# In the syntax of RE2, which ONNX uses.
_SPACE = r"[\s\pZ\x0b\x1c-\x1f\x85]"
_NOTHING = r"[^\s\S]"
_LOOKALIKES = {
    " ": f"{_SPACE}+",
    "'": r"['\x{2018}\x{2019}]",
    '"': r'["\x{201c}\x{201d}]',
    "-": r"[\-\x{2010}\x{2011}\x{2013}\x{2014}\x{2212}]",
}


def patterns(categories: Sequence[str]) -> list[str]:
    """One for each of a column's categories. The empty category matches no cell."""
    is_cased = differ_by_case(categories)
    return [_pattern(category, is_cased) if category else _NOTHING for category in categories]


def _pattern(category: str, is_cased: bool) -> str:
    """Stray spaces, a final full stop, and the way 7 or é is written do not count."""
    plain = cased_key(category) if is_cased else key(category)
    if number := re.fullmatch(r"(-?)([0-9]+)", plain):
        spellings = [f"{_literal(number[1])}0*{number[2]}([.,]00?)?"]
    else:
        forms = {plain, unicodedata.normalize("NFD", plain), category.removesuffix(".")}
        spellings = sorted(map(_literal, forms))
    flags = "" if is_cased else "(?i)"
    return rf"{flags}{_SPACE}*({'|'.join(spellings)})\.?{_SPACE}*"


def _literal(text: str) -> str:
    return "".join(
        c if c.isascii() and c.isalnum() else _LOOKALIKES.get(c, f"\\x{{{ord(c):x}}}") for c in text
    )
