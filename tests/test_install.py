"""The manual's ways to install, run on a copy of the repository, each ending in training MNIST.

To stay quick and off the network, pip leaves out the dependencies, and they are lent from here.
"""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.manual import ROOT, blocks, is_installation


def installing(page):
    return [code for _, code in blocks(ROOT / page) if is_installation(code)]


@pytest.fixture
def shell(tmp_path, program):
    clone, tools, libraries = tmp_path / "glassnet", tmp_path / "tools", tmp_path / "libraries"
    ignored = shutil.ignore_patterns(".*", "node_modules", "__pycache__", "tests", "build", "dist")
    shutil.copytree(ROOT, clone, ignore=ignored)
    libraries.mkdir()
    for entry in os.scandir(sysconfig.get_path("purelib")):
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
    assert "Test accuracy 9" in shell(installing("README.md")[0], "glassnet")


def test_from_a_git_url(shell, program):
    git = f"{program('git')} -c user.name=test -c user.email=test@example.org"
    shell(f"{git} init -q && {git} add . && {git} commit -qm copy", "glassnet")
    [code] = [code for code in installing("docs/guide/install.md") if "git+" in code]
    assert "Test accuracy 9" in shell(code, ".")


def test_from_a_folder_of_wheels(shell, tmp_path):
    gather, install = [code for code in installing("docs/guide/install.md") if "wheels" in code]
    shell(gather, "glassnet")
    (tmp_path / "school").mkdir()
    shutil.move(tmp_path / "glassnet" / "wheels", tmp_path / "school")
    shutil.rmtree(tmp_path / "glassnet")
    assert "Test accuracy 9" in shell(install, "school")
    assert "accuracy 99" in shell("glassnet-env/bin/glassnet evaluate digits mnist", "school")
