"""Programs that people painted, against what npiet prints and under an outside interpreter."""

import csv
import functools
import subprocess

import pytest

from glassnet.data.codels import read_codels
from glassnet.piet.exact.machine.dispatch import overflow_message
from glassnet.piet.exact.translation import translate
from tests.piet.exact.programs import run_brainfuck, run_piet
from tests.piet.painting import build_graph

OTHER_INPUTS = {
    "adder": [b"-40 15", b"1000000000\n1147483647\n", b""],
    "bf_interpreter": [b"++++++++[>++++++++<-]>+.+.|", b",>,.<.|ab"],
    "euclid": [b"1071 462", b"2147483647 65536"],
    "factorial": [b"1", b"12"],
    "power": [b"2 30", b"-3 7"],
    "primetest2": [b"91", b"997"],
    "tictactoe": [b"4 4 0 9 2 6 3 5 1 7 8"],
}


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "piet" / "programs"


@pytest.fixture(scope="module")
def graphs(folder):
    with (folder / "manifest.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return {
        (folder / row["file"]).stem: build_graph(
            read_codels(folder / row["file"], int(row["codel_size"]))
        )
        for row in rows
    }


@pytest.fixture(scope="module")
def translation(graphs):
    return functools.cache(lambda name, bits=32: translate(graphs[name], bits).brainfuck)


def test_each_prints_what_npiet_prints_here_and_under_beef(
    folder, graphs, translation, program, tmp_path
):
    assert len(graphs) >= 18
    for name in graphs:
        input_file, expected = folder / f"{name}.in", (folder / f"{name}.out").read_bytes()
        given = input_file.read_bytes() if input_file.exists() else b""
        assert run_brainfuck(translation(name), given) == expected, name

        source, output = tmp_path / f"{name}.bf", tmp_path / f"{name}.out"
        source.write_text(translation(name), encoding="ascii")
        subprocess.run([program("beef"), "-o", output, source], input=given, check=True)
        assert output.read_bytes() == expected, name


@pytest.mark.parametrize("name", OTHER_INPUTS)
def test_other_inputs(graphs, translation, name):
    for given in OTHER_INPUTS[name]:
        assert run_brainfuck(translation(name), given) == run_piet(graphs[name], given)


def test_a_factorial_that_outgrows_32_bits_asks_for_more(translation):
    assert run_brainfuck(translation("factorial"), b"13") == overflow_message(32)
    assert run_brainfuck(translation("factorial", 64), b"20") == b"2432902008176640000"
