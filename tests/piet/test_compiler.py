"""Compiled pictures, against their source under beef, and under repiet."""

import io
import random

import numpy as np
import pytest

from glassnet.data.codels import BLACK, WHITE, to_picture
from glassnet.errors import GlassnetError
from glassnet.piet.commands import Command
from glassnet.piet.compiler import CODE_ROW, compile_brainfuck
from glassnet.piet.interpreter import run
from tests.piet.painting import build_graph
from tests.piet.peers import (
    HELLO,
    LONG_PROGRAMS,
    halting_programs,
    run_beef,
    run_picture,
    run_repiet,
)


def test_pictures_behave_as_their_source_does(program, tmp_path):
    programs = [*halting_programs(random.Random(1), 120), *LONG_PROGRAMS]
    for number, (source, given) in enumerate(programs):
        codels = compile_brainfuck(source, marked=number % 2 == 1).codels
        wanted = run_beef(program("beef"), source, given, tmp_path)
        assert run_picture(codels, given)[0] == wanted, source
        if number % 10 == 0:
            to_picture(codels).save(tmp_path / "program.png")
            assert run_repiet(tmp_path / "program.png", given) == wanted, source


@pytest.mark.parametrize(
    ("source", "given", "output"),
    [
        ("", b"", b""),
        ("-.+.", b"", b"\xff\x00"),
        (",.,.,.", b"\xff\x00", b"\xff\x00\x00"),
        ("[.]+.", b"", b"\x01"),
        ("+<++<+++>>>++++<.<.<.>>>.", b"", b"\x01\x02\x03\x04"),
        ("+" + "[" * 100 + "-" + "]" * 100 + ".", b"", b"\x00"),
    ],
)
def test_edge_cases(source, given, output):
    assert run_picture(compile_brainfuck(source).codels, given)[0] == output


def test_nothing_is_done_that_interpreters_disagree_about():
    codels = compile_brainfuck(f"<<,.-[,]>>{HELLO}").codels
    graph, stack = build_graph(codels), []

    def check(number):
        node = graph.nodes[number]
        assert len(node.route) == 2  # no turn in white
        assert all(abs(value) <= 511 for value in stack)
        if node.command is Command.MOD:
            assert stack[-2] >= 0 and stack[-1] > 0
        if node.command is Command.ROLL:
            assert 0 < stack[-2] <= len(stack) - 2
        if node.command is Command.POINTER:
            assert stack[-1] in (0, 1)

    output = io.BytesIO()
    run(graph, io.BytesIO(), output, visit=check, stack=stack)
    assert output.getvalue().endswith(b"Hello World!\n")


def test_marks_stand_over_each_command_and_change_nothing_else():
    plain, marked = compile_brainfuck(HELLO), compile_brainfuck(HELLO, marked=True)
    rows, columns = np.nonzero(plain.codels != marked.codels)
    assert sorted(set(columns)) == marked.starts
    assert len(marked.starts) == len(HELLO)
    assert rows.max() < CODE_ROW
    assert set(plain.codels[rows, columns]) == {BLACK}
    assert set(marked.codels[rows, columns]) == {WHITE}
    assert build_graph(plain.codels) == build_graph(marked.codels)


def test_a_picture_past_the_size_limit_is_refused():
    with pytest.raises(GlassnetError, match="too large"):
        compile_brainfuck("[" * 5000 + "]" * 5000)
