"""Starting the lab once in Pyodide, under Node, while the site is built.

That shows which packages a visitor needs first. It also gives their bytecode, which only that
version of Python can write, and which spares each visitor most of the time that imports take.
"""

import hashlib
import json
import zipfile
from pathlib import Path
from typing import NamedTuple

from glassnet.files import write_whole, zipped
from glassnet.lab.site.downloads import site_cache
from glassnet.lab.site.scripts import run_node
from glassnet.lab.site.sources import Files, unzipped

_HERE = Path(__file__).parent


class ImportTrace(NamedTuple):
    imported: set[str]  # the names of the modules that starting needs
    packages: Files  # both with bytecode in place of the source, where there is any
    standard_library: Files


def trace_imports(pyodide: Files, standard_library: Files, packages: Files) -> ImportTrace:
    """The last result is kept, so a site with another model is soon built."""
    key = hashlib.sha256(pyodide["package.json"] + (_HERE / "trace_imports.py").read_bytes())
    for path, content in packages.items():
        key.update(path.encode() + content)
    kept = site_cache() / "import-trace.zip"
    results = unzipped(kept.read_bytes()) if zipfile.is_zipfile(kept) else {}
    if results.get("key") != key.digest():
        scripts = [_HERE / "run_in_pyodide.mjs", _HERE / "trace_imports.py"]
        results = run_node({"pyodide": pyodide, "packages": packages}, ".", scripts)
        results["key"] = key.digest()
        write_whole(kept, zipped(results))
    return ImportTrace(
        set(json.loads(results["imported.json"])),
        _with_bytecode(packages, results, "packages/"),
        _with_bytecode(standard_library, results, "standard/"),
    )


def _with_bytecode(files: Files, results: Files, prefix: str) -> Files:
    return dict(
        (f"{path}c", results[f"{prefix}{path}c"]) if f"{prefix}{path}c" in results else (path, own)
        for path, own in files.items()
    )
