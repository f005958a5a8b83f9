"""The rules of docs/develop/architecture.md that import-linter cannot state."""

import ast
import graphlib
import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import glassnet
from glassnet.kinds import KINDS

SOURCE = Path(glassnet.__file__).parent
MODULES = {
    ".".join(("glassnet", *file.relative_to(SOURCE).with_suffix("").parts)).removesuffix(
        ".__init__"
    ): ast.parse(file.read_text("utf-8"))
    for file in SOURCE.rglob("*.py")
    if not {"board", "portable"} & set(file.parts)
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
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    for upward in settings["tool"]["importlinter"]["contracts"][0]["ignored_imports"]:
        lower, higher = upward.split(" -> ")
        graph[lower].remove(higher)
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(MODULES)


def test_only_tables_of_names_import_by_a_string():
    """Such an import is hidden from the checks, so each table has a test of its own."""
    hiding = {
        name
        for name, tree in MODULES.items()
        if re.search(r"import_module\((f|'glassnet)", ast.unparse(tree))
    }
    entry_point = "glassnet.lab.site.trace_imports"  # which nothing imports
    assert hiding == {"glassnet", "glassnet.kinds", "glassnet.lab.pages", entry_point}


def test_no_folder_has_more_than_20_files():
    counts = Counter(str(file.parent.relative_to(SOURCE)) for file in SOURCE.rglob("*.py"))
    assert {folder: count for folder, count in counts.items() if count > 20} == {}


# Beside its own folder: an application may check that it was given a model of its own.
HOMES = {
    "line": ("glassnet.handwriting.",),
    "piet": ("glassnet.piet.",),
    "text": ("glassnet.lab.pages.words", "glassnet.lab.state.text", "glassnet.lab.views.letters"),
}
# What only a text has is a check for it too, outside the tables of the back ends.
OF_TEXT = (
    r"\.corpus\b(?!:)|isinstance\(.*\b(Corpus|TextDecoder|Embedding)\b|decoder\.kind\b.*'text'"
)
BACK_ENDS = ("glassnet.nn.", "glassnet.kernels.", "glassnet.export.")


def checks_for_kinds(name, tree):
    text = ast.unparse(tree)
    for key, kind in KINDS.items():
        homes = (f"glassnet.kinds.{kind.encoder.split('.')[0]}.", *HOMES.get(key, ()))
        encoder = kind.encoder.split(":")[1]
        checks = (
            rf"(isinstance\(|issubclass\(|type\(|case ).*\b{encoder}\b"
            rf"|(encoder\.kind|entry\.noun)\b.*'{key}'|KINDS\['{key}'\]"
        )
        if key == "text" and not name.startswith(BACK_ENDS):
            checks += f"|{OF_TEXT}"
        if not name.startswith(homes):
            yield from ((name, match[0]) for match in re.finditer(checks, text))


def test_only_its_own_folder_checks_for_a_kind_of_input():
    assert [found for each in MODULES.items() for found in checks_for_kinds(*each)] == []


@pytest.mark.parametrize(
    "check",
    [
        "isinstance(model.encoder, SoundEncoder)",
        "dataset.corpus",
        "isinstance(dataset, Corpus)",
        "isinstance(decoder, SequenceDecoder | TextDecoder)",
        "isinstance(layers[0], Embedding)",
        "decoder.kind in ('sequence', 'text')",
    ],
)
def test_such_a_check_would_be_found(check):
    assert [*checks_for_kinds("glassnet.training.trainer", ast.parse(check))]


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
