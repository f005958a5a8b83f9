"""The exact translator as a user meets it: `glassnet piet translate`, and then `piet run`."""

import json

from glassnet.data.codels import to_picture
from glassnet.piet.commands import Command
from tests.piet.painting import strip

SQUARE = strip(Command.IN_NUMBER, Command.DUPLICATE, Command.MULTIPLY, Command.OUT_NUMBER)


def test_a_painted_picture_is_compiled_with_the_bits_asked_for(cli, tmp_path):
    to_picture(SQUARE, 3).save(tmp_path / "square.png")
    for options, expected in [((), "overflow of 32-bit"), (("--bits", 64), "10000000000")]:
        result = cli("piet", "translate", "square.png", *options)
        assert set(result.stdout) == set("+-<>[].,\n")
        assert "Compiled" in result.stderr
        (tmp_path / "square.bf").write_text(result.stdout, encoding="ascii")
        assert expected in cli("piet", "run", "square.bf", stdin="100000").stdout


def test_a_scaled_compiled_picture_gives_back_its_source(cli, tmp_path):
    (tmp_path / "echo.bf").write_text("echo ,[.,]", encoding="ascii")
    cli("piet", "compile", "echo.bf", "-o", "echo.png", "--codel-size", 7)
    (entry,) = json.loads(cli("piet", "translate", "echo.png", "--method=exact", "--json").stdout)
    assert (entry["brainfuck"], entry["way"], entry["verified"]) == (",[.,]", "recovered", True)
