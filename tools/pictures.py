"""Make the manual's pictures again, by doing what its walk-throughs say. Needs chromium.

Usage: python -m tools.pictures
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.lab.browsing import PATIENCE_MS, serving
from tests.lab.pupil import THREE, Pupil
from tests.manual import ROOT

WIDEST = 1280
COLOURS = 256


def save(name, png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((WIDEST, 10 * WIDEST), Image.Resampling.LANCZOS)
    small = picture.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    small.save(ROOT / f"docs/start/images/{name}.png", optimize=True)


def photograph(name, page):
    page.mouse.move(0, 0)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    page.wait_for_timeout(2000)  # the panels wait for the pen to rest
    save(name, page.screenshot())


def teacher(visit):
    photograph("lessons", visit("learn"))
    photograph("teachers-page", visit("learn/1-neuron/teacher"))
    pupil = Pupil(visit("learn/1-neuron/3"))
    pupil.slide(1, 1, -1.5)
    pupil.switch("A", "B")
    assert pupil.check()
    photograph("lesson", pupil.page)


def learner(visit):
    pupil = Pupil(visit("digits"))
    pupil.draw(THREE, clear=False)
    photograph("lab", pupil.page)
    pupil.press("Output “3”")
    pupil.press("Switch off")
    pupil.press("All on")
    pupil.page.get_by_role("radio", name="Mistakes").click()
    pupil.page.get_by_role("button", name="of “4” answered as “9”").click()
    photograph("mistakes", pupil.page)

    pupil = Pupil(visit("playground"))
    pupil.page.get_by_role("radio", name="Circle").click()
    pupil.press("Train")
    expect(pupil.page.get_by_text("Finished at").first).to_be_visible()
    photograph("playground", pupil.page)


def maker(visit):
    pupil = Pupil(visit("microbit"))
    pupil.switch_board(0, shown=1)
    for board in ("input-1 shows 0", "output-0 shows 1"):
        expect(pupil.page.get_by_label(board)).to_be_visible()
    photograph("boards", pupil.page)


def figures(folder):
    bikes = ROOT / "examples/bikes.csv"
    train = ["train", bikes, "--target", "kind"]
    for words in (train, ["inspect", "bikes.safetensors", "-o", "."]):
        subprocess.run([sys.executable, "-m", "glassnet", *words], cwd=folder, check=True)
    save("confusion-matrix", (folder / "confusion-matrix.png").read_bytes())


def main():
    expect.set_options(timeout=PATIENCE_MS)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder)) as address,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        page = browser.new_page(viewport={"width": WIDEST, "height": 720}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)

        def visit(place):
            page.goto("about:blank")
            page.goto(f"{address}#{place}")
            expect(page.locator("main")).to_have_attribute("aria-busy", "false")
            return page

        for reader in (teacher, learner, maker):
            reader(visit)
        figures(Path(folder))


if __name__ == "__main__":
    main()
