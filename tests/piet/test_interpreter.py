import csv

import pytest

from glassnet.data.codels import read_codels
from glassnet.errors import GlassnetError
from glassnet.piet import replay
from glassnet.piet.actions import Limits
from glassnet.piet.commands import Command, roll
from glassnet.piet.compiler import compile_brainfuck
from tests.piet.painting import build_graph, grid, random_painting, strip
from tests.piet.peers import run_picture

C = Command


def stack_after(command, *values):
    """The values come as input, so that the command meets them on the real stack."""
    given = " ".join(map(str, values)).encode()
    return run_picture(strip(*[C.IN_NUMBER] * len(values), command), given)[1].stack


def test_public_programs_print_what_npiet_prints(shared):
    folder = shared / "piet" / "programs"
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    assert len(rows) >= 18
    for row in rows:
        picture = folder / row["file"]
        given = picture.with_suffix(".in")
        codels = read_codels(picture)
        assert codels.shape == read_codels(picture, int(row["codel_size"])).shape
        output, outcome = run_picture(codels, given.read_bytes() if given.exists() else b"")
        assert output == picture.with_suffix(".out").read_bytes(), picture.name
        assert outcome.halted


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        (C.POP, [1, 2], [1]),
        (C.ADD, [2**64, 1], [2**64 + 1]),
        (C.SUBTRACT, [2, 5], [-3]),
        (C.MULTIPLY, [-4, 5], [-20]),
        (C.DIVIDE, [-7, 2], [-3]),
        (C.DIVIDE, [7, -2], [-3]),
        (C.DIVIDE, [7, 0], [7, 0]),
        (C.MOD, [-1, 3], [2]),
        (C.MOD, [1, -3], [-2]),
        (C.MOD, [7, 0], [7, 0]),
        (C.NOT, [0], [1]),
        (C.NOT, [-5], [0]),
        (C.GREATER, [3, 2], [1]),
        (C.GREATER, [2, 2], [0]),
        (C.DUPLICATE, [4], [4, 4]),
        (C.ROLL, [1, 2, 3, 3, 1], [3, 1, 2]),
        (C.ROLL, [1, 2, 3, 3, -1], [2, 3, 1]),
        (C.ROLL, [1, 2, 3, 2, 10**30 + 1], [1, 3, 2]),
        (C.ROLL, [1, 2, 0, 1], [1, 2]),
        (C.ROLL, [1, 2, -1, 1], [1, 2]),
        (C.ROLL, [1, 2, 3, 1], [1, 2]),
    ],
)
def test_commands(command, before, after):
    assert stack_after(command, *before) == after


def test_a_command_with_too_few_values_or_no_input_is_ignored():
    for command in set(Command) - {C.NOOP, C.PUSH}:
        assert stack_after(command) == []
    for command in (C.ADD, C.SUBTRACT, C.MULTIPLY, C.DIVIDE, C.MOD, C.GREATER, C.ROLL):
        assert stack_after(command, 5) == [5]


def test_roll_is_burying_one_value_at_a_time():
    for depth in range(1, 8):
        wanted = list(range(7))
        for count in range(16):
            stack = list(range(7))
            roll(stack, depth, count)
            assert stack == wanted
            wanted.insert(7 - depth, wanted.pop())


@pytest.mark.parametrize(
    ("given", "stack"),
    [
        (b" \r\n\t-12\nx", [-12, 10]),
        (b"+7.5", [7, ord(".")]),
        (b"abc", [ord("a")]),
        (b"007 ", [7, 32]),
    ],
)
def test_a_number_is_read_and_the_rest_is_left(given, stack):
    assert run_picture(strip(C.IN_NUMBER, C.IN_CHAR), given)[1].stack == stack


def test_numbers_are_written_whole_and_bare():
    number = b"-" + b"1234567890" * 1000
    assert run_picture(strip(C.IN_NUMBER, C.OUT_NUMBER), number)[0] == number


def test_characters_are_bytes_or_code_points():
    echo = strip(C.IN_CHAR, C.DUPLICATE, C.OUT_NUMBER, C.OUT_CHAR)
    assert run_picture(echo, "€".encode())[0] == b"226\xe2"
    assert run_picture(echo, "€".encode(), unicode=True)[0] == "8364€".encode()
    minus_one = strip(1, 2, C.SUBTRACT, C.OUT_CHAR)
    assert run_picture(minus_one)[0] == b"\xff"
    assert run_picture(minus_one, unicode=True)[0].decode() == "\N{REPLACEMENT CHARACTER}"
    with pytest.raises(GlassnetError, match="not UTF-8"):
        run_picture(echo, b"\xe2", unicode=True)


def test_stretches_change_nothing_and_stop_at_the_exact_step():
    for seed in range(400):
        codels, most = random_painting(seed), seed * 3
        visited = []
        stepped = run_picture(codels, b"12 -3 abc", max_steps=most, visit=visited.append)
        assert run_picture(codels, b"12 -3 abc", max_steps=most) == stepped
        assert len(visited) == stepped[1].steps
        assert stepped[1].halted or len(visited) == most


def test_limits_are_named():
    with pytest.raises(GlassnetError, match="limit of 1,000,000 bits"):
        run_picture(strip(2, *[C.DUPLICATE, C.MULTIPLY] * 21))
    with pytest.raises(GlassnetError, match="limit of 1,000 values"):
        run_picture(compile_brainfuck("+[>+]").codels, limits=Limits(stack=1000))
    with pytest.raises(GlassnetError, match="limit of 9,000 bits in all"):
        doubling = strip(1, *[C.DUPLICATE, C.DUPLICATE, C.ADD] * 200)
        run_picture(doubling, limits=Limits(stack_bits=9000))
    with pytest.raises(GlassnetError, match="100,000 digits"):
        run_picture(strip(C.IN_NUMBER), b"1" * 100_001)


def test_a_replay_has_a_frame_around_each_step():
    found = replay.record(build_graph(strip(3, C.DUPLICATE, C.OUT_NUMBER)), b"")
    assert [frame.top for frame in found.frames] == [[], [], [3], [3, 3], [3], [3]]
    assert [frame.written for frame in found.frames] == [0, 0, 0, 0, 1, 1]
    assert (found.output, found.steps, found.fault) == (b"3", 5, None)


@pytest.mark.parametrize(
    ("codels", "fault"),
    [
        (grid("lr nr"), "still running"),
        (compile_brainfuck("+[....................]").codels, "output grew"),
        (strip(2, *[C.DUPLICATE, C.MULTIPLY] * 12), "2,048 bits"),
    ],
)
def test_a_replay_is_bounded(codels, fault):
    found = replay.record(build_graph(codels), b"")
    assert fault in found.fault
    assert len(found.path) <= replay.MAX_FRAMES
