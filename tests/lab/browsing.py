"""Helpers for driving the lab."""

import os
import threading
import uuid
from contextlib import contextmanager

import httpx
from axe_playwright_python.sync_playwright import Axe

from glassnet.lab.hosts.server import Labs, Server

# The first training on a machine compiles the engine.
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 180_000))


@contextmanager
def serving(folder, port=0, lessons=None, pages=None):
    """Run a real server on a free port, and give its address."""
    server = Server(Labs(folder / "projects", folder / "models", None), port, lessons, pages)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server.address
    finally:
        server.stop()
        thread.join()


def client(address):
    """An HTTP client that acts as a new browser."""
    headers = {"X-Lab": str(uuid.uuid4())}
    options = {"timeout": PATIENCE_MS / 1000, "trust_env": False}
    return httpx.Client(base_url=f"{address}api/", headers=headers, **options)


def assert_accessible(page):
    """axe finds nothing serious, and nothing sticks out sideways."""
    found = Axe().run(page, options={"preload": False}).response["violations"]
    serious = [
        (problem["id"], [node["html"] for node in problem["nodes"]])
        for problem in found
        if problem["impact"] in ("serious", "critical")
    ]
    assert not serious
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def download(page, button_name):
    """Click a button, and give the name and content of the file that it saves."""
    with page.expect_download() as started:
        page.get_by_role("button", name=button_name).click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def asking_from(page):
    """Send messages as that page does, to whichever host it has."""
    send = "async (parts) => (await import('./shell/main.js')).call(...parts)"
    return lambda route, **message: page.evaluate(send, [route, message])
