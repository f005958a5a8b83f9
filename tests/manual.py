"""The examples of the README and the docs. docs/develop/manual.md says how to write one."""

import math
import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

DECIMAL = r"(-?\d+\.\d+)"


class Example(NamedTuple):
    language: str
    code: str
    shown: str = ""
    tolerance: float = 0  # as a share of each decimal number that is shown

    @property
    def installs(self):
        return bool(re.search(r"\bpip (install|wheel)", self.code))


def examples(page):
    """Each `sh` or `python` block, with the `output` block that follows it."""
    found, previous = [], None
    for label, text in re.findall(
        r"^```([^\n]*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S
    ):
        if label in ("sh", "python"):
            found.append(Example(label, text))
        elif label.startswith("output"):
            within = re.fullmatch(r"output(?: within ([\d.]+)%)?", label)
            assert within and previous in ("sh", "python"), f"{page}: a stray ```{label}"
            found[-1] = found[-1]._replace(shown=text, tolerance=float(within[1] or 0) / 100)
        previous = label
    return found


def assert_printed(example, printed):
    """Each line that is shown was printed, in that order."""
    assert example.shown, f"No output is shown for\n{example.code}\nIt printed:\n{printed}"
    remaining = iter(printed.splitlines())
    for line in filter(str.strip, example.shown.splitlines()):
        assert any(_agree(line, other, example.tolerance) for other in remaining), (
            f"{line!r} is shown for\n{example.code}\nIt printed:\n{printed}"
        )


def _agree(shown, printed, tolerance):
    parts = re.split(DECIMAL, " ".join(shown.split()))
    words, numbers = parts[::2], map(float, parts[1::2])
    pattern = DECIMAL.join(".*?".join(map(re.escape, text.split("..."))) for text in words)
    match = re.fullmatch(pattern, " ".join(printed.split()))
    return match and all(
        math.isclose(number, float(other), rel_tol=tolerance)
        for number, other in zip(numbers, match.groups(), strict=True)
    )
