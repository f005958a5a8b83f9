"""How soon the lab answers a stroke, and how much watching slows training, in real Chromium.

Usage: python benchmarks/lab.py
"""

import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from playwright.sync_api import Page, sync_playwright

import glassnet
from glassnet.kinds.pictures.presets import dense_recipe
from glassnet.tasks.recipes.defaults import train

MOST_MS = 50
MOST_SLOWING = 0.2
MOVES = 180  # of the pen, at up to 60 a second
ROUNDS = 11

# A move is answered when the page has taken in the reply to the first request sent after it.
STOPWATCH = """
const [unsent, plainFetch] = [[], fetch];
window.waits = { move: [], request: [] };
addEventListener("pointermove", (event) => event.buttons && unsent.push(event.timeStamp), true);
window.fetch = async (address, options) => {
  if (!address.endsWith("/try_drawing")) return plainFetch(address, options);
  const [moves, sent] = [unsent.splice(0), performance.now()];
  const response = await plainFetch(address, options);
  const bytes = await response.arrayBuffer();
  const stop = () => {
    waits.request.push(performance.now() - sent);
    waits.move.push(...moves.map((moved) => performance.now() - moved));
  };
  const channel = new MessageChannel();
  channel.port1.onmessage = stop;
  channel.port2.postMessage(null);
  return { arrayBuffer: async () => bytes };
};
"""


@contextmanager
def lab() -> Iterator[Page]:
    command = [sys.executable, "-m", "glassnet", "lab", "--no-browser", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"GLASSNET_PROJECTS": folder},
            stdout=subprocess.PIPE,
            text=True,
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(300_000)
            page.add_init_script(STOPWATCH)
            page.goto(server.stdout.readline().split()[-1] + "#digits")
            page.get_by_label("Full speed").check()
            yield page
        finally:
            server.terminate()


def stroke_waits(page: Page) -> dict[str, list[float]]:
    """Draw figures of eight. Gives the milliseconds that each move and each request waited."""
    pad = page.locator(".pad").bounding_box()
    page.evaluate("waits = { move: [], request: [] }")
    for _ in range(MOVES // 60):
        page.get_by_role("button", name="Clear the pad").click()
        for move in range(61):
            due, angle = time.perf_counter() + 1 / 60, 2 * math.pi * move / 60
            x, y = 0.5 - 0.2 * math.sin(2 * angle), 0.5 - 0.35 * math.cos(angle)
            page.mouse.move(pad["x"] + x * pad["width"], pad["y"] + y * pad["height"])
            if move == 0:
                page.mouse.down()
            time.sleep(max(due - time.perf_counter(), 0))
        page.mouse.up()
    page.wait_for_timeout(500)
    return page.evaluate("waits")


def watched_seconds(page: Page) -> float:
    """From the press of the button until the page says that the run has finished."""
    return page.evaluate(
        """() => new Promise((resolve) => {
          const [started, progress] = [performance.now(), document.querySelector(".progress")];
          const check = () => progress.textContent.startsWith("Finished")
            && resolve((performance.now() - started) / 1000);
          new MutationObserver(check).observe(progress, { childList: true });
          document.querySelector(".transport button").click();
        })"""
    )


def unwatched_seconds(digits) -> float:
    started = time.perf_counter()
    train(digits, dense_recipe())
    return time.perf_counter() - started


def main() -> int:
    digits, waits = glassnet.mnist(), {}
    with lab() as page:
        watched_seconds(page), unwatched_seconds(digits)  # both load the engine
        rounds = []
        for _ in range(ROUNDS):
            page.wait_for_timeout(500)
            rounds.append((unwatched_seconds(digits), watched_seconds(page)))

        waits["Dense"] = stroke_waits(page)
        page.get_by_label("Epochs").fill("1000")
        page.get_by_label("Epochs").press("Enter")
        page.get_by_role("button", name="Train", exact=True).click()
        page.get_by_text("Training: epoch").wait_for()
        waits["Dense, while it trains"] = stroke_waits(page)
        page.get_by_role("button", name="Pause").click()
        for name, last in (("Conv", "Layer 3, neuron 1"), ("Deep", "Layer 6, neuron 1")):
            page.get_by_label(name, exact=True).check()
            page.get_by_role("button", name=last, exact=True).wait_for()
            page.locator(".panel [aria-busy]").first.wait_for(state="detached")
            waits[name] = stroke_waits(page)

    print("| Network | From the pen's move | From the request |\n|---|---|---|")
    for name, each in waits.items():
        cells = ("{:.0f} ms ({:.0f})".format(*np.percentile(ms, [95, 50])) for ms in each.values())
        print(f"| {name} | {' | '.join(cells)} |")
    alone, watched = (statistics.median(times) for times in zip(*rounds, strict=True))
    slowing = watched / alone - 1
    print(f"\nTraining: {alone:.2f} s in Python, {watched:.2f} s watched ({slowing:+.0%}).")
    slowest = max(np.percentile(waits[name]["move"], 95) for name in waits if "Dense" in name)
    return int(slowest > MOST_MS or slowing > MOST_SLOWING)


if __name__ == "__main__":
    sys.exit(main())
