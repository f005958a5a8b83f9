"""The manual's commands work, and its links lead somewhere. test_install has those that install."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.manual import PAGES, ROOT, blocks, is_installation


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def runnable(page):
    return [(language, code) for language, code in blocks(page) if not is_installation(code)]


@pytest.mark.parametrize("page", [*filter(runnable, PAGES)], ids=name_of)
def test_the_commands_run_in_order(page, tmp_path, program):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, code in runnable(page):
        if re.search(r"^(cc|gcc) ", code, re.M):
            program("gcc")
        runner = [program("bash"), "-ec"] if language == "sh" else [sys.executable, "-c"]
        result = subprocess.run(
            [*runner, code],
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=900,
        )
        assert result.returncode == 0, f"{code}\n{result.stderr.decode(errors='replace')}"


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
