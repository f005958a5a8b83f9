"""The micro:bit page and its routes."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

import glassnet
from glassnet.files import InMemoryFile
from glassnet.microbit.building import build_kits
from tests.lab.asking import pixels
from tests.lab.browsing import assert_accessible, download
from tests.lab.samples import ONE, RING, drawing_of


def run(lab, seconds, loss=0):
    """The moments of this much board time."""
    moments = [lab("microbit/run", milliseconds=0, loss=loss)]
    while moments[-1]["time"] < moments[0]["time"] + 1000 * seconds:
        moments.append(lab("microbit/run", milliseconds=500, loss=loss))
    return moments


def test_errors_fly_back_while_the_boards_learn(lab):
    lab("microbit/set_up", network="learning", mode="neurons")
    packets = [packet for moment in run(lab, 2) for packet in moment["packets"]]
    assert ["input-0", "hidden-0-1", "new"] in packets
    assert ["output-0", "hidden-0-1", "new"] in packets
    assert run(lab, 0.5, loss=1)[-1]["progress"].startswith("try 1, step ")
    assert {fate for moment in run(lab, 1, loss=1) for *_, fate in moment["packets"]} == {"lost"}


def test_one_board_reads_test_digits(lab):
    refusal = lab.refusal("microbit/set_up", network="textbook", mode="neurons")
    assert "826 boards" in refusal
    assert "use “One board”" in refusal
    lab("microbit/set_up", network="textbook", mode="single")
    right = 0
    for _ in range(5):
        label = lab("microbit/send_picture")["label"]
        right += run(lab, 0.1)[-1]["boards"]["board"]["text"] == label[-1]
    assert right >= 4


@pytest.mark.parametrize(
    ("path", "message", "error"),
    [
        ("press", {"board": "a", "button": "a"}, "No boards are set up"),
        ("set_up", {"network": "data", "mode": "single"}, "no longer trained"),
        ("save", {"network": "xor", "mode": "neurons", "teams": 99}, "1 to 36 teams"),
        ("save", {"network": "xor", "mode": "neurons", "teams": ""}, "It takes a whole number."),
        ("save", {"network": "nine", "mode": "neurons", "teams": 5}, "limit is 200"),
    ],
)
def test_refusals(lab, path, message, error):
    assert error in lab.refusal(f"microbit/{path}", **message)


def test_boards_keep_what_they_learn_until_told_to_forget(lab):
    def learns(**message):
        lab("microbit/set_up", network="learning", mode="single", **message)
        return any("learned" in line for line in run(lab, 60)[-1]["serial"])

    assert learns()
    before = run(lab, 0)[-1]["time"]
    lab("microbit/set_up", network="learning", mode="single")
    assert run(lab, 0)[-1]["time"] == before
    lab.restart()
    assert lab("microbit/run", milliseconds=0, loss=0) is None
    assert not learns()
    assert learns(forget=True)


def test_the_playgrounds_xor_is_xor_on_boards_and_takes_typed_rows(lab):
    lab.enter("playground/xor")
    lab.trained()
    saved = InMemoryFile("xor.safetensors", lab("training/download", format="safetensors"))
    assert "only 0 or 1" in build_kits(glassnet.load(saved), "neurons")[0].notes[0]
    assert len(lab("microbit/set_up", network=lab.workspace, mode="neurons")["notes"]) == 1
    shown = [run(lab, 5)[-1]["boards"]["output-0"]["text"]]
    for board in ("input-0", "input-1", "input-0"):
        lab("microbit/press", board=board, button="a")
        shown.append(run(lab, 1)[-1]["boards"]["output-0"]["text"])
    assert shown == ["0", "1", "0", "1"]

    lab("microbit/set_up", network=lab.workspace, mode="single")
    run(lab, 1)
    assert "plain number for y, not 'up'" in lab.refusal("microbit/send_row", row="1, up")
    for row, answer in [("-1,1", "1"), ("1,1", "0")]:
        lab("microbit/send_row", row=row)
        assert answer in run(lab, 0.5)[-1]["serial"][-1]


def test_a_model_of_drawings_goes_on_a_board(lab):
    for label, stroke in [("ring", RING), ("stick", ONE)]:
        for width in (0.7, 0.85, 1):
            lab.draw(label, drawing_of([(x * width, y) for x, y in stroke]))
    lab("data/learn_drawings")
    lab.trained()
    own = lab("microbit/networks")[-1]
    assert (own["title"], own["modes"]) == ("My data: 6 drawings of ring, stick", ["single"])
    lab("microbit/set_up", network=own["name"], mode="single")
    assert "Draw something" in lab.refusal(
        "microbit/send_picture", drawing=drawing_of([(2, 2), (3, 3)])
    )
    sent = lab("microbit/send_picture", drawing=drawing_of(ONE))
    assert pixels(sent["picture"]).max() == 255
    assert run(lab, 0)[-1]["serial"][-1].startswith("answer stick")


@pytest.mark.both_hosts
def test_press_unplug_and_download(visit):
    page = visit("microbit")
    page.get_by_label("Fast").check()
    page.get_by_label("Packets lost").fill("30")
    page.get_by_role("button", name="A on input-0").click()
    expect(page.get_by_role("img", name="output-0 shows 1")).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text("output 0.9")

    page.get_by_role("button", name="Unplug hidden-0-1").click()
    expect(page.get_by_role("group", name="output-0")).to_contain_text("needs h0-1")
    page.get_by_role("button", name="A on input-1").click()
    page.get_by_role("button", name="Plug in hidden-0-1").click()
    expect(page.get_by_role("img", name="output-0 shows 0")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    assert_accessible(page)

    page.set_viewport_size({"width": 1024, "height": 768})
    page.get_by_label("What the boards run").select_option("nine")
    for board in ("input-8", "output-6"):
        expect(page.get_by_role("group", name=board)).to_be_in_viewport(ratio=0.99)

    page.get_by_label("What the boards run").select_option("xor")
    page.get_by_label("One board").check()
    page.get_by_label("Teams").fill("2")
    name, content = download(page, "Download .hex files")
    assert name == "microbit-xor.zip"
    assert {"team-1/board.hex", "team-2/sheet.html"} <= set(
        zipfile.ZipFile(io.BytesIO(content)).namelist()
    )
