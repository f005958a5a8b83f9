"""Ways to run a program: glassnet's, and those of two independent tools."""

import io
import subprocess

from repiet.compiler import Compile

from glassnet.piet import interpreter
from glassnet.piet.brainfuck import interpreter as brainfuck
from glassnet.piet.graph import LazyGraph
from glassnet.piet.neural.programs import random_program

HELLO = (
    "++++++++[>++++[>++>+++>+++>+<<<<-]>+>+>->>+[<]<-]"
    ">>.>---.+++++++..+++.>>.<-.<.+++.------.--------.>>+.>++."
)
LONG_PROGRAMS = [
    (HELLO, b""),
    (">,[>,]<[.<]", b"a line to turn round"),
    ("<,[<,]>[.>]", b"and one stored leftwards"),
    (",>,<[>[->+>+<<]>>[-<<+>>]<<<-]>>.", b"\x0b\x1d"),  # a product that wraps
    ("++[>++" * 7 + "[>+<-]" + "<-]" * 7 + ">" * 8 + "-.", b""),
    ("-[.-]" + HELLO + "[-]" + ">" * 40 + HELLO, b""),
]


def run_picture(codels, given=b"", **options):
    """The output and the outcome."""
    output = io.BytesIO()
    outcome = interpreter.run(LazyGraph(codels), io.BytesIO(given), output, **options)
    return output.getvalue(), outcome


def run_beef(beef, source, given, folder):
    (folder / "program.bf").write_text(source, encoding="ascii")
    command = [beef, "-o", folder / "output", folder / "program.bf"]
    subprocess.run(command, input=given, check=True, timeout=60)
    return (folder / "output").read_bytes()


def run_repiet(picture, given=b""):
    """repiet reads a line for each character and crashes at the end, so it gets bytes instead."""
    code = Compile(str(picture), "py", 1, codel_size=1)
    code = code.replace(" a = input()\n psh(ord(a))\n", " psh(*read(1))\n")
    written = []
    names = {"read": io.BytesIO(given).read, "print": lambda value, **_: written.append(str(value))}
    exec(code, {"__name__": "__main__", **names})
    return "".join(written).encode("latin-1")


def halting_programs(rng, count):
    """Random programs of the top tier that print something and soon halt, with their inputs."""
    while count:
        source = random_program(rng, 3, rng.randint(4, 40))
        # beef takes the byte 255 for the end of the input.
        given = bytes(rng.randrange(255) for _ in range(rng.randrange(6)))
        output = io.BytesIO()
        halted = brainfuck.run(source, io.BytesIO(given), output, max_steps=2000).halted
        if halted and output.getvalue():
            count -= 1
            yield source, given
