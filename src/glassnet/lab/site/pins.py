"""The packages that pins.toml lists."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Pin(NamedTuple):
    name: str
    version: str
    sha256: str
    client: str = "pip"  # or "npm"


_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _pin(name: str, client: str) -> Pin:
    version, sha256 = _LISTED[client][name]
    return Pin(name, version, sha256, client)


PLATFORM, PYTHON = _LISTED["platform"], _LISTED["python"]
PYODIDE, ESBUILD = _pin("pyodide", "npm"), _pin("esbuild-wasm", "npm")
MAGICK = _pin("@imagemagick/magick-wasm", "npm")
WHEELS = tuple(_pin(name, "pip") for name in _LISTED["pip"])
