"""The drive and the serial line. A folder plays the drive, and a virtual board the line."""

import numpy as np
import pytest

from glassnet.errors import GlassnetError
from glassnet.microbit import drive, usb
from glassnet.microbit.building import build_kits, logger_kit
from glassnet.microbit.gestures import recording
from glassnet.microbit.gestures.growing import GrowingFile
from glassnet.microbit.simulator.room import Room, VirtualPort
from tests.microbit import models
from tests.microbit.drives import FakeDrive


@pytest.fixture
def hex_file(tmp_path):
    (tmp_path / "board.hex").write_text(":00000001FF\n")
    return tmp_path / "board.hex"


@pytest.mark.parametrize(
    "details",
    [None, "Unique ID: 0240000032044e45", "Unique ID: 9904360\nDaplink Mode: Bootloader", "notes"],
    ids=["plain folder", "another maker's board", "maintenance", "a file of that name"],
)
def test_other_drives_are_refused(tmp_path, details):
    folder = tmp_path / "MICROBIT"
    folder.mkdir()
    if details:
        (folder / "DETAILS.TXT").write_text(details)
    with pytest.raises(GlassnetError, match="does not identify itself"):
        drive.find_drive(folder)


def test_the_one_mounted_board_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(drive, "_MOUNTS", [f"{tmp_path.relative_to('/')}/*"])
    with pytest.raises(GlassnetError, match="No MICROBIT drive"):
        drive.find_drive(None)
    FakeDrive(tmp_path / "E")
    assert drive.find_drive(None).path == tmp_path / "E"
    FakeDrive(tmp_path / "F")
    with pytest.raises(GlassnetError, match="Several"):
        drive.find_drive(None)


def test_a_failure_is_reported_and_an_old_one_is_not(tmp_path, hex_file):
    with FakeDrive(tmp_path / "E", failures=["error: The transfer timed out.\r\n"]) as board:
        with pytest.raises(GlassnetError, match=r"FAIL\.TXT says: error: The transfer timed out"):
            drive.flash(hex_file, drive.find_drive(board.path))
        assert drive.flash(hex_file, drive.find_drive(board.path))
    assert board.taken == [("board.hex", hex_file.read_bytes())] * 2


def test_a_drive_that_never_restarts_is_not_called_done(tmp_path, hex_file, monkeypatch):
    monkeypatch.setattr(drive, "RESTART_SECONDS", 0)
    with pytest.raises(GlassnetError, match=r"has not taken board\.hex"):
        drive.flash(hex_file, drive.find_drive(FakeDrive(tmp_path / "E").path))


class FaultyPort(VirtualPort):
    """Drops a byte from one of the lines that it is given."""

    writes = 0

    def write(self, data):
        self.writes += 1
        super().write(data[:9] + data[10:] if self.writes == 3 else data)


def test_a_picture_that_loses_a_byte_is_sent_again():
    model, pixels = models.picture_model(10, (8,)), np.full((10, 10), 3, np.uint8)  # 3 is Ctrl-C
    with Room() as room:
        port = FaultyPort(room, room.add(build_kits(model, "single")[0])["board"])
        assert usb.ask_for_encoder(port) == model.encoder
        name, confidence = usb.send_picture(port, pixels)
    assert name == str(model.predict(pixels)[0])
    assert confidence == pytest.approx(model.predict_proba(pixels).max(), abs=1e-4)


def test_a_board_with_the_wrong_program_is_told_the_right_one(xor):
    with Room() as room:
        with pytest.raises(GlassnetError, match="mode='single'"):
            usb.ask_for_encoder(VirtualPort(room, room.add(logger_kit())["logger"]))
        with pytest.raises(GlassnetError, match=r"logger\.hex"):
            next(usb.readings(VirtualPort(room, room.add(build_kits(xor, "single")[0])["board"])))


def test_readings_are_kept_when_the_cable_is_pulled(tmp_path):
    def pulled():
        yield 1, 2, 3
        raise GlassnetError("gone")

    path = tmp_path / "moves.csv"
    path.write_bytes(b"\xef\xbb\xbfX,Y,Z,Label\r\n0,0,0,flat")
    with pytest.raises(GlassnetError, match="gone"):
        recording.add_readings(
            GrowingFile(path, recording.earlier_readings), 'up, "high"', pulled()
        )
    assert path.read_bytes().splitlines()[1:] == [b"0,0,0,flat", b'1,2,3,"up, ""high"""']


@pytest.mark.parametrize("content", [b"name,age\nAda,36\n", b"x,y,z,label\n1,2,3,sch\xfctteln\n"])
def test_other_tables_are_not_added_to(tmp_path, content):
    path = tmp_path / "other.csv"
    path.write_bytes(content)
    with pytest.raises(GlassnetError, match="another name"):
        GrowingFile(path, recording.earlier_readings)
    assert path.read_bytes() == content


@pytest.mark.parametrize("label", ["", " =1+1", "@x"])
def test_a_label_is_never_a_formula(label):
    with pytest.raises(GlassnetError, match="starts with a letter"):
        recording.check_label(label)
