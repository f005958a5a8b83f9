"""Listening on this computer alone, until the user stops the lab."""

import contextlib
import signal
import socket

import uvicorn

from glassnet.errors import GlassnetError
from glassnet.lab.app import create_app
from glassnet.lab.tabs import Setup
from glassnet.notes import Option

USUAL_PORT = 8642
_LOOPBACK = "127.0.0.1"


class Server:
    """Takes its port at once, so that a browser sent to `address` waits rather than fails."""

    def __init__(self, setup: Setup, port: int | None = None) -> None:
        self._socket = _listen(port)
        self.address = f"http://{_LOOPBACK}:{self._socket.getsockname()[1]}/"
        config = uvicorn.Config(
            create_app(setup),
            log_level="warning",
            ws="none",
            proxy_headers=False,
            timeout_keep_alive=120,
            timeout_graceful_shutdown=3,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        with contextlib.suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    def stop_with_terminal(self) -> None:
        """Make closing the terminal as orderly as Ctrl-C, on systems that announce it."""
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, lambda number, frame: self.stop())


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise GlassnetError(
            f"Port {port} is busy or not allowed. Leave out ", Option("port"), " to get a free one."
        ) from error
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
