"""The `glassnet piet` commands, as a user runs them."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from glassnet.data.codels import BLACK, to_picture
from glassnet.piet.commands import Command
from glassnet.piet.compiler import compile_brainfuck
from tests.piet.painting import strip
from tests.piet.peers import HELLO


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "hello.bf").write_text(f"Say hello\n{HELLO}\n", encoding="ascii")
    to_picture(compile_brainfuck(",[.,]").codels, 2).save(tmp_path / "echo.png")
    painted = strip(Command.IN_NUMBER, Command.DUPLICATE, Command.MULTIPLY, Command.OUT_NUMBER)
    to_picture(painted).save(tmp_path / "square.png")


def test_compile_then_run_and_trace(cli, tmp_path):
    cli("piet", "compile", "hello.bf", "-o", "hello.gif", "--marked", "--codel-size", 3)
    assert cli("piet", "run", "hello.gif").stdout == "Hello World!\n"
    assert cli("piet", "run", "square.png", "--trace", "t.png", stdin="-12").stdout == "144"
    trace = np.asarray(Image.open(tmp_path / "t.png"))
    assert (trace[36, 12:-12] == 0x20).all(axis=1).mean() > 0.8  # ink along the middle row


def test_brainfuck_runs_with_a_choice_at_the_end_of_input(cli, tmp_path):
    (tmp_path / "END.B").write_text("+,.", encoding="ascii")
    assert cli("piet", "run", "END.B", stdin=b"").stdout == b"\x00"
    assert cli("piet", "run", "END.B", "--eof", "-1", stdin=b"").stdout == b"\xff"


def test_output_comes_before_the_input_has_ended(tmp_path):
    command = [sys.executable, "-m", "glassnet", "piet", "run", tmp_path / "echo.png"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for byte in (b"\xff", b"\r"):
            process.stdin.write(byte)
            process.stdin.flush()
            assert process.stdout.read(1) == byte
    assert process.returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
def test_closed_input_is_input_that_has_ended(tmp_path):
    (tmp_path / "end.bf").write_text(",+.", encoding="ascii")
    command = ["sh", "-c", '"$0" -m glassnet piet run end.bf <&-', sys.executable]
    assert subprocess.check_output(command, cwd=tmp_path) == b"\x01"


def test_max_steps_keeps_the_output_so_far(cli):
    result = cli("piet", "run", "echo.png", "--max-steps", 60, stdin="abcdefgh", status=3)
    assert result.stdout == "ab"
    assert "--max-steps 60" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run bad.bf", "line 2, column 3"),
        ("compile hello.bf -o hello.jpg", "keep colours exact"),
        ("compile echo.png", "is a picture"),
        ("run echo.png --trace echo.png", "also an input"),
        ("run hello.txt", "end its name with .bf"),
        ("run echo.png --eof 255", "--eof is for Brainfuck"),
        ("translate echo.png --method exact --model m", "--model is for the network"),
        ("translate square.png --method neural", "cannot read this"),
    ],
)
def test_wrong_calls_get_one_message(arguments, message, cli, tmp_path):
    (tmp_path / "bad.bf").write_text("+.\n+.]", encoding="ascii")
    result = cli("piet", *arguments.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_the_network_s_json_has_an_entry_for_every_picture(cli):
    arguments = "translate echo.png square.png missing.png --method neural --json"
    echo, square, missing = json.loads(cli("piet", *arguments.split(), status=2).stdout)
    assert (echo["file"], echo["brainfuck"], echo["verified"]) == ("echo.png", ",[.,]", True)
    assert 0.9 < echo["confidence"] <= 1
    assert (square["brainfuck"], square["verified"]) == (None, False)
    assert "missing.png" in missing["error"]


def test_an_unverified_reading_is_printed_with_a_note(cli, tmp_path):
    codels = compile_brainfuck("+[-].").codels
    codels[-2, codels.shape[1] * 3 // 4] = BLACK  # the way past the loop is cut
    to_picture(codels).save(tmp_path / "cut.png")
    result = cli("piet", "translate", "cut.png", "--method", "neural")
    assert result.stdout == "+[-].\n"
    assert "unverified" in result.stderr


def test_without_a_method_any_picture_is_translated(cli, tmp_path):
    result = cli("piet", "translate", "echo.png", "square.png", "--bits", 16)
    recovered, compiled = result.stdout.splitlines()
    assert recovered == ",[.,]"
    assert "Recovered" in result.stderr and "16-bit" in result.stderr
    (tmp_path / "square.bf").write_text(compiled, encoding="ascii")
    assert cli("piet", "run", "square.bf", stdin="-12").stdout == "144"


def test_dataset_then_train_then_translate(cli):
    cli("piet", "dataset", "-o", "set", "--count", 240, "--max-length", 10, "--pad")
    report = json.loads(cli("piet", "train", "set", "-o", "m", "--epochs", 10, "--json").stdout)
    assert report["test_accuracy"] > 0.9
    [entry] = json.loads(cli("piet", "translate", "echo.png", "--model", "m", "--json").stdout)
    assert (entry["brainfuck"], entry["method"], entry["verified"]) == (",[.,]", "neural", True)


@pytest.mark.parametrize("name", ["hello.bf", "hello.png"])
def test_train_never_writes_over_a_pair(cli, tmp_path, name):
    (tmp_path / "echo.png").rename(tmp_path / "hello.png")
    before = (tmp_path / name).read_bytes()
    assert "-o names the model" in cli("piet", "train", ".", "-o", name, status=2).stderr
    assert (tmp_path / name).read_bytes() == before
