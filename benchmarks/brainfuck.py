"""The Brainfuck interpreter against beef, and exact translations against their pictures.

python -m benchmarks.brainfuck interpreter
python -m benchmarks.brainfuck translations
python -m benchmarks.brainfuck growth

Every time is the CPU time of a whole process, start-up included.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from glassnet.data.codels import read_codels, to_picture
from glassnet.piet.compiler import compile_brainfuck
from glassnet.piet.exact.translation import translate
from glassnet.piet.graph import LazyGraph
from tests.piet.exact.programs import assemble
from tests.piet.peers import HELLO

PROGRAMS = Path(__file__).resolve().parents[2] / "shared/data/piet/programs"
PIET = [sys.executable, "-m", "glassnet", "piet"]

# Counts the primes below its input by trial division. The stack is: count, candidate, divisor.
COUNT_PRIMES = """
    1 not in_number
    candidate: 1 subtract duplicate 1 greater switch>done,start
    start: 1
    divisor: 1 add 2 1 roll duplicate 3 2 roll duplicate 3 1 roll duplicate multiply
             2 1 roll greater switch>divide,prime
    divide: 2 1 roll duplicate 3 2 roll duplicate 3 1 roll mod not switch>divisor,composite
    composite: pop noop>candidate
    prime: pop 2 1 roll 1 add 2 1 roll noop>candidate
    done: pop out_number
"""

# The innermost loop holds another, so no optimiser of the usual kind can take it away.
NESTED_LOOPS = "++++++++++[>-[>-[>-[>+>[-]<<-]<-]<-]<-]>>>>."


def timed(command, given=b"", check=True):
    before = os.times()
    output = subprocess.run(command, input=given, capture_output=True, check=check).stdout
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system, output


def timed_beef(source, given):
    output = source.with_suffix(".out")  # on stdout, beef changes bytes that are not UTF-8
    return timed(["beef", "-o", output, source], given)[0], output.read_bytes()


def interpreter(folder, only):
    programs = {
        "primes": (translate(assemble(COUNT_PRIMES)).brainfuck, b"4500"),
        "loops": (NESTED_LOOPS, b""),
    }
    for name in [only] if only else programs:
        text, given = programs[name]
        source = folder / f"{name}.bf"
        source.write_text(text, encoding="ascii")
        ours, output = timed([*PIET, "run", source], given)
        theirs, expected = timed_beef(source, given)
        assert output == expected, name
        ratio = theirs / ours
        print(f"{name}: glassnet {ours:.2f} s, beef {theirs:.1f} s, {ratio:.0f} times; {output}")


def translations(folder):
    with (PROGRAMS / "manifest.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    print("program              moves  characters  picture  translation  ratio    beef")
    for row in rows:
        picture, source = PROGRAMS / row["file"], folder / "translation.bf"
        input_file = picture.with_suffix(".in")
        given = input_file.read_bytes() if input_file.exists() else b""
        graph = LazyGraph(read_codels(picture, int(row["codel_size"]))).whole()
        size = source.write_text(translate(graph).brainfuck, encoding="ascii")
        run_picture = [*PIET, "run", picture, "--codel-size", row["codel_size"]]
        original, expected = timed(run_picture, given)
        translated, output = timed([*PIET, "run", source], given)
        under_beef, beef_output = timed_beef(source, given)
        assert output == beef_output == expected, picture.name
        print(
            f"{picture.stem:<18}{len(graph.nodes):>8,}{size:>12,}{original:>7.2f} s"
            f"{translated:>11.2f} s{translated / original:>7.1f}{under_beef:>6.2f} s"
        )


def growth(folder):
    """Ever longer pictures, compiled as if they had been painted. The last is past the limit."""
    picture = folder / "long.png"
    for copies in (3, 30, 300):
        codels = compile_brainfuck(f",{HELLO}" * copies).codels
        to_picture(codels).save(picture)
        seconds, text = timed([*PIET, "translate", picture, "--no-recover"], check=False)
        result = f"{len(text):,} characters" if text else "refused"
        print(f"{codels.shape[1]:>8,} codels wide {seconds:5.1f} s  {result}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["interpreter", "translations", "growth"])
    parser.add_argument("--only", choices=["primes", "loops"], help="one interpreter program")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "empty.bf").touch()
        timed([*PIET, "run", folder / "empty.bf"])  # the first run ever compiles the loop
        if arguments.what == "interpreter":
            interpreter(folder, arguments.only)
        else:
            {"translations": translations, "growth": growth}[arguments.what](folder)


if __name__ == "__main__":
    main()
