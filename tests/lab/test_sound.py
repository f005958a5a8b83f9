"""The Sound page, in Chromium with a file as its microphone."""

import io
import zipfile
from unittest.mock import Mock

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from glassnet.files import InMemoryFile
from glassnet.lab.pages import sound as sound_page
from tests.lab.browsing import PATIENCE_MS, assert_accessible, download
from tests.sounds import WHISTLES, as_file, in_a_row, spoken, whistle, whistles, zipped

# Keeps each stream, to see that it is stopped.
WATCH = """() => {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  window.streams = [];
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    streams.push(await ask(wanted));
    return streams.at(-1);
  };
}"""


@pytest.fixture(scope="module")
def browser(program, tmp_path_factory):
    """Its microphone hears a falling whistle, again and again."""
    sound = np.pad(whistle("down", 9, 48_000), 20_000)
    file = tmp_path_factory.mktemp("microphone") / "down.wav"
    file.write_bytes(as_file(sound + np.random.default_rng(0).normal(0, 2e-4, len(sound)), 48_000))
    fakes = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={file}"]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-gpu", *fakes]
        )


def upload(page, label, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_label(label, exact=True).first.set_input_files(file)


def learn(page):
    page.get_by_role("button", name="Learn from these").click()
    expect(page.get_by_role("button", name="Train again")).to_be_visible()


@pytest.mark.both_hosts
def test_the_sample_needs_no_microphone(visit):
    page = visit("sound")
    page.get_by_role("button", name="Try the sample").click()
    expect(page.get_by_text("Free Spoken Digit Dataset")).to_be_visible()
    page.get_by_title("Play it").first.click()
    learn(page)
    upload(page, "A file", "two.wav", spoken("two"))
    expect(page.get_by_role("status", name="Answer").locator("strong")).to_have_text("two")
    expect(page.get_by_role("img", name="The parts of the sound that argue")).to_be_visible()
    assert_accessible(page)
    saved = zipfile.ZipFile(io.BytesIO(download(page, "Save sounds")[1])).namelist()
    assert {name.partition("/")[0] for name in saved} == {"background", "one", "two", "three"}


def test_a_long_file_gets_the_answer_that_predict_gives(monkeypatch):
    monkeypatch.setattr(sound_page.reports, "look", Mock())
    model, x = whistles(), (in_a_row(["high", "low", "low", "low"]) * 32_767).astype("<i2")
    workspace = Mock(encoder=model.encoder)
    sound_page.listen(workspace, InMemoryFile("sound", x.tobytes()), 16_000, is_live=False)
    assert workspace.try_input.call_args.args[0] == pytest.approx(
        model.encoder.encode((x, 16_000))[0]
    )
    assert model.encoder.analysis.bands.peaks()[workspace.heard.sum(axis=0).argmax()] < 400


def test_it_records_and_listens_and_stops_when_the_page_is_left(visit):
    page = visit("sound")
    page.evaluate(WATCH)
    page.context.grant_permissions(["microphone"])
    upload(page, "Open a zip", "tunes.zip", zipped(WHISTLES))
    expect(page.get_by_text("Added 20 new takes")).to_be_visible()
    learn(page)
    page.get_by_role("region", name="Input").get_by_role("button", name="Listen").click()
    expect(page.get_by_role("status", name="Answer").locator("strong")).to_have_text("down")
    page.get_by_role("button", name="Record").first.click()
    expect(page.get_by_text("6 takes")).to_be_visible()
    page.evaluate("location.hash = 'counter'")
    page.wait_for_function("() => streams.every((stream) => !stream.active)")
    assert page.evaluate("streams.length") == 1


def test_a_microphone_that_is_stopped_while_it_starts_does_not_stay_on(visit):
    page = visit("sound")
    page.evaluate(WATCH)
    page.context.grant_permissions(["microphone"])
    active = page.evaluate("""async () => {
      const { Microphone } = await import("./pages/sound/microphone.js");
      const microphone = new Microphone(new AbortController().signal);
      await Promise.all([microphone.start(), microphone.stop(), microphone.start()]);
      microphone.stop();
      return streams.map((stream) => stream.active);
    }""")
    assert active == [False, False]
