from random import Random

import numpy as np
import pytest

from glassnet.data.codels import BLACK, read_codels
from glassnet.piet.commands import Command
from glassnet.piet.compiler import compile_brainfuck
from glassnet.piet.exact.recovery import Recovery, recover
from glassnet.piet.exact.translation import compile_graph, translate
from glassnet.piet.graph import HALT, Graph, LazyGraph
from tests.piet.brainfuck.plain import run_plainly
from tests.piet.exact.programs import assemble, run_brainfuck, run_piet
from tests.piet.painting import bf2piet_pairs, build_graph, recoloured, spliced


def random_source(random, depth=0):
    return "".join(
        f"[{random_source(random, depth + 1)}]"
        if depth < 4 and random.random() < 0.15
        else random.choice("+-<>.,")
        for _ in range(random.randint(0, 4 if depth else 10))
    )


def graph_of(source):
    return build_graph(compile_brainfuck(source).codels)


@pytest.fixture(scope="module")
def outside(shared):
    """Each bf2piet.rb picture's codels, with its source."""
    return bf2piet_pairs(shared, "")


def test_a_thousand_of_our_own_pictures():
    random = Random(0)
    for count in range(1000):
        source = random_source(random)
        codels = compile_brainfuck(source, marked=count % 2).codels
        assert recover(LazyGraph(codels)) == (source, "glassnet")


def test_every_bf2piet_picture(outside):
    assert len(outside) == 2700
    for codels, source in outside:
        assert recover(LazyGraph(codels)) == (source, "bf2piet.rb")


def test_bf2piet_pictures_with_their_marks(shared):
    for name in ("first", "tallest", "widest"):
        path = shared / "piet" / "glyphs" / name
        recovery = recover(build_graph(read_codels(path.with_suffix(".png"))))
        assert recovery.source == path.with_suffix(".bf").read_text(encoding="ascii").strip()


def test_a_long_bf2piet_picture(outside):
    codels, source = spliced(outside, Random(0), 500)
    assert recover(LazyGraph(codels)) == (source, "bf2piet.rb")


def test_deep_nesting():
    source = "+" + "[>" * 60 + "-]" * 60
    assert recover(graph_of(source)).source == source


def test_recolouring_and_padding_change_nothing():
    codels = compile_brainfuck("+[>,[-]<.]").codels
    for change in Command:
        padded = np.pad(recoloured(codels, change), (0, change), constant_values=BLACK)
        assert recover(build_graph(padded)).source == "+[>,[-]<.]"


def tampered(graph, visited):
    """Copies of the graph, each with one visited node given another command or another way on."""
    for number, way in sorted(visited):
        node = graph.nodes[number]
        successors = [*node.successors]
        successors[way] = graph.entry
        other = Command.OUT_NUMBER, 0, node.successors[:1]
        for change in (other, (node.command, node.value, tuple(successors))):
            nodes = [*graph.nodes]
            nodes[number] = type(node)(*change, node.route)
            yield Graph(nodes, graph.entry)


def edges_taken(graph, given):
    path = []
    run_piet(graph, given, visit=path.append)
    return {
        (number, graph.nodes[number].successors.index(following))
        for number, following in zip(path, [*path[1:], HALT], strict=True)
    }


def enters_a_loop_and_halts(source):
    return len(source) < run_plainly(source, b"\2", max_steps=99).steps < 99


def test_no_source_is_claimed_if_anything_that_can_run_is_changed(outside):
    ours = graph_of(",[>+<-]<,>>[.-]")
    theirs = next(
        build_graph(codels)
        for codels, source in outside
        if {*"[>,"} <= {*source} and "<" not in source and enters_a_loop_and_halts(source)
    )
    for graph in (ours, theirs):
        assert recover(graph)
        assert not any(map(recover, tampered(graph, edges_taken(graph, b"\2"))))


@pytest.mark.parametrize("text", ["1 out_number", "again: noop>again", "3 3 1 1 subtract pop"])
def test_other_programs_have_no_source(text):
    assert recover(assemble(text)) is None


def test_a_round_of_patterns_with_no_brackets_has_no_source():
    assert recover(assemble("3 3 1 1 subtract again: 1 add>again")) is None


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("-.>,<+++[>+<-]", []),
        (",[.,]", []),
        ("+[+].", ["will behave differently from this source: a loop relies on a cell wrapping"]),
        ("-[-]", ["will behave differently from this source: a loop relies on a cell wrapping"]),
        ("><<", ["will behave differently from this source: it moves left"]),
        (",[>+<-]", ["may behave differently from this source: bf2", "this source: moving left"]),
    ],
)
def test_differences_from_the_source_are_told(source, expected):
    differences = Recovery(source, "bf2piet.rb").differences
    assert len(differences) == len(expected)
    assert all(part in sentence for part, sentence in zip(expected, differences, strict=True))
    assert Recovery(source, "glassnet").differences == ()


def test_a_picture_with_no_difference_told_prints_what_its_source_prints(outside):
    compared = 0
    for codels, source in outside[::9]:
        plain = run_plainly(source, b"\3a", max_steps=2000)
        if plain.halted and not Recovery(source, "bf2piet.rb").differences:
            assert run_piet(build_graph(codels), b"\3a") == plain.output, source
            compared += 1
    assert compared > 100


def test_compiling_follows_the_picture_where_its_source_does_not(outside):
    codels, source = next(
        (codels, source)
        for codels, source in outside
        if "[" not in source and run_piet(build_graph(codels)) != run_plainly(source).output
    )
    graph = build_graph(codels)
    recovered, compiled = translate(graph), translate(graph, recover_source=False)
    assert (recovered.brainfuck, recovered.way, recovered.bits) == (source, "recovered", None)
    assert "will behave differently" in recovered.notes[1]
    assert (compiled.way, compiled.bits) == ("compiled", 32)
    assert run_brainfuck(compiled.brainfuck) == run_piet(graph)


def test_brainfuck_to_piet_and_compiled_back():
    source = "<,[>+>++<<-]>.>.<<<-."
    assert run_brainfuck(compile_graph(graph_of(source)), b"!") == run_brainfuck(source, b"!")
