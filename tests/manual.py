"""The code blocks of the README and the docs."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    """(language, code) for each block that is meant to be run."""
    return re.findall(r"^```(sh|python)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def is_installation(code):
    return bool(re.search(r"\bpip (install|wheel)", code))
