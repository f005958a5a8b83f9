"""`glassnet microbit`, as a user runs it. test_firmware_neurons.py runs what `build` writes."""

import json
import os
import threading

import pytest
from PIL import Image, ImageDraw

from glassnet.microbit.building import build_kits, logger_kit
from glassnet.microbit.folder import write_kits
from tests.microbit import models
from tests.microbit.drives import FakeDrive


@pytest.fixture
def kit(xor, tmp_path):
    write_kits(build_kits(xor, "neurons", seed=1), tmp_path / "kit")
    return tmp_path / "kit"


def test_simulate_runs_the_source_as_it_now_is(cli, kit):
    (team,) = json.loads(cli("microbit", "simulate", kit, "--loss", 0.3, "--json").stdout)["teams"]
    answers = {answer["inputs"]: round(answer["outputs"][0]) for answer in team["answers"]}
    assert answers == {"00": 0, "10": 1, "11": 0, "01": 1}

    with (kit / "source/output-0/settings.py").open("a") as settings:
        settings.write("WEIGHTS = [0, 0, 0]\n")
    assert "0 of 4 answers right" in cli("microbit", "simulate", kit, status=1).stdout


def test_a_refused_build_writes_nothing(cli, digits, tmp_path):
    digits.save(tmp_path / "mnist.safetensors")
    result = cli("microbit", "build", "mnist.safetensors", "-o", "kit", status=2)
    assert "--mode single" in result.stderr
    assert not (tmp_path / "kit").exists()


def test_an_own_program_is_read_as_notepad_saves_it(cli, xor, tmp_path):
    xor.save(tmp_path / "xor.safetensors")
    (tmp_path / "mine.py").write_bytes("print('é')\r\n".encode("utf-8-sig"))
    cli("microbit", "build", "xor.safetensors", "--mode", "single", "--main", "mine.py", "-o", "a")
    assert (tmp_path / "a/source/board/main.py").read_bytes() == "print('é')\n".encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x = 1\nif x\n", "mine.py, line 2: "),
        (b"print(f'{1}')", "no f-strings"),
        ("x = 1".encode("utf-16"), "not UTF-8"),
        (b"# later", "is empty"),
    ],
)
def test_an_own_program_that_a_board_cannot_run_is_refused(cli, tmp_path, content, message):
    (tmp_path / "mine.py").write_bytes(content)
    arguments = ("build", "digits", "--mode", "single", "--main", "mine.py", "-o", "kit")
    assert message in cli("microbit", *arguments, status=2).stderr


def test_flash_walks_through_the_boards(cli, kit, tmp_path):
    with FakeDrive(tmp_path / "E", is_swapped=True) as drive:
        result = cli("microbit", "flash", kit, "--drive", drive.path, stdin="\n" * 5)
    assert drive.taken == [(name, (kit / name).read_bytes()) for name, _ in drive.taken]
    assert result.stdout.splitlines() == [f"{name[:-4]}: done" for name, _ in drive.taken]
    assert len(drive.taken) == 5


def test_flash_notices_a_board_that_was_not_swapped(cli, kit, tmp_path):
    with FakeDrive(tmp_path / "E") as drive:
        arguments = ("flash", kit, "--drive", drive.path, "--from", "hidden-0-1")
        result = cli("microbit", *arguments, stdin="\n\n", status=2)
    assert [name for name, _ in drive.taken] == ["hidden-0-1.hex"]
    assert "still the board that got hidden-0-1" in result.stderr
    assert "--from output-0" in result.stderr


def test_flash_leaves_any_other_drive_alone(cli, kit, tmp_path):
    (tmp_path / "MICROBIT").mkdir()
    result = cli("microbit", "flash", kit, "--drive", "MICROBIT", stdin="\n", status=2)
    assert "does not identify itself" in result.stderr
    assert not list((tmp_path / "MICROBIT").iterdir())


def test_send_reads_a_drawn_digit(cli, tmp_path):
    write_kits(build_kits(models.textbook(), "single"), tmp_path / "reader")
    picture = Image.new("RGB", (200, 200), "white")
    ImageDraw.Draw(picture).ellipse((60, 30, 140, 170), outline="navy", width=14)
    picture.save(tmp_path / "zero.png")
    assert cli("microbit", "send", "zero.png", "--port", "reader").stdout.startswith(
        "zero.png: 0 ("
    )


def test_log_asks_for_labels_and_adds_rows(cli, tmp_path):
    write_kits([logger_kit()], tmp_path / "logger")
    cli("microbit", "log", "-o", "a.csv", "--port", "logger", "--rows", 2, stdin="flat\n=x\nup\n\n")
    rows = [f"0,0,-1024,{label}" for label in ("flat", "flat", "up", "up")]
    assert (tmp_path / "a.csv").read_text().splitlines() == ["x,y,z,label", *rows]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_log_reads_a_real_serial_port(cli, tmp_path):
    board, computer = os.openpty()
    os.set_blocking(board, False)
    stop = threading.Event()

    def report():
        while not stop.wait(0.02):
            os.write(board, b"reading 8 1000 4\r\nreading 8 -16 1000 5\r\n")

    thread = threading.Thread(target=report)
    thread.start()
    try:
        port = os.ttyname(computer)
        cli("microbit", "log", "-o", "a.csv", "--port", port, "--label", "up", "--rows", 3)
    finally:
        stop.set()
        thread.join()
        os.close(board)
        os.close(computer)
    assert (tmp_path / "a.csv").read_text().splitlines()[1:] == ["8,-16,1000,up"] * 3


def test_a_simulated_program_prints_a_line_in_parts(cli, xor, tmp_path):
    program = b"print('a', end='=')\nprint(1, 2, sep='+')\n"
    write_kits(build_kits(xor, "single", own_main=program), tmp_path / "kit")
    assert cli("microbit", "simulate", "kit").stdout == "a=1+2\n"


def test_log_does_not_pass_off_text_as_a_spreadsheet(cli, tmp_path):
    assert "poses.csv" in cli("microbit", "log", "-o", "poses.xlsx", status=2).stderr
    assert not (tmp_path / "poses.xlsx").exists()
