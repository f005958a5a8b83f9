"""Small pieces of the sentences in which glassnet speaks to users."""

from collections.abc import Sequence

_LONGEST_QUOTE = 40


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("s") else "s")


def listed(items: Sequence[object], most: int = 12) -> str:
    """Such as "a, b, c and 4 more"."""
    shown = ", ".join(_shortened(str(item)) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def describe_score(metric: str, score: float) -> str:
    if metric == "accuracy":
        return f"accuracy {score:.2%}"
    return f"{'R²' if metric == 'r2' else metric} {score:.3f}"


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.1%}"


def quoted(text: object) -> str:
    return repr(_shortened(str(text)))


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
