"""The rules of docs/develop/architecture.md that import-linter cannot state."""

import ast
import graphlib
import re
from pathlib import Path

import glassnet

SOURCE = Path(glassnet.__file__).parent
MODULES = {
    ".".join(("glassnet", *file.relative_to(SOURCE).with_suffix("").parts)).removesuffix(
        ".__init__"
    ): ast.parse(file.read_text("utf-8"))
    for file in SOURCE.rglob("*.py")
    if "board" not in file.parts
}


def imports_of(tree):
    """Those inside functions count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            for name in node.names:
                module = f"{node.module}.{name.name}"
                yield module if module in MODULES else node.module
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_no_files_import_each_other_in_a_circle():
    graph = {name: set(imports_of(tree)) for name, tree in MODULES.items()}
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(MODULES)


def test_only_the_command_line_spells_a_flag():
    commands = "\n".join(ast.unparse(t) for name, t in MODULES.items() if ".cli." in name)
    options = {name.replace("_", "-") for name in re.findall(r"(\w+): ", commands)}
    options |= set(re.findall(r"--([a-z0-9-]+)", commands))
    spelled = [
        (name, flag)
        for name, tree in MODULES.items()
        if ".cli." not in name
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for flag in re.findall(r"[ `]--([a-z][a-z0-9-]+)", node.value)
        if flag in options
    ]
    assert spelled == []
