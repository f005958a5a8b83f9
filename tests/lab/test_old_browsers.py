"""School iPads stay on Safari 16.4, and a classroom's address is not a secure context."""

import re
from pathlib import Path

import pytest

import glassnet.lab

STATIC = Path(glassnet.lab.__file__).parent / "static"
TOO_NEW = {
    "css": r"&|light-dark\(|@scope|@starting-style|text-wrap|\(from |field-sizing|anchor\(",
    "js": r"AbortSignal\.any|randomUUID|\.groupBy\(|withResolvers|requestIdleCallback|[pP]opover"
    r"|checkVisibility|URL\.(canParse|parse)|(to|from)Base64|Promise\.try|startViewTransition"
    r"|\.(union|intersection|difference|isSubsetOf)\(|(keys|values|entries)\(\)\.(map|filter|some)",
}


@pytest.mark.parametrize("kind", TOO_NEW)
def test_nothing_is_newer_than_safari_16_4(kind):
    texts = {path.name: path.read_text(encoding="utf-8") for path in STATIC.rglob(f"*.{kind}")}
    assert texts
    assert not [(name, m[0]) for name in texts for m in re.finditer(TOO_NEW[kind], texts[name])]
