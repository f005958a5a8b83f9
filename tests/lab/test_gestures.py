"""The Gestures page: its logic, and in Chromium with a stand-in port and a stand-in sensor."""

import json
from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from glassnet.files import InMemoryFile
from glassnet.kinds.recordings.reader import read_recordings
from glassnet.microbit.building import logger_kit
from tests.lab.asking import thumbnails
from tests.lab.browsing import assert_accessible, download
from tests.microbit import emulated
from tests.microbit.rig import Bench
from tests.recordings import createai_json, made_up, project_hex

CLASSES = made_up()
MOVES = ("moves.json", createai_json(CLASSES).encode())

# A port that says whatever `say` is given, in pieces that end in the middle of a line.
PORT = """() => {
  let feed;
  const port = { open: async () => {}, close: async () => {} };
  const requestPort = async () => {
    port.readable = new ReadableStream({ start: (controller) => { feed = controller; } });
    return port;
  };
  Object.defineProperty(navigator, "serial", { value: { requestPort } });
  window.say = async (text) => {
    for (const piece of text.match(/[^]{1,17}/g)) {
      feed.enqueue(new TextEncoder().encode(piece));
      await new Promise((wake) => { const c = new MessageChannel();
        c.port1.onmessage = wake; c.port2.postMessage(0); });
    }
  };
  window.pull = () => { port.readable = null; feed.error(new Error("The device has been lost.")); };
  const later = setTimeout; // A busy test machine may fall silent for longer than a board does.
  window.setTimeout = (task, ms) => later(task, ms === 3000 ? 600000 : ms);
}"""


def counts(lab):
    return {name: len(recordings) for name, recordings in thumbnails(lab, "gestures").items()}


@pytest.fixture
def gestures(lab):
    return partial(lab, classes="gestures")


def test_recordings_and_their_network_outlast_changes_and_a_restart(lab, gestures):
    gestures("classes/open_file", file=MOVES)
    lab.workspace = gestures("classes/learn")["workspace"]
    lab("training/set_pace", pace="full")
    assert lab.work()["heldOut"]["score"] == 1
    gestures("classes/remove", ids=[lab.ids("gestures")["shake 1"]])
    lab.restart()
    assert lab("training/state")["stale"]
    assert counts(lab) == {"circle": 4, "shake": 3, "still": 4}
    shake = made_up(seed=1)["shake"][0].tolist()
    assert lab("looking/try_recording", readings=shake)["answer"] == "shake"
    assert lab("gestures/example", workspace=lab.workspace, row=4) == CLASSES["shake"][0].tolist()


def test_files_join_the_users_recordings(lab, gestures):
    gestures("classes/open_file", file=MOVES)
    more = project_hex({"SHAKE": [CLASSES["shake"][0], made_up(seed=1)["shake"][0] * 1000]})
    assert lab("data/bring", file=("project.hex", more.encode())) == "gestures"
    assert counts(lab) == {"circle": 4, "shake": 5, "still": 4}
    saved = gestures("gestures/save")
    assert len(read_recordings(InMemoryFile("a.json", saved)).recordings) == 13
    assert [action["icon"] for action in json.loads(saved)] == ["Heart", "Yes", "Square"]
    gestures("classes/clear")
    lab("project/undo", page="gestures")
    assert counts(lab)["shake"] == 5


def test_a_file_takes_away_neither_the_sample_nor_an_empty_gesture(lab, gestures):
    gestures("classes/rename", id=lab.ids("gestures")["shake"], name="wave")
    gestures("classes/open_sample")
    before = counts(lab)
    report = gestures("classes/open_file", file=MOVES)
    assert counts(lab) == before | {"circle": before["circle"] + 4, "shake": 4, "still": 4}
    assert (before["wave"], report["hasSample"]) == (0, True)
    assert report["notes"][0] == "Added 12 new recordings from moves.json."


@pytest.mark.parametrize("length", [100, 101])
def test_recordings_too_long_for_a_board_are_called_so_when_they_arrive(gestures, length):
    file = ("long.json", createai_json(made_up(length=length)).encode())
    notes = gestures("classes/open_file", file=file)["notes"]
    assert ("too long for a micro:bit" in notes[-1]) == (length > 100)


def test_refusals_lose_nothing(lab, gestures):
    refusal, ids = partial(lab.refusal, classes="gestures"), lab.ids("gestures")
    gestures("gestures/add", to=ids["shake"], readings=CLASSES["shake"][0].tolist())
    assert "These have none: 'circle'" in refusal("classes/learn")
    assert "too short" in refusal("gestures/add", to=ids["circle"], readings=[[0, 0, 1]] * 4)
    assert "no CreateAI project" in refusal("classes/open_file", file=("a.hex", b":00"))
    assert "already" in refusal("classes/rename", id=ids["circle"], name="Shake")
    assert counts(lab) == {"shake": 1, "circle": 0}


@pytest.fixture(scope="module")
def printed():
    """Some of what the logger prints on the real firmware, as a pattern for more."""
    board = emulated.plug_in(Bench(), logger_kit(), [1])["logger"]
    board.chip.acceleration = (-320, 640, 800)
    board.bench.run_until(lambda: len(board.lines("reading")) > 3, seconds=5)
    line = board.chip.printed.decode().splitlines(keepends=True)[2]
    before, _, number = line.rpartition(" ")
    return lambda *span: "".join(f"{before} {n}{number.lstrip('0123456789')}" for n in range(*span))


def press(page, name, place=0):
    page.get_by_role("button", name=name, exact=True).nth(place).click()


def saved(page):
    return read_recordings(InMemoryFile(*download(page, "Save recordings"))).recordings


@pytest.mark.installed_only  # The port is the same in both, and the site is slow to start.
def test_recording_from_a_board_whose_cable_is_then_pulled(visit, printed):
    page = visit("gestures")
    page.evaluate(PORT)
    press(page, "Connect a micro:bit")
    expect(page.get_by_text("micro:bit is connected")).to_be_visible()
    press(page, "Record")
    expect(page.get_by_role("status", name="Countdown")).to_have_text("shake in 3")
    page.evaluate("text => say(text)", printed(0, 170) + printed(172, 205))  # Two are lost.
    expect(page.get_by_role("group", name="recording 1 of shake")).to_be_visible()
    press(page, "Record", 1)
    page.evaluate("text => say(text)", printed(205, 380))
    expect(page.get_by_role("status", name="Countdown")).to_have_text("Go!")
    page.evaluate("pull()")
    expect(page.get_by_role("alert")).to_contain_text("Check its cable")
    expect(page.get_by_role("alert")).to_contain_text("All the others are kept")
    [kept] = saved(page)
    assert (kept.label, kept.readings.tolist()) == ("shake", [[0.32, -0.64, 0.8]] * 50)


@pytest.mark.both_hosts
def test_the_sample_is_learned_and_follows_this_devices_sensor(visit):
    page = visit("gestures")
    page.evaluate(PORT)
    press(page, "Try the sample")
    press(page, "Remove recording 12 of Not a spell")
    expect(page.get_by_role("group", name="Gesture 1").get_by_role("img")).to_have_count(11)
    press(page, "Learn from these")
    page.get_by_role("radio", name="Full").click()
    expect(page.get_by_role("button", name="Get the .hex")).to_have_class("button primary")
    press(page, "Use this device's sensor")
    expect(page.get_by_text("This device is connected")).to_be_visible()
    poke = next(r.readings for r in saved(page) if r.label == "poke")
    # At 60 a second, in m/s², and along the axes of the web's standard.
    times = np.linspace(-3, len(poke), round((len(poke) + 3) * 1.2))
    pulls = [np.interp(times, range(len(poke)), x) for x in (poke * [-9.81, 9.81, -9.81]).T]
    send = """rows => rows.forEach(([time, x, y, z]) => {
      const accelerationIncludingGravity = {x, y, z};
      const event = new DeviceMotionEvent("devicemotion", {accelerationIncludingGravity});
      dispatchEvent(Object.defineProperty(event, "timeStamp", {value: 9000 + 20 * time}));
    })"""
    page.evaluate(send, np.column_stack([times, *pulls]).tolist())
    expect(page.get_by_role("status", name="Answer").locator("strong")).to_have_text("poke")
    assert_accessible(page)
    page.get_by_label("Download").click()
    expect(page.get_by_role("button", name="Scratch")).to_have_count(0)
    assert b'block="on gesture $gesture"' in download(page, "MakeCode")[1]
    name, content = download(page, "Get the .hex")
    assert (name, content[:1], len(content) > 1_000_000) == ("gestures.hex", b":", True)
