"""What is written beside a number: money, thousands, and metric units that can be converted."""

import re
from collections import Counter
from collections.abc import Collection

CURRENCY = r"[A-Z]{0,3}[$¢£¤¥₠-₿฿]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\.?|kr\.?"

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
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "m": 1e6, "B": 1e9, "bn": 1e9, "b": 1e9}
_ONLY_MULTIPLES = {"k", "mn", "bn"}  # the others may be kelvins, moles, metres or bytes


def multiples_among(units: Collection[tuple[str, str]], learned: str | None) -> dict[str, float]:
    """Which suffixes mean thousands and the like, in a column with these (currency, suffix).

    In training, a K that all the cells share is left as their unit. `learned` is a model's unit.
    """
    suffixes = {suffix for _, suffix in units}
    if learned and not re.fullmatch(CURRENCY, learned):
        return {}
    if learned or any(currency for currency, _ in units):
        return _MULTIPLES
    if not suffixes <= {"", *_MULTIPLES}:
        return {}
    if suffixes & _ONLY_MULTIPLES or len(suffixes - {""}) > 1:
        return _MULTIPLES
    return {"K": 1e3, "M": 1e6} if learned is not None or "" in suffixes else {}


def commonest_unit(counts: Counter[str]) -> str:
    folded: Counter[str] = Counter()
    for unit, count in counts.items():
        folded[unit.lower()] += count
    return min(counts, key=lambda unit: (-folded[unit.lower()], -counts[unit], unit), default="")


def conversion(unit: str, wanted: str) -> float | None:
    """What to multiply by, or None if a number in this unit is none of the column's."""
    if unit in _METRIC and wanted in _METRIC:
        (base, size), (wanted_base, wanted_size) = _METRIC[unit], _METRIC[wanted]
        return size / wanted_size if base == wanted_base else None
    if not unit or unit.lower() == wanted.lower():
        return 1.0
    if unit in _MULTIPLES and wanted in ("K", "M", "B"):
        return _MULTIPLES[unit] / _MULTIPLES[wanted]
    # Money is still a plain number where the others have no sign.
    return 1.0 if not wanted and len(unit) == 1 and re.fullmatch(CURRENCY, unit) else None
