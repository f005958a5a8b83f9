"""Compiling: announced, cached, and right for other processors."""

import json
import platform
import subprocess
import sys

import pytest

TRAIN = ("train", "mnist", "--epochs", 1, "--json")


def test_the_first_run_says_that_it_compiles_and_the_second_need_not(cli, tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert "Compiling" in cli("train", "xor", env=cache).stderr
    assert "Compiling" not in cli("train", "xor", env=cache).stderr


def test_it_works_with_nowhere_to_cache(cli, tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
    }
    result = cli("train", "xor", env=nowhere)
    assert "Compiling" in result.stderr and "4 of 4" in result.stdout


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs an x86 processor")
def test_a_processor_with_only_short_vectors_learns_the_same(cli, tmp_path):
    oldest = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "+sse2"}
    oldest["NUMBA_CACHE_DIR"] = str(tmp_path)
    ours, theirs = (json.loads(cli(*TRAIN, env=env).stdout) for env in ({}, oldest))
    assert theirs["epoch_losses"] == pytest.approx(ours["epoch_losses"], rel=1e-3)


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "glassnet", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "train" in result.stdout and "typer" in result.stderr
    assert "numba" not in result.stderr and "numpy" not in result.stderr
