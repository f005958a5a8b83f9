import _thread
import io
import subprocess
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassnet.errors import GlassnetError
from glassnet.piet.brainfuck.interpreter import run
from glassnet.piet.brainfuck.optimiser import Op, optimise
from tests.piet.brainfuck.plain import run_plainly

PIECES = [*"+-<>.,", "+++", "---", "[-]", "[>]", "[<<]", "[->++<]", "[>+<+++]", "[--]"]
programs = st.recursive(
    st.lists(st.sampled_from(PIECES), max_size=6).map("".join),
    lambda inner: st.tuples(inner, inner, inner).map(lambda parts: "{}[{}]{}".format(*parts)),
    max_leaves=12,
)


def output_of(source, given=b"", **options):
    output = io.BytesIO()
    run(source, io.BytesIO(given), output, **options)
    return output.getvalue()


@settings(max_examples=300)
@given(
    programs,
    st.binary(max_size=4),
    st.sampled_from(["0", "255", "unchanged"]),
    st.integers(0, 3000),
)
def test_agrees_with_a_plain_interpreter_to_the_step(source, given, eof, max_steps):
    source += ".>.<<."
    output = io.BytesIO()
    outcome = run(source, io.BytesIO(given), output, eof=eof, max_steps=max_steps)
    assert (output.getvalue(), *outcome) == run_plainly(source, given, eof, max_steps)[:3]


def test_agrees_with_beef(program, tmp_path):
    source = ",[>+++[>++++[>+>+++<<-]<-]>>.>.<<<<-]"
    command = [program("beef"), "-o", tmp_path / "out", "-p", source]
    subprocess.run(command, input=b"z", check=True)
    assert output_of(source, b"z") == (tmp_path / "out").read_bytes()


def test_simple_loops_and_moves_cost_no_jumps():
    ops = optimise(">>+++[-<++>>+<]<[<<]")["op"].tolist()
    assert ops == [Op.DRAIN, Op.SPREAD, Op.SPREAD, Op.SCAN, Op.HALT]


def test_input_and_output_longer_than_the_buffers():
    text = bytes(range(1, 256)) * 1000
    assert output_of(",[.,]", text) == text


def test_a_run_of_many_slices_counts_its_steps():
    outcome = run("+[]", io.BytesIO(), io.BytesIO(), max_steps=40_000_001)
    assert outcome == (40_000_001, False)


def test_a_program_may_halt_on_its_last_allowed_step():
    assert run("++[-]", io.BytesIO(), io.BytesIO(), max_steps=7) == (7, True)
    assert run("++[-]", io.BytesIO(), io.BytesIO(), max_steps=6) == (6, False)


def test_a_prompt_is_shown_before_input_is_awaited():
    output, seen = io.BytesIO(), []

    class Keyboard:
        def read1(self, size):
            seen.append(output.getvalue())
            return b"a"

    run("+.,.,.", Keyboard(), output)
    assert seen == [b"\x01", b"\x01a"]


def test_input_is_left_alone_if_the_program_reads_none():
    stdin = io.BytesIO(b"abc")
    run("+.", stdin, io.BytesIO())
    assert stdin.tell() == 0


def test_an_endless_program_streams_its_output_and_stops_at_ctrl_c():
    class Screen(io.BytesIO):
        def flush(self):
            threading.Timer(0.01, _thread.interrupt_main).start()

    screen = Screen()
    with pytest.raises(KeyboardInterrupt):
        run("+.[]", io.BytesIO(), screen)
    assert screen.getvalue() == b"\x01"


@pytest.mark.parametrize(("source", "side"), [("+[>>>>+]", "right"), ("+[<<<<+]", "left")])
def test_the_tape_has_a_limit_at_each_end(source, side):
    with pytest.raises(GlassnetError, match=f"67,108,864 cells to the {side}"):
        output_of(source)


def test_nesting_has_no_limit_of_its_own():
    assert output_of("+" + "[" * 20_000 + ".-" + "]" * 20_000) == b"\x01"


def test_nothing_runs_if_brackets_do_not_balance():
    output = io.BytesIO()
    with pytest.raises(GlassnetError, match="column 3"):
        run("+.]", io.BytesIO(), output)
    assert output.getvalue() == b""


def test_an_unknown_eof_is_refused():
    with pytest.raises(GlassnetError, match="unchanged"):
        output_of(",", eof="same")
