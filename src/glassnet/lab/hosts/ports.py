"""Serving at a port, for the installed lab and for sharing a site."""

import mimetypes
import socket
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from glassnet.errors import GlassnetError
from glassnet.notes import Option

# Windows' registry may give these other types, which browsers refuse.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}


class WebServer:
    """Takes its port at once, so that a browser sent there waits rather than fails."""

    def __init__(self, app: ASGIApp, host: str, port: int | None, usual: int) -> None:
        for suffix, kind in _TYPES.items():
            mimetypes.add_type(kind, suffix)
        self._socket = _listen(host, port, usual)
        # Connections inherit this. Without it, each small answer waits 40 ms to be acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = self._socket.getsockname()[1]
        config = uvicorn.Config(
            app,
            log_level="error",
            ws="none",
            proxy_headers=False,
            timeout_keep_alive=120,
            timeout_graceful_shutdown=3,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        with suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _listen(host: str, port: int | None, usual: int) -> socket.socket:
    """With no port named, it takes the usual one, or else any that is free."""
    with suppress(OSError):
        return socket.create_server((host, usual if port is None else port))
    try:
        free = socket.create_server((host, 0))
    except OSError as error:
        problem = f"Cannot serve at {host}: {error.strerror}. Check "
        raise GlassnetError(problem, Option("host"), ", or leave it out.") from error
    if port is None:
        return free
    free.close()
    raise GlassnetError(
        f"Port {port} is busy or not allowed. Leave out ", Option("port"), " to get a free one."
    )
