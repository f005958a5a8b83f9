import os

import pytest

from tests.export.running import TOOLS


@pytest.fixture(scope="session")
def tools(program):
    """The packages of tools/package.json."""
    program("node")
    if not (TOOLS / "node_modules").is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs `npm ci --prefix tests/export/tools`")
    return TOOLS / "node_modules"
