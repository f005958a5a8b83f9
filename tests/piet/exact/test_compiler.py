import io
import itertools
import operator
from random import Random

import numpy as np
import pytest

from glassnet.errors import GlassnetError
from glassnet.piet.brainfuck import interpreter as brainfuck
from glassnet.piet.commands import Command
from glassnet.piet.exact import translation
from glassnet.piet.exact.machine import assembler
from glassnet.piet.exact.machine.dispatch import overflow_message
from glassnet.piet.exact.translation import compile_graph, translate
from glassnet.piet.graph import HALT, Graph, LazyGraph
from tests.piet.brainfuck.plain import run_plainly
from tests.piet.exact.programs import assemble, run_brainfuck, run_piet

OPERATORS = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": lambda a, b: abs(a) // abs(b) * (1 if a * b > 0 else -1),
    "mod": operator.mod,
    "greater": lambda a, b: int(a > b),
}
PRINT = " out_number 32 out_char "


def for_each_case(body):
    """A program that runs `body` once for each `!` that starts a line of its input."""
    return assemble(
        f"again: 2 in_char 33 subtract not switch>halt,body body: pop {body} in_char pop noop>again"
    )


def lines(cases):
    return "".join("!" + " ".join(map(str, case)) + "\n" for case in cases).encode()


def assert_same(graph, given=b"", bits=32):
    assert run_brainfuck(compile_graph(graph, bits), given) == run_piet(graph, given)


@pytest.mark.parametrize("bits", [8, 32, 70])
@pytest.mark.parametrize("name", OPERATORS)
def test_arithmetic_agrees_with_python(name, bits):
    random, top = Random(bits), 2 ** (bits - 1)
    values = [0, 1, -1, 9, 10, -10, 99, 100, top - 1, -top]
    values += [random.randrange(-top, top) >> random.randrange(bits) for _ in range(14)]
    results = {
        (a, b): OPERATORS[name](a, b)
        for a, b in itertools.product(values, repeat=2)
        if b or name not in ("divide", "mod")
    }
    results = {pair: result for pair, result in results.items() if -top <= result < top}
    translation = compile_graph(for_each_case(f"in_number in_number {name} {PRINT}"), bits)
    assert [*map(int, run_brainfuck(translation, lines(results)).split())] == [*results.values()]


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("add", "2147483647 1"),
        ("add", "-2147483648 -2147483648"),
        ("subtract", "-2147483648 1"),
        ("subtract", "0 -2147483648"),
        ("multiply", "65536 32768"),
        ("multiply", "1000000000 1000000000"),
        ("multiply", "2147483647 -2147483648"),
        ("divide", "-2147483648 -1"),
        ("pop", "1 2147483648"),
        ("pop", "1 -2147483649"),
        ("pop", "1 1" + "0" * 300),
    ],
)
def test_overflow_prints_an_error_and_stops(name, given):
    translation = compile_graph(assemble(f"65 out_char in_number in_number {name} out_number"))
    assert run_brainfuck(translation, given.encode()) == b"A" + overflow_message(32)


def test_a_constant_overflows_only_if_the_run_gets_there():
    graph = assemble("in_number switch>halt,big big: 7 out_number 65536 duplicate multiply pop")
    assert run_brainfuck(compile_graph(graph), b"0") == b""
    assert run_brainfuck(compile_graph(graph), b"1") == b"7" + overflow_message(32)
    assert run_brainfuck(compile_graph(graph, bits=34), b"1") == b"7"


def test_the_widest_integers():
    assert_same(assemble("in_number duplicate multiply out_number"), b"%d" % 3**160, bits=512)


@pytest.mark.parametrize("name", ["divide", "mod"])
def test_a_zero_divisor_leaves_the_stack_alone(name):
    translation = compile_graph(assemble(f"in_number in_number {name} {PRINT * 2}"))
    assert run_brainfuck(translation, b"-7 0") == b"0 -7 "


@pytest.mark.parametrize("command", [c.name for c in Command if c is not Command.PUSH])
def test_a_command_with_too_few_values_is_ignored(command):
    graph = assemble(f"in_number in_number {command} {PRINT * 3}")
    translation = compile_graph(graph)
    for given in (b"", b"5", b"5 3"):
        assert run_brainfuck(translation, given) == run_piet(graph, given)


def test_pointer_and_switch_take_computed_values():
    arms = " ".join(f"to{way}: {48 + way} out_char noop>done" for way in range(4))
    cases = lines((value,) for value in [*range(-9, 10), 254, -1234567, 2**31 - 1, -(2**31)])
    assert_same(for_each_case(f"in_number pointer>to0,to1,to2,to3 {arms} done:"), cases)
    assert_same(for_each_case(f"in_number switch>to0,to1 {arms} done:"), cases)


def test_computed_rolls():
    cases = itertools.product([-1, 0, 1, 2, 3, 5, 6, 7, 100, 2**31 - 1], [-(2**31), *range(-7, 13)])
    body = f"1 2 3 4 5 6 in_number in_number roll {PRINT * 6}"
    assert_same(for_each_case(body), lines(cases))


def test_rolls_with_constant_operands():
    rolls = itertools.product(range(1, 10), range(1, 8))
    body = " ".join(f"{depth} {count} roll duplicate out_number" for depth, count in rolls)
    for given in (b"1 2 3 4 5 6 7 8", b"1 2 3"):
        assert_same(assemble("in_number " * 8 + body + PRINT * 8), given)


@pytest.mark.parametrize(
    "given", [b"99 1", b"100 -3", b"101 50", b"300 299", b"701 123456", b"702 1", b"1000 1"]
)
def test_rolls_deeper_than_a_cell_can_count(given):
    count_down = "700 more: duplicate 1 subtract duplicate not switch>more,full full:"
    assert_same(assemble(f"{count_down} in_number in_number roll {PRINT * 701}"), given)


@pytest.mark.parametrize(
    "given",
    [b"", b" \t\r\n\v\f12x", b"+7-8", b"-0 0", b"- 5", b"--5", b"x1", b"0" * 40 + b"1:", b"1/\xff"],
)
def test_a_number_is_read_and_what_follows_is_left(given):
    assert_same(assemble(f"in_number in_char in_number in_char {PRINT * 4}"), given)


def test_characters_are_bytes():
    assert_same(assemble(f"in_char {PRINT}" * 255), bytes(range(1, 256)))
    values = [(0,), (255,), (256,), (-1,), (-191,), (2**31 - 1,), (1234567890,)]
    assert_same(for_each_case("in_number out_char"), lines(values))


def test_a_nul_byte_ends_the_input_for_good():
    assert run_brainfuck(compile_graph(assemble("in_char out_char " * 4)), b"a\0bc") == b"a"


def test_the_translation_is_plain_brainfuck_that_keeps_right_of_the_first_cell():
    graph = assemble(f"6 1 roll in_char 6 5 roll in_number 1 roll 9 4 in_number roll mod {PRINT}")
    translation = compile_graph(graph, bits=16)
    assert set(translation) == set("+-<>[].,")
    for given, eof in itertools.product([b"", b"a 200 -1", b"a 1 3"], ["0", "unchanged"]):
        result = run_plainly(translation, given, eof)
        assert (result.output, result.halted, result.leftmost) == (run_piet(graph, given), True, 0)


def test_an_endless_program_stays_endless():
    def first_output(text):
        output, translation = io.BytesIO(), compile_graph(assemble(text))
        assert not brainfuck.run(translation, io.BytesIO(), output, max_steps=10**6).halted
        return output.getvalue()

    assert first_output("1 again: duplicate out_number 1 add noop>again").startswith(b"1234567891")
    assert first_output("65 out_char one: noop>two two: noop>one") == b"A"


def test_a_loop_is_not_unrolled():
    loop = "{} again: duplicate out_number 1 subtract duplicate not switch>again,halt"
    short, long = (compile_graph(assemble(loop.format(turns))) for turns in (9, 9000))
    assert len(long) < len(short) + 20


def test_ways_that_no_run_can_take_cost_nothing():
    text = "in_char not pointer>halt,halt,{0},{0} junk: in_number in_number divide out_number"
    assert compile_graph(assemble(text.format("junk"))) == compile_graph(
        assemble(text.format("halt"))
    )


def test_size_is_linear_in_the_graph():
    piece = "in_char duplicate 3 add multiply 5 2 roll out_number "
    small, middle, large = (len(compile_graph(assemble(piece * n))) for n in (20, 200, 2000))
    assert (large - middle) / 1800 < 1.25 * (middle - small) / 180


def test_a_picture_that_cannot_move_gives_a_program_that_halts():
    assert run_brainfuck(compile_graph(Graph([], HALT))) == b""


@pytest.mark.parametrize("bits", [-1, 7, 513])
def test_bits_have_a_range(bits):
    with pytest.raises(GlassnetError, match="from 8 to 512"):
        translate(assemble("1"), bits)


def test_a_picture_past_the_limit_is_refused_without_being_explored(monkeypatch):
    monkeypatch.setattr(translation, "MAX_COMMANDS", 1000)
    noise = np.random.default_rng(2).integers(18, size=(200, 200), dtype=np.uint8)
    with pytest.raises(GlassnetError, match="limit of 1,000 commands"):
        translate(LazyGraph(noise, max_nodes=3000))


def test_a_translation_too_long_to_run_is_refused(monkeypatch):
    monkeypatch.setattr(assembler, "MAX_SOURCE_LENGTH", 1000)
    with pytest.raises(GlassnetError, match="limit of 1,000 characters"):
        compile_graph(assemble("in_number out_number"))
