"""Every public function of a page is a route, so none may be there for another reason."""

import ast
import re
from pathlib import Path

import pytest

import glassnet.lab

LAB = Path(glassnet.lab.__file__).parent


def test_a_script_calls_each_public_function_of_a_page():
    scripts = " ".join(file.read_text("utf-8") for file in (LAB / "static").rglob("*.js"))
    called = set(re.findall(r'["/](\w+)["`]', scripts))
    called |= {f"try_{name}" for name in called}
    routes = {
        (file.stem, node.name)
        for file in (LAB / "pages").glob("[!_]*.py")
        for node in ast.parse(file.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")
    }
    assert {route for route in routes if route[1] not in called} == {("project", "recall")}


@pytest.mark.parametrize(
    "route",
    ["piet/_picture", "piet/parse", "piet/Piet", "piet/MAX_SIDE", "piet", "__init__/load_page"],
)
def test_nothing_else_is_a_route(lab, route):
    assert lab.refusal(route).startswith("The lab has no")
