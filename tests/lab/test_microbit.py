"""The micro:bit page and its routes."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.lab.browsing import assert_accessible, download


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
        ("save", {"network": "nine", "mode": "neurons", "teams": 5}, "limit is 200"),
    ],
)
def test_refusals(lab, path, message, error):
    assert error in lab.refusal(f"microbit/{path}", **message)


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

    page.get_by_label("One board").check()
    page.get_by_label("Teams").fill("2")
    name, content = download(page, "Download .hex files")
    assert name == "microbit-xor.zip"
    assert {"team-1/board.hex", "team-2/sheet.html"} <= set(
        zipfile.ZipFile(io.BytesIO(content)).namelist()
    )
