"""The JavaScript export in Chromium: as a plain script, as a module, and in the p5.js example."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import glassnet
from glassnet.data.pictures import idx
from glassnet.nn import Dense, Flatten
from tests.export.models import picture_case

EVERY_SOURCE = """async ([file, name]) => {
  const image = Object.assign(new Image(), { src: file });
  await image.decode();
  const { width, height } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, width, height);
  const frame = new VideoFrame(canvas, { timestamp: 0 });
  const sources = [image, canvas, pixels, await createImageBitmap(canvas), frame];
  sources.push({ data: [...pixels.data], width, height });
  if (width === 28) sources.push(pixels.data);
  const found = sources.map(window[`${name}Model`].probabilities);
  found.push((await import(`./${name}.js`)).probabilities(canvas));
  frame.close();
  return found;
}"""
VIDEO = """async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
  const video = Object.assign(document.createElement("video"), { muted: true });
  const attempt = (x) => { try { return digitsModel.predict(x) } catch (e) { return e.message } };
  const found = [attempt(video), attempt(canvas), attempt(new Uint8Array(400))];
  video.srcObject = canvas.captureStream();
  const context = canvas.getContext("2d");
  const shade = context.createLinearGradient(0, 0, 320, 0);
  shade.addColorStop(0, "#ddd");
  shade.addColorStop(1, "#777");
  context.fillStyle = shade;
  context.fillRect(0, 0, 320, 240);
  context.lineWidth = 5;
  context.stroke(new Path2D("M60 50H140L90 190"));
  await video.play();
  return [...found, attempt(video)];
}"""


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def page(browser, tmp_path):
    """Its files come from `tmp_path`, and nothing comes from the network."""
    page = browser.new_page()

    def serve(route):
        file = tmp_path / route.request.url.split("/")[-1]
        return route.fulfill(path=file) if file.is_file() else route.fulfill(status=404)

    page.route("**", serve)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert errors == []


def load(page, folder, models):
    for name, model in models.items():
        model.export(folder / f"{name}.js")
    (folder / "a.html").write_text("".join(f'<script src="{n}.js"></script>' for n in models))
    page.goto("http://localhost/a.html")


def test_every_kind_of_picture_gives_glassnets_answer(page, tmp_path):
    digits, seven = glassnet.load("digits"), idx.read_split(idx.MNIST_FOLDER, "test").images[0]
    drawings = replace(digits, encoder=digits.encoder.model_copy(update={"style": "drawing"}))
    photos = picture_case((9, 11, 3), [Flatten(), Dense(3, "softmax")])[0]
    load(page, tmp_path, models := {"digits": digits, "drawings": drawings, "photos": photos})
    large = np.pad(Image.fromarray(seven).resize((90, 130)), ((5, 60), (70, 3)))
    noise = np.random.default_rng(0).integers(0, 256, (101, 134, 3), np.uint8)
    unseen = np.dstack([0 * large, np.where(large > 99, 255, 0).astype(np.uint8)])
    pictures = [("digits", seven), ("digits", 255 - seven), ("photos", noise)]
    pictures += [("drawings", picture) for picture in (large, 255 - large, unseen)]
    for i, (name, picture) in enumerate(pictures):
        Image.fromarray(picture).save(tmp_path / f"{i}.png")
        model = models[name]
        pixels = picture if name == "digits" else model.encoder.from_picture(picture)
        for found in page.evaluate(EVERY_SOURCE, [f"{i}.png", name]):
            np.testing.assert_allclose(found, model.predict_proba(pixels)[0], atol=1e-4)


def test_a_video_of_paper_in_uneven_light(page, tmp_path):
    load(page, tmp_path, {"digits": glassnet.load("digits")})
    early, blank, unsized, answer = page.evaluate(VIDEO)
    assert "not loaded" in early and "blank" in blank and "give the canvas itself" in unsized
    assert answer == 7


def test_the_p5_example(page, tmp_path, tools):
    shutil.copytree(Path(__file__).parents[2] / "examples" / "p5", tmp_path, dirs_exist_ok=True)
    shutil.copy(tools / "p5" / "lib" / "p5.min.js", tmp_path)
    glassnet.load("digits").export(tmp_path / "digits.js")
    page.goto("http://localhost/index.html")
    expect(page.get_by_text("Draw a digit.")).to_be_visible()
    page.mouse.move(70, 60)
    page.mouse.down()
    for x, y in [(140, 60), (200, 60), (160, 150), (120, 240)]:
        page.mouse.move(x, y)
        page.evaluate("new Promise(requestAnimationFrame)")
    page.mouse.up()
    expect(page.get_by_text("I see a 7")).to_be_visible()
    others = "[get(), createGraphics(280, 280)].map((p, i) => (i && p.image(pad, 0, 0), p))"
    assert page.evaluate(f"{others}.map(digitsModel.predict)") == [7, 7]
    page.get_by_text("Clear").click()
    expect(page.get_by_text("Draw a digit.")).to_be_visible()
