"""The manual's ways to install, run on a copy of the repository, each ending in training MNIST.

To stay quick and off the network, pip leaves out the dependencies, and they are lent from here.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.manual import ROOT, assert_printed, examples


def installing(page):
    return [example.code for example in examples(ROOT / page) if example.installs]


def assert_trained(printed):
    """Every way to install ends as the README shows."""
    assert_printed(examples(ROOT / "README.md")[0], printed)


@pytest.fixture
def shell(tmp_path, program):
    clone, tools, libraries = tmp_path / "glassnet", tmp_path / "tools", tmp_path / "libraries"
    ignored = shutil.ignore_patterns(".*", "node_modules", "__pycache__", "tests", "build", "dist")
    shutil.copytree(ROOT, clone, ignore=ignored)
    libraries.mkdir()
    for entry in os.scandir(Path(pytest.__file__).parents[1]):
        if "glassnet" not in entry.name and not entry.name.startswith(("pip", "setuptools")):
            (libraries / entry.name).symlink_to(entry.path)
    tools.mkdir()
    (tools / "python3").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    (tools / "python3").chmod(0o755)
    environment = {
        **os.environ,
        "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(libraries),
        "PIP_NO_DEPS": "1",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this the other way round
    }

    def run(code, folder):
        result = subprocess.run(
            [program("bash"), "-ec", code],
            cwd=tmp_path / folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def test_the_first_command_of_the_readme(shell):
    assert_trained(shell(installing("README.md")[0], "glassnet"))


def test_from_a_git_url(shell, program):
    git = f"{program('git')} -c user.name=test -c user.email=test@example.org"
    shell(f"{git} init -q && {git} add . && {git} commit -qm copy", "glassnet")
    [code] = [code for code in installing("docs/guide/install.md") if "git+" in code]
    assert_trained(shell(code, "."))


def test_from_a_folder_of_wheels(shell, tmp_path):
    gather, install = [code for code in installing("docs/guide/install.md") if "wheels" in code]
    shell(gather, "glassnet")
    (tmp_path / "school").mkdir()
    shutil.move(tmp_path / "glassnet" / "wheels", tmp_path / "school")
    shutil.rmtree(tmp_path / "glassnet")
    assert_trained(shell(install, "school"))
    report = shell("glassnet-env/bin/glassnet evaluate digits mnist --json", "school")
    assert json.loads(report)["accuracy"] > 0.996
