"""A tab's benches, one for each page that trains."""

import threading
from collections.abc import Callable
from typing import Annotated

from fastapi import Depends

from glassnet.errors import GlassnetError
from glassnet.lab.bench import Bench
from glassnet.lab.tabs import CurrentTab
from glassnet.model import Model


class Benches:
    def __init__(self) -> None:
        self._benches: dict[str, Bench] = {}
        self._lock = threading.Lock()

    def get(self, page: str) -> Bench | None:
        return self._benches.get(page)

    def get_or_make(self, page: str, make: Callable[[], Bench]) -> Bench:
        with self._lock:
            if page not in self._benches:
                self._benches[page] = make()
            return self._benches[page]

    def put(self, page: str, bench: Bench) -> None:
        self.remove(page)
        self._benches[page] = bench

    def remove(self, page: str) -> None:
        if bench := self._benches.pop(page, None):
            bench.close()

    def models(self) -> dict[str, Model]:
        """The finished models, by the name of their page."""
        runs = {page: bench.run for page, bench in list(self._benches.items())}
        return {page: run.model for page, run in runs.items() if run.status == "finished"}

    def close(self) -> None:
        for page in list(self._benches):
            self.remove(page)


async def _current_bench(page: str, tab: CurrentTab) -> Bench:
    bench = tab.state(Benches).get(page)
    if bench is None:
        raise GlassnetError("The lab was started afresh since this page opened. Reload the page.")
    return bench


CurrentBench = Annotated[Bench, Depends(_current_bench)]
