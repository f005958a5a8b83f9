"""The host in a browser's worker: its part in Python. static/site/worker.js has the rest."""

import gc
import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

import numpy.random  # noqa: F401  (it takes 0.1 s, which would otherwise hold up the first strokes)

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.imaging.decoding.magick import DecoderNeeded
from glassnet.lab.logic import Lab
from glassnet.lab.state.workspace import Workspace

PACKAGES, STORE = Path("/packages"), Path("/store")
_DOWNLOAD_REST = 0.05  # seconds between looks at whether it has arrived
# These wait for the autosave.
_FREQUENT = (
    "looking/",
    "camera/look",
    "training/stat",
    "training/train",
    "words/state",
    "words/look",
    "words/sample",
    "words/letter",
)


class NotFetched(BaseException):
    """It passes the handlers that would take a failed download for a damaged file."""


class Fetcher(Protocol):
    """The site's downloads, in static/site/python.js."""

    def now(self, name: str) -> str:
        """It says what went wrong, if anything."""

    def ahead(self, name: str) -> bool:
        """In the background. It says whether that is still going on."""


class LazyBundles:
    """Fetches a bundle when its module is first imported, or its data file first opened."""

    def __init__(self, names: Iterable[str], fetch: Fetcher) -> None:
        self.failure: type[BaseException] = GlassnetError
        self._fetch = fetch
        self._missing = {str(PACKAGES / name) if "/" in name else name: name for name in names}
        for path in filter(Path.is_absolute, map(Path, self._missing)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()  # so that a look at its folder finds it

    def find_spec(self, name: str, *where: object) -> None:
        self._need(name)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._need(str(arguments[0]))

    def borrowing(self, file: Path, steps: Iterator[Any]) -> Iterator[Any]:
        """The file is fetched without holding up the lab, and leaves the memory once it is read."""
        while (name := self._missing.get(str(file))) and self._fetch.ahead(name):
            yield _DOWNLOAD_REST
        yield from steps
        file.unlink(missing_ok=True)

    def _need(self, key: str) -> None:
        if name := self._missing.pop(key, None):
            if problem := self._fetch.now(name):
                self._missing[key] = name
                raise self.failure(problem)
            sys.path_importer_cache.clear()


class WorkerLab:
    """The lab, in the terms that JavaScript passes."""

    def __init__(self, lab: Lab, bundles: LazyBundles) -> None:
        self._lab, self._bundles = lab, bundles
        self.close, lab.project.borrowing = lab.close, bundles.borrowing

    @property
    def saves(self) -> int:
        """Goes up whenever the files in the store change."""
        return self._lab.project.saves

    def work(self) -> float | None:
        busy = [each.run for each in self._lab.project.loaded(Workspace) if each.run.is_busy]
        wait = self._lab.work()
        if not all(run.is_busy for run in busy):
            self._lab.project.save(at_once=True)
        return wait

    def handle(self, route: str, message: str, content: Any) -> tuple[str, bytes] | None:
        """None asks the worker to load the picture decoder, and to send the message again."""
        self._bundles.failure = NotFetched
        try:
            answer = self._lab.handle(route, message, content.to_bytes() if content else b"")
        except DecoderNeeded:
            return None
        except NotFetched as error:
            return json.dumps({"error": str(error)}), b""
        finally:
            self._bundles.failure = GlassnetError  # which ends a run, and says why
        if not route.startswith(_FREQUENT):
            self._lab.project.save(at_once=True)  # a reload ends a worker without warning
        return answer


def start(lazy: Iterable[str], fetch: Fetcher, name: str, model: Any) -> WorkerLab:
    bundles = LazyBundles(lazy, fetch)
    sys.meta_path.insert(0, bundles)
    sys.addaudithook(bundles.audit)
    for module in [*sys.modules.values()]:  # a browser's files take memory, and these are read
        if (path := str(getattr(module, "__file__", ""))).startswith(str(PACKAGES)):
            Path(path).unlink(missing_ok=True)
    gc.freeze()  # what the imports made lasts, so it need not be searched for garbage
    gc.enable()
    file = InMemoryFile(name, model.to_bytes()) if model else None
    return WorkerLab(Lab(file, STORE), bundles)
