"""`glassnet piet`, and its commands that run and compile programs."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

import typer

from glassnet.cli.console import note
from glassnet.cli.help import App
from glassnet.cli.options import argument, flag, option, output_option
from glassnet.cli.piet import training, translate
from glassnet.errors import GlassnetError
from glassnet.files import check_writable

if TYPE_CHECKING:
    from glassnet.data.codels import Codels

OUT_OF_STEPS = 3  # the exit status when --max-steps ends a run

app = App("Run Piet pictures, and translate them to and from Brainfuck.", "run hello.png")


def run(
    file: Path = argument("FILE", "A Piet picture, or Brainfuck in .bf or .b."),
    codel_size: int | None = translate.CODEL_SIZE,
    max_steps: int | None = option("Stop after this many steps, with exit status 3.", min=0),
    trace: Path | None = option("Draw the path taken.", metavar="OUT.png"),
    eof: Literal["0", "255", "-1", "unchanged"] = option(
        "For Brainfuck: the cell's value once the input has ended.", default="0"
    ),
    unicode: bool = flag("--unicode", "For Piet: characters are code points, not bytes."),
) -> None:
    """Run a Piet picture or a Brainfuck program, on standard input and output."""
    from glassnet.piet.brainfuck.parser import BRAINFUCK_SUFFIXES, read_program

    is_brainfuck = file.suffix.lower() in BRAINFUCK_SUFFIXES
    if file.suffix.lower() == ".txt":
        raise GlassnetError(f"To run {file} as Brainfuck, end its name with .bf or .b.")
    if eof != "0" and (trace or not is_brainfuck):
        raise GlassnetError("--eof is for Brainfuck. It does not go with a picture or --trace.")
    if is_brainfuck and (unicode or codel_size):
        raise GlassnetError(f"--unicode and --codel-size are for pictures, and {file} is text.")
    if trace:
        _check_picture_output(trace, file)

    if not is_brainfuck:
        from glassnet.data.codels import read_codels

        halted = _run_picture(read_codels(file, codel_size), max_steps, unicode, trace)
    elif trace:
        from glassnet.piet.compiler import compile_brainfuck

        codels = compile_brainfuck(read_program(file)).codels
        note("A path needs a picture, so the program is compiled, and its steps are Piet's.")
        halted = _run_picture(codels, max_steps, unicode, trace)
    else:
        source = read_program(file)
        from glassnet.piet.brainfuck import interpreter

        end = "255" if eof == "-1" else eof
        halted = interpreter.run(source, *_streams(), eof=end, max_steps=max_steps).halted
    if not halted:
        note(f"Stopped at --max-steps {max_steps}. The program had not ended.")
        raise typer.Exit(OUT_OF_STEPS)


def compile_program(
    file: Path = argument("FILE.bf", "A Brainfuck program."),
    output: Path | None = output_option("The picture: PNG, GIF, PPM or BMP."),
    marked: bool = flag("--marked", "Paint a white line above each command's start."),
    codel_size: int = option("Pixels to the side of a codel.", default=1, min=1),
) -> None:
    """Compile Brainfuck to a Piet picture that behaves the same."""
    from glassnet.data.codels import PICTURE_SUFFIXES, save_picture, to_picture
    from glassnet.files import unused_path
    from glassnet.piet.brainfuck.parser import read_program
    from glassnet.piet.compiler import compile_brainfuck

    if file.suffix.lower() in PICTURE_SUFFIXES:
        raise GlassnetError(f"{file} is a picture. `glassnet piet translate` goes the other way.")
    source = read_program(file)
    output = output or unused_path(Path(f"{file.stem}.png"))
    _check_picture_output(output, file)
    picture = to_picture(compile_brainfuck(source, marked).codels, codel_size)
    save_picture(picture, output)
    note(f"Saved {output}: {picture.width:,} by {picture.height:,} pixels.")


NEURAL = "Train your own translator"
app.add(run, "hello.png")
app.add(compile_program, "hello.bf -o hello.png", name="compile")
app.add(translate.translate, "hello.png")
app.add(training.dataset, "-o pictures --count 300", under=NEURAL)
app.add(training.train, "pictures/unmarked", under=NEURAL)


def _streams() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, as bytes. Input that the shell has closed is input that ended."""
    if sys.stdout is None:
        raise GlassnetError("Standard output is closed, so the program has nowhere to write.")
    return sys.stdin.buffer if sys.stdin else io.BytesIO(), sys.stdout.buffer


def _run_picture(
    codels: "Codels", max_steps: int | None, unicode: bool, trace_file: Path | None
) -> bool:
    from glassnet.data.codels import BLACK, save_picture
    from glassnet.piet import interpreter
    from glassnet.piet.graph import LazyGraph
    from glassnet.piet.trace import Trace

    if codels[0, 0] == BLACK:
        note("The top left codel is black, so the program ends before it starts.")
    graph = LazyGraph(codels)
    trace = Trace(graph)
    try:
        return interpreter.run(
            graph,
            *_streams(),
            max_steps=max_steps,
            unicode=unicode,
            visit=trace.visit if trace_file else None,
        ).halted
    finally:  # the path matters most when a run goes wrong
        if trace_file:
            save_picture(trace.draw(codels), trace_file)


def _check_picture_output(output: Path, source: Path) -> None:
    from glassnet.data.codels import PICTURE_SUFFIXES

    if output.suffix.lower() not in PICTURE_SUFFIXES:
        raise GlassnetError(
            f"Cannot write {output}: end its name with one of {', '.join(PICTURE_SUFFIXES)}, "
            "the formats that keep colours exact."
        )
    check_writable(output, source)
