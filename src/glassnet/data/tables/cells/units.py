"""What is written beside a number: money, thousands, and metric units that can be converted."""

import re
from collections.abc import Mapping

import numpy as np

from glassnet.nn import Array

CURRENCY = r"[A-Z]{0,3}[$¢£¤¥₠-₿฿]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|(?:Rs|kr|Fr)\.?"

_PREFIXES = {"n": 1e-9, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "c": 0.01, "k": 1e3, "M": 1e6, "G": 1e9}
_PREFIXES_OF = {
    **dict.fromkeys(("W", "Wh", "V", "J", "Hz", "Pa", "Ω"), "μumkMG"),
    **{"m": "nμumck", "g": "nμumk", "l": "μumc", "L": "μumc", "s": "nμum", "A": "μumk"},
    **{"N": "mk", "B": "kMG"},
}
_METRIC = {
    prefix + base: (base.lower(), _PREFIXES.get(prefix, 1.0))
    for base, prefixes in _PREFIXES_OF.items()
    for prefix in ("", *prefixes)
} | {"min": ("s", 60.0), "h": ("s", 3600.0), "KB": ("b", 1e3)}
MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "m": 1e6, "B": 1e9, "bn": 1e9, "b": 1e9}
_WIDEST_GAP = 500


def are_multiples(forms: Mapping[tuple[str, str], Array]) -> bool:
    """Whether k, M and so on are thousands and millions, given the figures of each form.

    They are in 964, 5.9K and 1.2M, which run on from each other, but not in 800m and 5k.
    """
    if any(currency for currency, _ in forms):
        return True
    figures = {suffix: x[x > 0] for (_, suffix), x in forms.items() if suffix in ("", *MULTIPLES)}
    if any(suffix and (x >= 1000).any() for suffix, x in figures.items()):
        return False
    if figures.keys() <= {"", "k", "mn", "bn"}:  # the others may be kelvins, metres or bytes
        return True
    sizes = np.sort(np.concatenate([x * MULTIPLES.get(s, 1) for s, x in figures.items()]))
    is_mixed = len({suffix.lower() for suffix in figures}) > 1
    return is_mixed and bool((sizes[1:] < _WIDEST_GAP * sizes[:-1]).all())


def conversion(unit: str, wanted: str) -> float:
    """What to multiply by, or NaN if a number in this unit is none of the column's."""
    if unit in _METRIC and wanted in _METRIC:
        (base, size), (wanted_base, wanted_size) = _METRIC[unit], _METRIC[wanted]
        return size / wanted_size if base == wanted_base else np.nan
    if not unit or unit.lower() == wanted.lower():
        return 1.0
    if unit in MULTIPLES and wanted in ("k", "K", "M", "B") and unit not in "mb":
        return MULTIPLES[unit] / MULTIPLES[wanted]
    # Money is still a plain number where the others have no sign.
    return 1.0 if not wanted and len(unit) == 1 and re.fullmatch(CURRENCY, unit) else np.nan
