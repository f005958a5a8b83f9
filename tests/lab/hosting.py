"""A built site, on the plainest of web hosts."""

import threading
import time
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from glassnet.lab.site.building import build_site

SUB_PATH = "/school/year%209/"


def built_once(folder):
    done = folder.with_suffix(".done")
    try:
        folder.mkdir()
    except FileExistsError:
        while not done.exists():
            time.sleep(0.2)
        return folder
    try:
        build_site(folder)
    finally:
        done.touch()
    return folder


@contextmanager
def plain_host(folder):
    """It knows only the oldest file types. `asked` lists the paths, and `is_down` stops it.

    A request waits while `is_open` is clear.
    """

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def do_GET(self):
            server.is_open.wait()
            if server.is_down:
                return
            if not self.path.startswith(SUB_PATH):
                return self.send_error(404)
            self.path = self.path.removeprefix(SUB_PATH[:-1])
            server.asked.append(self.path[1:] or "index.html")
            super().do_GET()

        def guess_type(self, path):
            is_known = path.endswith((".html", ".css", ".js", ".svg"))
            return super().guess_type(path) if is_known else "application/octet-stream"

        def log_message(self, *arguments):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

        def handle_error(self, request, address):
            """A closed tab cuts its downloads short."""

    with Server(("127.0.0.1", 0), Handler) as server:
        server.address = f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        server.asked, server.is_down = [], False
        server.is_open = threading.Event()
        server.is_open.set()
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
