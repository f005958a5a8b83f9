"""The files that go into a site, out of their archives and out of glassnet's own folder."""

import io
import re
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from glassnet.lab.site.pins import Pin

Files = dict[str, bytes]  # by their paths, with forward slashes

PACKAGE = Path(__file__).parents[2]

_UNUSED_IN_WHEELS = re.compile(
    r"(^|/)tests/|_tests\.cpython|\.(pyi|pxd|pyx|h|cc|a|proto3?|md)$|\.(dist-info|data)/"
    r"|^numpy/(f2py|testing|_core/(include|lib)|random/_examples)/|^pydantic/v1/"
    r"|^onnx/(backend|reference|test)/"
)
_INSTALLED_ONLY = re.compile(r"(cli|kernels/compiler|lab/(site|static))/")
_LICENCE = re.compile(r"(^|/)(LICEN[CS]E|COPYING|NOTICE)[^/]*$")


def unpacked(pin: Pin, archive: bytes) -> Files:
    if pin.client == "npm":
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            files = ((member.name, tar.extractfile(member)) for member in tar)
            return {name.partition("/")[2]: file.read() for name, file in files if file}
    return unzipped(archive)


def unzipped(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as file:
        return {each.filename: file.read(each) for each in file.infolist() if not each.is_dir()}


def used_in_wheel(files: Files) -> Files:
    return {path: content for path, content in files.items() if not _UNUSED_IN_WHEELS.search(path)}


def own_python() -> Files:
    files = {
        f"glassnet/{path}": content
        for path, content in in_folder(PACKAGE).items()
        if not _INSTALLED_ONLY.match(path)
    }
    return files | {"ml_dtypes.py": Path(__file__).with_name("ml_dtypes.py").read_bytes()}


def in_folder(folder: Path) -> Files:
    files = (file for file in sorted(folder.rglob("*")) if "__pycache__" not in file.parts)
    return {f.relative_to(folder).as_posix(): f.read_bytes() for f in files if f.is_file()}


def licences(packages: Mapping[Pin, Files]) -> bytes:
    """Whoever publishes the site passes all of this on."""
    parts = [Path(__file__).with_name("credits.txt").read_bytes()]
    owners = {f"{pin.name} {pin.version}": files for pin, files in packages.items()}
    for owner, files in {"glassnet": in_folder(PACKAGE), **owners}.items():
        for path in filter(_LICENCE.search, files):
            parts += [f"\n==== {owner}: {path}\n".encode(), files[path]]
    return b"\n".join(parts)
