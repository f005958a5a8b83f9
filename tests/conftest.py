"""Fixtures for the whole suite."""

import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Tests run side by side, so each keeps to one core unless it is about threads.
for library in ("GLASSNET_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"):
    os.environ.setdefault(library, "1")

# The lab keeps its projects out of the home folder.
_projects = tempfile.TemporaryDirectory(prefix="glassnet-projects-")
atexit.register(_projects.cleanup)
os.environ["GLASSNET_PROJECTS"] = _projects.name

# A shell starts background jobs deaf to Ctrl-C, and some tests stop an endless program with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


def _missing(what):
    """Skip on a user's machine, but never in CI, where a skip would hide a test."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside test data, beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    return folder if folder.is_dir() else _missing("../shared/data")


@pytest.fixture(scope="session")
def program():
    """program("beef") is the path of that system program."""
    return lambda name: shutil.which(name) or _missing(f"the program {name}")


@pytest.fixture(scope="session")
def fashion_mnist():
    """The folder of Fashion-MNIST's IDX files."""
    folder = Path("/usr/share/datasets/fashion-mnist")
    return folder if folder.is_dir() else _missing("Debian's dataset-fashion-mnist")


@pytest.fixture(scope="session")
def arduino_core():
    """The source of Arduino's library for AVR boards."""
    folder = Path("/usr/share/arduino/hardware/arduino/avr")
    return folder if folder.is_dir() else _missing("Debian's arduino-core-avr")


@pytest.fixture
def cli(tmp_path):
    """Run the real command in `tmp_path`, and check its exit status. Bytes in gives bytes out."""

    def run(*arguments, status=0, stdin="", env=None):
        result = subprocess.run(
            [sys.executable, "-m", "glassnet", *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8" if isinstance(stdin, str) else None,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
            timeout=900,
        )
        assert "Traceback" not in str(result.stderr), result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run
