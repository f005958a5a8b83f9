"""Which of the lab's pages a teacher offers."""

import re
from pathlib import Path

from glassnet.errors import check_choice

STATIC = Path(__file__).parent / "static"


def front_page(pages: str | None = None) -> bytes:
    """index.html, for only the pages in that list, which has commas between their names."""
    html = (STATIC / "index.html").read_bytes()
    if pages is None:
        return html
    known = re.findall(r'name: "(\w+)"', (STATIC / "pages" / "index.js").read_text("utf-8"))
    chosen = [re.sub(r"\W", "", name).removeprefix("my") for name in pages.lower().split(",")]
    for name in chosen:
        check_choice("page", name, known)
    return html.replace(b"<body", f'<body data-pages="{" ".join(chosen)}"'.encode())
