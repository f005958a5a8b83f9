import pytest

from glassnet.errors import GlassnetError
from glassnet.piet.brainfuck import parser
from glassnet.piet.brainfuck.parser import parse, read_program


def test_everything_but_the_eight_commands_is_a_comment():
    assert parse("add + é!\n#[-] >\t< and, then.") == "+[-]><,."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("+]", "line 1, column 2: this ] has no"),
        ("[]\n  [[]", "line 2, column 3: this [ is never"),
        ("+\r\n+\r\né]", "line 3, column 2"),
        ("+\r+]", "line 2, column 2"),
    ],
)
def test_an_unbalanced_bracket_is_placed(text, message):
    with pytest.raises(GlassnetError) as error:
        parse(text, "a.bf")
    assert f"a.bf, {message}" in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "a.bf"
    path.write_bytes("a café that costs 3 €\r\n+[-].\r\n".encode(encoding))
    assert read_program(path) == "+[-]."


def test_half_of_a_letter_in_utf_16_is_no_command(tmp_path):
    (tmp_path / "a.bf").write_bytes("+ \u043c\u043e .".encode("utf-16"))  # 3C 04 and 3E 04
    assert read_program(tmp_path / "a.bf") == "+."


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GlassnetError, match=r"gone\.bf"):
        read_program(tmp_path / "gone.bf")


def test_a_source_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(parser, "MAX_SOURCE_LENGTH", 10)
    (tmp_path / "a.bf").write_bytes(b"+" * 11)
    with pytest.raises(GlassnetError, match="limit of 10"):
        read_program(tmp_path / "a.bf")
