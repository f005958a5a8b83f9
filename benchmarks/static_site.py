"""The static site in real Chromium: its start beside bare Pyodide's, strokes, memory and accuracy.

Usage: python benchmarks/static_site.py SITE [start] [strokes] [waits] [training]
"""

import gzip
import json
import shutil
import statistics
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import psutil
from lab import stroke_waits
from playwright.sync_api import Page, Playwright, sync_playwright

import glassnet
from glassnet.lab.site.downloads import fetch
from glassnet.lab.site.pins import PYODIDE, WHEELS
from glassnet.lab.site.sources import unpacked

ROUNDS = 3
BARE_PACKAGES = ("numpy", "pydantic", "typing-", "annotated-")
BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide();
await python.loadPackage(WHEELS.map((name) => new URL(name, location).href));
python.runPython("import numpy; from pydantic import BaseModel");
postMessage(null);
"""
BARE_PAGE = """<script>
window.worker = new Worker("worker.js", { type: "module" });
worker.onmessage = () => (window.took = performance.now());
</script>"""

# A move is answered when the page has taken in the reply to the first message sent after it.
STOPWATCH = """
const [unsent, asked, post] = [[], new Map(), Worker.prototype.postMessage];
window.waits = { move: [], request: [] };
addEventListener("pointermove", (event) => event.buttons && unsent.push(event.timeStamp), true);
function stop({ data }) {
  if (!asked.has(data.id)) return;
  const [moves, sent] = asked.get(data.id);
  waits.request.push(performance.now() - sent);
  waits.move.push(...moves.map((moved) => performance.now() - moved));
  window.took ??= performance.now();
}
Worker.prototype.postMessage = function (message, ...rest) {
  this.addEventListener("message", stop);
  if (message.route?.endsWith("drawing"))
    asked.set(message.id, [unsent.splice(0), performance.now()]);
  post.call(this, message, ...rest);
};
"""


@contextmanager
def gzipping_host(folder: Path) -> Iterator[ThreadingHTTPServer]:
    """`sent` has the bytes of each answer."""

    @cache
    def body(file: Path) -> bytes:
        return gzip.compress(file.read_bytes(), 6)

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            file = folder / (self.path[1:] or "index.html")
            if not file.is_file():
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Type", self.guess_type(file))
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Cache-Control", "max-age=600")
            self.end_headers()
            self.wfile.write(body(file))
            server.sent.append(len(body(file)))

        def log_message(self, *arguments: object) -> None:
            pass

    for file in filter(Path.is_file, folder.rglob("*")):
        body(file)
    ThreadingHTTPServer.request_queue_size = 64
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.address, server.sent = f"http://127.0.0.1:{server.server_port}/", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def first_visit(playwright: Playwright, address: str) -> Iterator[Page]:
    chromium = shutil.which("chromium")
    with playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]) as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(300_000)
        page.add_init_script(STOPWATCH)
        page.goto(address)
        yield page


def write_bare(folder: Path) -> None:
    wheels = [pin for pin in WHEELS if pin.name.startswith(BARE_PACKAGES)]
    archives = fetch([PYODIDE, *wheels], lambda part: None)
    names = [f"{pin.name.replace('-', '_')}-{pin.version}-py3-none-any.whl" for pin in wheels]
    files = unpacked(PYODIDE, archives.pop(PYODIDE)) | dict(
        zip(names, archives.values(), strict=True)
    )
    files["worker.js"] = BARE_WORKER.replace("WHEELS", json.dumps(names)).encode()
    for name, content in (files | {"index.html": BARE_PAGE.encode()}).items():
        (folder / name).write_bytes(content)


def seconds_taken(page: Page) -> float:
    return page.wait_for_function("() => window.took", polling=50).json_value() / 1000


def start(playwright: Playwright, host: ThreadingHTTPServer) -> bool:
    ours, theirs, sizes = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        write_bare(Path(folder))
        with gzipping_host(Path(folder)) as bare:
            for _ in range(ROUNDS):
                with first_visit(playwright, bare.address) as page:
                    theirs.append(seconds_taken(page))
                host.sent.clear()
                with first_visit(playwright, f"{host.address}#digits") as page:
                    page.locator(".pad").click()
                    ours.append(seconds_taken(page))
                    sizes.append(sum(host.sent) / 1e6)
    site, peer = statistics.median(ours), statistics.median(theirs)
    print(f"To a drawn digit: {max(sizes):.1f} MB, {site:.2f} s.")
    print(f"Bare Pyodide with NumPy and pydantic: {peer:.2f} s. Ratio {site / peer:.2f}.")
    return max(sizes) <= 20 and site <= 1.5 * peer


def train(page: Page, epochs: int) -> None:
    page.get_by_label("Full speed").check()
    page.get_by_label("Epochs").fill(str(epochs))
    page.get_by_label("Epochs").press("Enter")
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_text("Training: epoch").wait_for()


def strokes(playwright: Playwright, host: ThreadingHTTPServer) -> bool:
    found = {}
    with first_visit(playwright, f"{host.address}#digits") as page:
        for name, last in (("Dense", "Layer 2, neuron 1"), ("Conv", "Layer 3, neuron 1")):
            page.get_by_label(name, exact=True).check()
            page.get_by_role("button", name=last, exact=True).wait_for()
            page.locator(".panel [aria-busy]").first.wait_for(state="detached")
            found[name] = stroke_waits(page)["move"]
            train(page, 1000)
            found[f"{name}, while it trains"] = stroke_waits(page)["move"]
            page.get_by_role("button", name="Pause").click()
    for name, each in found.items():
        print(
            "A stroke, {}: {:.0f} ms (median {:.0f}).".format(name, *np.percentile(each, [95, 50]))
        )
    return all(np.percentile(each, 95) <= 50 for each in found.values())


def waits(playwright: Playwright, host: ThreadingHTTPServer) -> bool:
    """The longest that a stroke waits, while a network has other work to do."""
    with first_visit(playwright, f"{host.address}#digits") as page:

        def press(name: str) -> None:
            page.get_by_role("button", name=name, exact=True).click()

        def train_instead(name: str) -> None:
            press("Pause")
            page.get_by_label(name, exact=True).check()
            page.get_by_text("Already trained").wait_for()
            press("Train again")

        page.get_by_label("Deep", exact=True).check()
        work = {
            "a neuron's portrait": lambda: press("Layer 6, neuron 1"),
            "scoring without a neuron": lambda: press("Switch off"),
            "finding the mistakes": lambda: (
                press("All on"),
                page.get_by_label("Mistakes").check(),
            ),
            "the start of training": lambda: press("Train again"),
            "training": lambda: page.get_by_text("Training: epoch").wait_for(),
            "saving the project": lambda: (
                page.get_by_label("Project", exact=True).click(),
                press("Save the project"),
            ),
            "the start of Parts' training": lambda: train_instead("Parts"),
            "the start of Dense's training": lambda: train_instead("Dense"),
        }
        worst = {}
        for name, begin in work.items():
            begin()
            worst[name] = max(stroke_waits(page)["move"])
            print(f"The worst stroke, during {name}: {worst[name]:.0f} ms.", flush=True)
    return max(worst.values()) <= 150


def tab_megabytes() -> tuple[float, float]:
    """The most that the tab has had resident, and how much of that is Chromium's own program."""
    children = psutil.Process().children(recursive=True)
    tabs = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
    tab = max(tabs, key=lambda each: each.memory_info().rss)
    status = Path(f"/proc/{tab.pid}/status").read_text("utf-8")
    peak, program = (int(status.split(name)[1].split()[0]) for name in ("VmHWM:", "RssFile:"))
    return peak * 1024 / 1e6, program * 1024 / 1e6


def training(playwright: Playwright, host: ThreadingHTTPServer) -> bool:
    digits, is_met = glassnet.mnist(), True
    with first_visit(playwright, f"{host.address}#digits") as page:
        for name, epochs in (("Dense", 30), ("Conv", 1)):
            page.get_by_label(name, exact=True).check()
            page.get_by_text("Already trained").wait_for()
            train(page, epochs)
            page.get_by_text("Finished at").wait_for()
            shown, (memory, program) = page.locator(".score").inner_text(), tab_megabytes()
            page.get_by_label("Download").click()
            with page.expect_download() as started:
                page.get_by_role("button", name="Model file").click()
            model = glassnet.load(started.value.path())
            score = np.mean(model.outputs(digits.test.inputs).argmax(1) == digits.test.targets)
            installed = glassnet.train(digits, model.recipe).evaluation.score
            print(f"{name}: shown {shown}, downloaded {score:.2%}, installed {installed:.2%}.")
            print(f"The tab's peak: {memory:.0f} MB, of which Chromium's code {program:.0f}.")
            is_met &= shown == f"{score:.2%}" and abs(score - installed) <= 0.003 and memory < 600
    return is_met


def main() -> int:
    folder, *chosen = sys.argv[1:]
    parts = [p for p in (start, strokes, waits, training) if p.__name__ in chosen or not chosen]
    with sync_playwright() as playwright, gzipping_host(Path(folder)) as host:
        results = [part(playwright, host) for part in parts]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
