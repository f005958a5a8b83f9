"""The Words page on the site: its training beside the installed engine's, and typing meanwhile.

Usage: python benchmarks/words_page.py SITE
"""

import shutil
import sys
from pathlib import Path
from time import perf_counter

import numpy as np
from playwright.sync_api import Page, sync_playwright
from static_site import gzipping_host

import glassnet

TYPED = "the cat sat down by the little door and began to think about her tea again "

# A key is answered when the page has the reply to the first question that was asked after it.
STOPWATCH = """
const [unsent, asked, post] = [[], new Map(), Worker.prototype.postMessage];
window.waits = [];
addEventListener("keydown", (event) => unsent.push(event.timeStamp), true);
function stop({ data }) {
  waits.push(...(asked.get(data.id) ?? []).map((pressed) => performance.now() - pressed));
}
Worker.prototype.postMessage = function (message, ...rest) {
  this.addEventListener("message", stop);
  if (message.route === "words/look") asked.set(message.id, unsent.splice(0));
  post.call(this, message, ...rest);
};
"""


def installed_seconds() -> float:
    data, started = glassnet.read_data("alice"), perf_counter()
    glassnet.train(data, preset="quick", progress=False)
    return perf_counter() - started


def site_seconds(page: Page, keys_a_second: float) -> float:
    rng, letters, started = np.random.default_rng(0), iter(TYPED * 100), perf_counter()
    page.locator(".learning .primary").click()
    page.get_by_role("button", name="Pause").wait_for()
    page.get_by_label("Your text").focus()
    while keys_a_second and not page.evaluate("document.querySelector('.contest').textContent"):
        page.keyboard.type(next(letters))
        page.wait_for_timeout(1000 * rng.uniform(0.3, 1.7) / keys_a_second)
    page.get_by_role("button", name="Train again").wait_for()
    return perf_counter() - started


def main(site: Path) -> None:
    installed = min(installed_seconds() for _ in range(3))
    print(f"installed: {installed:.2f} s")
    with gzipping_host(site) as host, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(200_000)
        page.add_init_script(STOPWATCH)
        page.goto(f"{host.address}#words")
        page.locator(".sample").get_by_text(" ").wait_for()
        for rate in (0, 1, 4):
            seconds = site_seconds(page, rate)
            line = f"site, {rate} keys a second: {seconds:.1f} s, {seconds / installed:.1f} times"
            if waits := page.evaluate("waits.splice(0)"):
                middle, most, worst = np.percentile(waits, [50, 95, 100])
                line += f"; answered in {middle:.0f} ms, 95% in {most:.0f}, all in {worst:.0f}"
            print(line)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
