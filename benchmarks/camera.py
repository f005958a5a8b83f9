"""The Camera page of a site, in Chromium: the base beside onnxruntime-web, and the wait to learn.

python benchmarks/camera.py SITE node_modules/onnxruntime-web/dist
"""

import shutil
import sys
import tempfile
from pathlib import Path

from photo_base import as_onnx
from playwright.sync_api import sync_playwright
from static_site import tab_megabytes

from glassnet.kinds.photos.mobilenet import pretrained

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.lab.hosting import plain_host

# The route `prepare` runs the base once. Its time includes the message to the worker and back.
BASES = """async () => {
  const { call } = await import("./shell/main.js");
  const ort = await import("./ort/ort.wasm.min.js");
  const url = (name) => new URL(`ort/${name}`, location).href;
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = { mjs: url("glue.js"), wasm: url("ort-wasm-simd-threaded.wasm") };
  const session = await ort.InferenceSession.create(url("base.onnx"));
  const pixels = new ort.Tensor(new Float32Array(224 * 224 * 3), [1, 224, 224, 3]);
  const runs = [() => call("camera/prepare"), () => session.run({ pixels })];
  const times = [[], []];
  for (let i = 0; i < 80; i++) {
    const started = performance.now();
    await runs[i % 2]();
    times[i % 2].push(performance.now() - started);
  }
  return times.map((each) => each.sort((a, b) => a - b)[20]);
}"""
LEARN = """async (button) => {
  const [started, old] = [performance.now(), document.querySelector(".shares meter")];
  button.click();
  while ([old, null].includes(document.querySelector(".shares meter")))
    await new Promise((wake) => setTimeout(wake, 5));
  return performance.now() - started;
}"""


def capture(page, row, frames):
    group = page.locator(".class").nth(row)
    last = group.locator(".example").nth(group.locator(".example").count() + frames - 1)
    group.get_by_role("button", name="Hold to capture").hover()
    page.mouse.down()
    last.wait_for(state="attached")
    page.mouse.up()
    page.locator(".capturing").wait_for(state="detached")


def measure(page, host, site):
    page.goto(f"{host.address}#camera")
    page.get_by_role("button", name="Another class").click()
    before = {*host.asked}
    page.get_by_role("button", name="Pretend camera").click()
    for place in ("grass", "tablecloth"):
        for row, thing in enumerate(("apple", "banana", "key")):
            for name in (thing, place):
                page.get_by_role("radio", name=name).check()
            capture(page, row, 25)
    waits = []
    for _ in range(6):
        waits.append(page.get_by_role("button", name="Learn from these").evaluate(LEARN))
        page.get_by_text("It named").wait_for()
        capture(page, 0, 1)
    fetched = sum((site / path).stat().st_size for path in {*host.asked} - before)
    print(f"Further download {fetched / 1e6:.1f} MB.")
    print("The tab's peak: {:.0f} MB, of which Chromium's code {:.0f}.".format(*tab_megabytes()))
    page.get_by_role("button", name="Stop").click()
    ours, theirs = page.evaluate(BASES)
    print(f"The base: {ours:.1f} ms, onnxruntime-web {theirs:.1f} ms: {theirs / ours:.2f}x")
    print("To live answers:", *(f"{wait:.0f} ms ({wait / ours:.0f} pictures)" for wait in waits))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site, dist = shutil.copytree(sys.argv[1], Path(folder, "site")), Path(sys.argv[2])
        (ort := site / "ort").mkdir()
        (ort / "base.onnx").write_bytes(as_onnx(pretrained()))
        shutil.copy(dist / "ort-wasm-simd-threaded.wasm", ort)
        shutil.copy(dist / "ort-wasm-simd-threaded.mjs", ort / "glue.js")
        shutil.copy(dist / "ort.wasm.min.mjs", ort / "ort.wasm.min.js")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(service_workers="block", bypass_csp=True)
        page.set_default_timeout(120_000)
        with plain_host(site) as host:
            measure(page, host, site)
