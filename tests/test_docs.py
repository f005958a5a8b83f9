"""The manual's examples print what it shows, and its links lead somewhere.

test_install has the examples that install.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.manual import PAGES, ROOT, Example, assert_printed, examples


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def runnable(page):
    return [example for example in examples(page) if not example.installs]


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=name_of)
def test_the_examples_print_what_is_shown(page, tmp_path, program):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    assert any(example.shown for example in runnable(page)), "The page shows no output."
    for example in runnable(page):
        if re.search(r"^(cc|gcc) ", example.code, re.M):
            program("gcc")
        runner = [program("bash"), "-ec"] if example.language == "sh" else [sys.executable, "-c"]
        result = subprocess.run(
            [*runner, example.code],
            cwd=tmp_path,
            env={**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,  # in the order that a terminal shows them
            encoding="utf-8",
            timeout=900,
        )
        assert result.returncode == 0, f"{example.code}\n{result.stdout}"
        if example.shown or "print(" in example.code:
            assert_printed(example, result.stdout)


SHOWN = Example("sh", "", "Accuracy 96.47% of 10,000, in ... s.\nR² -0.5\n", tolerance=0.01)


def test_other_lines_and_slightly_other_figures_may_be_printed():
    assert_printed(SHOWN, "epoch 1\nAccuracy  96.1% of 10,000, in 3.5 s.\nNote\nR² -0.502\nEnd")


@pytest.mark.parametrize(
    "printed",
    [
        "Accuracy 9.80% of 10,000, in 1 s.\nR² -0.5",
        "Accuracy 95.40% of 10,000, in 1 s.\nR² -0.5",
        "Accuracy 96.47% of 10,001, in 1 s.\nR² -0.5",
        "Accuracy 96.47% of 10,000, in 1 s.\nR² 0.5",
        "Accuracy 96.47% of 10,000, in 1 s.\nR² nan",
        "Accuracy 96.47% of 10,000, in 1 s.\nR² -0.5 or so",
        "R² -0.5\nAccuracy 96.47% of 10,000, in 1 s.",
        "",
    ],
)
def test_a_wrong_output_fails(printed):
    with pytest.raises(AssertionError, match="is shown"):
        assert_printed(SHOWN, printed)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [name for name in map(name_of, PAGES[1:]) if f"({name})" not in readme] == []


def test_every_picture_is_used_and_small():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    for picture in (ROOT / "docs").rglob("*.png"):
        assert f"/{picture.name})" in text and picture.stat().st_size < 150_000, picture.name
