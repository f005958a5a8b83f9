"""Gestures on a virtual board, and recording them over a cable that may be pulled out."""

import itertools
import json
import os
import threading
from contextlib import nullcontext, suppress
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import glassnet
from glassnet.cli.microbit import usb
from glassnet.cli.microbit.kits import app
from glassnet.errors import GlassnetError
from glassnet.kinds.recordings import movements
from glassnet.kinds.recordings.reader import SAMPLE, read_recordings
from glassnet.microbit import drive, folder, icons
from glassnet.microbit.building import build_kits
from glassnet.microbit.folder import zip_kits
from glassnet.microbit.gestures import capturing, recording
from glassnet.microbit.gestures.growing import GrowingFile
from glassnet.microbit.simulator.player import run_trials
from glassnet.microbit.simulator.room import Room
from tests.microbit.drives import FakeDrive
from tests.recordings import createai_json, made_up, poses, wand

FLAT, LEFT, RIGHT = (movements.rest(way, 50) for way in ([0, 0, -1], [-1, 0, 0], [1, 0, 0]))


def printed_by(model, *parts, own_main=None):
    with Room() as room:
        board = room.add(build_kits(model, "single", own_main=own_main)[0])["board"]
        for values in movements.in_milli_g(np.vstack(parts)):
            board.accelerometer.values = values
            room.clock.run(20)
        room.check_running()
        return [line.removeprefix("gesture ") for line in board.printed if line != "ready"]


@pytest.mark.parametrize("has_recordings", [True, False])
def test_the_simulator_checks_a_kit(has_recordings):
    model, others = wand()
    with Room() as room:
        (report,) = run_trials(
            room, build_kits(model, "single"), 4, recordings=others * has_recordings
        )
    assert [answer.verdict for answer in report.answers] == ["right"] * (5 + 5 * has_recordings)


def test_no_tilt_is_named():
    ways = np.random.default_rng(0).normal(size=(9, 1, 3))
    ways /= np.linalg.norm(ways, axis=2, keepdims=True)
    slow = [movements.lead_in(way, held[0], 20) for held, way in itertools.pairwise(ways)]
    assert printed_by(wand()[0], FLAT, LEFT, RIGHT, FLAT, movements.rest(ways[0], 20), *slow) == []


def test_no_knock_on_the_table_is_named():
    knocks = FLAT[:3] + np.random.default_rng(0).normal(0, 0.25, (6, 3, 3))
    assert printed_by(poses()[0], FLAT, *(np.vstack([knock, FLAT[:50]]) for knock in knocks)) == []


def test_poses_and_a_gesture_that_is_a_turn():
    model, classes = poses()
    tip = movements.played(classes["tip"][0], 50)
    parts = FLAT, classes["shake"][0], FLAT, LEFT, LEFT, RIGHT, LEFT, FLAT, tip
    assert printed_by(model, *parts) == ["shake", "left", "left", "flat", "tip"]


@pytest.mark.parametrize("pause", [0, 900])
def test_an_own_program_asks_for_the_current_gesture(pause):
    own = f"""from gestures import current_gesture
from microbit import sleep
while True:
    print(current_gesture())
    sleep({pause})
"""
    model, classes = poses()
    said = printed_by(model, FLAT, *classes["shake"], LEFT, LEFT, LEFT, own_main=own.encode())
    changes = [name for name, _ in itertools.groupby(said) if name != "None"]
    assert changes[-2:] == ["shake", "left"]


def test_what_does_not_fit_is_refused():
    with pytest.raises(GlassnetError, match="on one board"):
        build_kits(wand()[0], "neurons")
    x = made_up(length=120)["shake"]
    for data, words in [(x, "room for 100"), ([each[:50, :2] for each in x], "only an acc")]:
        with pytest.raises(GlassnetError, match=words):
            build_kits(glassnet.train(glassnet.from_arrays(data, [0, 1] * 2)), "single")


def test_every_icon_of_createai_has_a_picture_of_its_own():
    assert len({icons.picture_of(icon) for icon in icons.ICONS}) == 40


def test_built_in_pictures_work_and_absent_parts_own_up(xor):
    own = b"from microbit import *\ndisplay.show(Image.SAD)\nsleep(2000)\npin0.write_digital(1)\n"
    with Room() as room:
        board = room.add(build_kits(xor, "single", own_main=own)[0])["board"]
        room.clock.run(1000)
        assert "".join(map(str, board.display.pixels)) == "0000009090000000999090009"
        room.clock.run(2000)
        assert "the simulator has no pin0.write_digital, though a real board has" in board.error


def test_one_seed_gives_the_same_files(xor, monkeypatch):
    monkeypatch.setattr(folder, "universal_hex", repr)  # which is slow, and has no chance in it
    first = zip_kits(build_kits(xor, "neurons", seed=1))
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert zip_kits(build_kits(xor, "neurons", seed=1)) == first


def test_a_failure_that_shows_after_22_seconds_is_reported(tmp_path, monkeypatch):
    board, seconds = FakeDrive(tmp_path / "E").path, [0.0]

    def sleep(more):
        seconds[0] += more
        if seconds[0] > 22.5:
            (board / "FAIL.TXT").write_text("error: The transfer timed out.")

    monkeypatch.setattr(
        drive, "time", type("Time", (), {"sleep": sleep, "monotonic": lambda: seconds[0]})
    )
    (tmp_path / "a.hex").write_text(":00000001FF")
    with pytest.raises(GlassnetError, match="transfer timed out"):
        drive.flash(tmp_path / "a.hex", drive.find_drive(board))


class Cable:
    """A board whose x is the number of the prompt. Its USB chip holds 512 bytes from before."""

    def __init__(self, lost=(), pulled_at=None):
        self.pose, self.number, self.held = 0, 0, []
        self.lost, self.pulled_at = lost, pulled_at

    def reset_input_buffer(self):
        self.held = [self._line() for _ in range(512 // len(self._line()) + 1)]
        self.pose += 1

    def readline(self):
        return self.held.pop(0) if self.held else self._line()

    def _line(self):
        self.number += 1
        if self.pulled_at and self.number >= self.pulled_at:
            return b""
        line = b"reading %d %d -1000 %d\r\n" % (self.pose, self.number, self.number)
        return line[9:] if self.number in self.lost else line


@pytest.fixture
def run(monkeypatch, tmp_path):
    def run(port, *arguments, typed=""):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(usb, "_connect", lambda name: nullcontext(port))
        return CliRunner().invoke(app, arguments, input=typed)

    return run


def test_log_takes_no_reading_from_before_the_prompt(run):
    run(Cable(), "log", "-o", "a.csv", "--rows", "30", typed="first\nsecond\n\n")
    rows = [line.split(",") for line in Path("a.csv").read_text("utf-8").splitlines()[1:]]
    assert [(x, label) for x, _, _, label in rows] == [("1", "first")] * 30 + [("2", "second")] * 30


def test_record_adds_to_a_file_of_createai(run, tmp_path):
    (tmp_path / "a.json").write_bytes(SAMPLE.read_bytes())
    result = run(Cable(), "record", "-o", "a.json", "--count", "2", typed="POKE\nbow\n\n")
    assert "3...\n2...\n1...\nGo!" in result.stderr
    before, after = (json.loads(path.read_bytes()) for path in (SAMPLE, tmp_path / "a.json"))
    added = [after[1]["recordings"].pop() for _ in range(2)] + after.pop()["recordings"]
    assert after == before
    assert [{*entry["data"]["x"]} for entry in added] == [{0.002}, {0.001}, {0.003}, {0.004}]
    assert all(len(entry["data"]["z"]) == 49 and "ID" in entry for entry in added)


@pytest.mark.parametrize(("lost", "tries"), [((220, 221), 1), (range(220, 230), 2)])
def test_lost_readings_are_filled_in_or_recorded_again(lost, tries):
    said = []
    readings = capturing.capture(Cable(lost), 50, said.append)
    assert np.diff(readings[:, 1]) == pytest.approx(0.001)
    assert said.count("Go!") == tries


def test_a_board_that_stops_loses_no_finished_recording(run):
    result = run(Cable(pulled_at=680), "record", "-o", "a.json", "--label", "wave")
    assert "stopped sending readings" in str(result.exception)
    assert "recorded before that is in a.json" in str(result.exception)
    assert [len(r.readings) for r in read_recordings(Path("a.json")).recordings] == [50, 50]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_real_port_that_goes_away(cli, tmp_path):
    (board, computer), cable, stop = os.openpty(), Cable(), threading.Event()
    os.set_blocking(board, False)

    def report():
        while not (stop.wait(0.002) or (tmp_path / "a.json").exists()):
            with suppress(BlockingIOError):
                os.write(board, cable.readline())
        os.close(board)

    import_module("tty").setraw(computer)
    thread = threading.Thread(target=report)
    thread.start()
    try:
        port = os.ttyname(computer)
        said = cli("microbit", "record", "-o", "a.json", "--port", port, "--label", "a", status=2)
    finally:
        stop.set()
        thread.join()
        os.close(computer)
    assert "was unplugged" in said.stderr
    assert read_recordings(tmp_path / "a.json").recordings


def test_a_file_that_is_open_elsewhere_loses_nothing(tmp_path, monkeypatch):
    path, spare, replace = tmp_path / "a.csv", tmp_path / "a-2.csv", Path.replace
    file = GrowingFile(path, recording.earlier_readings)
    recording.add_readings(file, "one", [(1, 1, 1)])

    def locked(source, target):
        if target == path:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        for label in ("two", "three"):
            recording.add_readings(file, label, [(1, 1, 1)])
    assert [row[6:] for row in spare.read_text().split()] == ["label", "one", "two", "three"]
    assert f"everything is in {spare}" in file.notes[0]
    recording.add_readings(file, "four", [(1, 1, 1)])
    assert (len(path.read_text().split()), spare.exists(), file.notes) == (5, False, [])


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", ""), ("a.json", "[1]"), ("a.json", createai_json({"a": [np.full((50, 3), 577)]}))],
)
def test_other_files_are_not_recorded_into(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(GlassnetError):
        capturing.GestureFile(tmp_path / name)
    assert (tmp_path / name).read_text() == content
