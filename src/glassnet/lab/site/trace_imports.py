"""Runs in Pyodide: see `trace_imports` in node.py."""

import json
import marshal
import re
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType

_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # no source is compared with it (PEP 552)
_FIRST_MESSAGES = {
    "start/arrive": {},
    "start/enter": {"name": "digits/textbook"},
    "looking/try_drawing": {"workspace": "digits/textbook", "drawing": {"side": 1, "ink": "/w=="}},
}


def save(path: str, code: CodeType) -> None:
    path = re.sub(r"^/lib/python\d+\.zip", "/standard", path)
    file = Path(f"/folder/results{path}c")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code))


def main() -> None:
    sys.dont_write_bytecode = False  # so that nothing is compiled twice
    sys.path[:1] = ["/packages"]
    lab = import_module("glassnet.lab.hosts.worker").Lab()
    for route, message in _FIRST_MESSAGES.items():
        if error := json.loads(lab.handle(route, json.dumps(message))[0]).get("error"):
            raise RuntimeError(f"{route}: {error}")
    Path("/folder/results/imported.json").write_text(json.dumps(list(sys.modules)), "utf-8")

    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and str(spec.origin).endswith(".py") and not spec.name.startswith("glassnet"):
            save(spec.origin, spec.loader.get_code(spec.name))
    for package in Path("/packages/glassnet").rglob("__init__.py"):
        for file in package.parent.glob("*.py"):
            save(str(file), compile(file.read_bytes(), str(file), "exec"))


if __name__ == "__main__":
    main()
