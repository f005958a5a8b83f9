"""The installed host: FastAPI carries the messages, and a thread gives the lab time to train."""

import asyncio
import secrets
import signal
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Header, Query, Request, Response
from fastapi.staticfiles import StaticFiles
from filelock import BaseFileLock, FileLock, Timeout

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.front_page import STATIC, front_page
from glassnet.lab.hosts.ports import WebServer
from glassnet.lab.hosts.safety import Gate, error_response
from glassnet.lab.lessons.course import course_json
from glassnet.lab.logic import Lab

USUAL_PORT = 8642
MAX_BROWSERS = 8  # whose projects stay in memory
_LOOPBACK = "127.0.0.1"
_LONGEST_WAIT = 2  # seconds, which is less than the server gives a request when it stops


# Another site cannot send this header: a browser would first ask the lab's permission.
Key = Annotated[str, Header(alias="X-Lab", pattern=r"^[a-z0-9-]{1,64}$")]


class Labs:
    """A project for each key, so that another account on this computer cannot see the user's.

    A browser makes up a key, unless the address gives it `own_key`. That one leads to the same
    project from any browser and port. A second lab, running at the same time, gets another.
    """

    def __init__(self, projects: Path, folder: Path, model: InMemoryFile | None) -> None:
        self._projects, self._folder, self._model = projects, folder, model
        self._labs: dict[str, Lab] = {}
        self._locks: dict[str, BaseFileLock] = {}
        self._turn = threading.Condition(threading.Lock())
        self._is_open = True
        keys = sorted({path.stem for path in projects.glob("own-*")})
        self.own_key = next(filter(self._claim, [*keys, f"own-{len(keys)}-{secrets.token_hex(8)}"]))

    def handle(self, browser: str, route: str, body: bytes) -> bytes:
        """Both ways, a body is one line of JSON and then the content of any file."""
        message, _, content = body.partition(b"\n")
        with self._turn:
            if browser not in self._labs and not self._claim(browser):
                return b'{"error": "Another lab that is running has this project open."}\n'
            store = self._projects / browser
            lab = self._labs.pop(browser, None) or Lab(
                self._model, store, self._folder, self._apart
            )
            self._labs[browser] = lab  # the last is the latest used
            if len(self._labs) > MAX_BROWSERS:
                self._labs.pop(idle := next(iter(self._labs))).close()
                if idle != self.own_key:
                    self._locks.pop(idle).release(force=True)
            reply, file = lab.handle(route, message.decode(errors="replace"), content)
            self._turn.notify_all()
        return b"\n".join([reply.encode(), file])

    def wait(self, browser: str, workspace: str, status: str, seconds: float) -> None:
        """Until the run's status changes. Asking again and again would slow the training."""

        def has_changed() -> bool:
            lab = self._labs.get(browser) if self._is_open else None
            return not lab or lab.status_of(workspace) != status

        with self._turn:
            self._turn.wait_for(has_changed, seconds)

    def work(self) -> None:
        with self._turn:
            while self._is_open:
                known = list(self._labs.values())
                waits = [wait for lab in known if (wait := lab.work()) is not None]
                self._turn.notify_all()
                if self._is_open and 0 not in waits:
                    self._turn.wait(min(waits, default=None))

    def close(self) -> None:
        with self._turn:
            self._is_open = False
            self._turn.notify_all()
            for lab in self._labs.values():
                lab.close()
            for lock in self._locks.values():
                lock.release(force=True)

    def _claim(self, key: str) -> bool:
        new = FileLock(self._projects / f"{key}.lock", timeout=0, thread_local=False)
        lock = self._locks.setdefault(key, new)
        try:
            self._projects.mkdir(0o700, parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            return False
        except OSError:  # the project will say that it cannot be kept
            pass
        return True

    @contextmanager
    def _apart(self) -> Iterator[None]:
        """Messages are answered while the engine computes, or compiles."""
        self._turn.release()
        try:
            yield
        finally:
            self._turn.acquire()


def create_app(labs: Labs, lessons: Path | None = None, pages: str | None = None) -> FastAPI:
    answering, html = ThreadPoolExecutor(1), front_page(pages)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        threading.Thread(target=labs.work, daemon=True).start()
        yield
        answering.submit(labs.close)
        answering.shutdown()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(Gate)

    @app.post("/api/wait")
    def wait(key: Key, workspace: str, status: str, seconds: Annotated[float, Query(ge=0)]) -> None:
        labs.wait(key, workspace, status, min(seconds, _LONGEST_WAIT))

    @app.post("/api/{route:path}")
    async def message(route: str, request: Request, key: Key) -> Response:
        reply = answering.submit(labs.handle, key, route, await request.body())
        return Response(await asyncio.wrap_future(reply), media_type="application/octet-stream")

    @app.get("/")
    @app.get("/index.html")
    def front() -> Response:
        return Response(html, media_type="text/html")

    # It is read afresh, so that a teacher sees a change to a lesson on reloading.
    @app.get("/course.json")
    def course() -> Response:
        try:
            return Response(course_json(lessons), media_type="application/json")
        except (GlassnetError, OSError) as error:
            return error_response(200, str(error))

    app.mount("/", StaticFiles(directory=STATIC))
    return app


class Server(WebServer):
    def __init__(
        self,
        labs: Labs,
        port: int | None = None,
        lessons: Path | None = None,
        pages: str | None = None,
    ) -> None:
        super().__init__(create_app(labs, lessons, pages), _LOOPBACK, port, USUAL_PORT)
        self.address = f"http://{_LOOPBACK}:{self.port}/"

    def stop_with_terminal(self) -> None:
        """Make closing the terminal as orderly as Ctrl-C, on systems that announce it."""
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, lambda number, frame: self.stop())
