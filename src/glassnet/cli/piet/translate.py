"""`glassnet piet translate`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glassnet.cli.console import JsonOption, note, show, show_json
from glassnet.cli.options import option
from glassnet.errors import GlassnetError

if TYPE_CHECKING:
    from glassnet.data.codels import Codels
    from glassnet.piet.answers import Answer

CodelSizeOption = Annotated[
    int | None, typer.Option(min=1, help="Pixels to the side of a codel. Guessed if not given.")
]
Method = Literal["neural", "exact"]


def translate(
    pictures: Annotated[list[Path], typer.Argument(metavar="PICTURE...", help="Piet programs.")],
    method: Annotated[
        Method | None, option("The network, or rules. By default, the best answer.")
    ] = None,
    model: Annotated[
        Path | None, option("A network from `piet train`, not the shipped one.")
    ] = None,
    bits: Annotated[
        int | None, option("Bits in a compiled translation's integers: 32 unless given.")
    ] = None,
    no_recover: Annotated[
        bool, option("Compile the picture even if its source can be found.", "--no-recover")
    ] = False,
    codel_size: CodelSizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the Brainfuck for each picture, one to a line."""
    from glassnet.data.codels import read_codels

    answer_for = _translator(method, model, bits, not no_recover)
    entries = []
    for picture in pictures:
        try:
            codels = read_codels(picture, codel_size)
            answer = _naming(picture, answer_for, codels)
        except GlassnetError as error:
            note(f"Error: {error}")
            entries.append(_failure(picture, error))
            if len(pictures) > 1 and not as_json:
                show()  # so that line n is still picture n
            continue
        entries.append(_entry(picture, answer))
        for text in answer.notes:
            note(f"{picture}: {text}")
        if not as_json:
            show(answer.brainfuck)
    if as_json:
        show_json(entries)
    if any("error" in entry for entry in entries):
        raise typer.Exit(2)


def _translator(
    method: Method | None, model: Path | None, bits: int | None, recover_source: bool
) -> Callable[["Codels"], "Answer"]:
    from glassnet.piet.answers import best_answer, exact_answer, neural_answer
    from glassnet.piet.graph import LazyGraph

    if model and (method == "exact" or not recover_source):
        raise GlassnetError("--model is for the network, not for --method exact or --no-recover.")
    if method == "neural" and (bits is not None or not recover_source):
        raise GlassnetError("--bits and --no-recover are for --method exact, not the network.")
    if method != "neural" and not model:
        return lambda codels: exact_answer(LazyGraph(codels), bits, recover_source)

    from glassnet.piet.neural.reading import Reader

    reader = Reader(model)
    if method == "neural":
        return lambda codels: neural_answer(reader.read(codels), LazyGraph(codels))
    return lambda codels: best_answer(reader.read(codels), LazyGraph(codels), bits)


def _naming(
    picture: Path, answer_for: Callable[["Codels"], "Answer"], codels: "Codels"
) -> "Answer":
    """Work on codels knows no file, so its errors get the name here."""
    try:
        return answer_for(codels)
    except GlassnetError as error:
        raise GlassnetError(f"{picture}: {error}") from error


def _entry(picture: Path, answer: "Answer") -> dict[str, object]:
    return {
        "file": str(picture),
        "brainfuck": answer.brainfuck,
        "confidence": answer.confidence,
        "verified": answer.verified,
        "method": "neural" if answer.way == "neural" else "exact",
        "way": answer.way,
        "bits": answer.bits,
        "notes": answer.notes,
    }


def _failure(picture: Path, error: GlassnetError) -> dict[str, object]:
    return {
        "file": str(picture),
        "brainfuck": None,
        "confidence": 0.0,
        "verified": False,
        "error": str(error),
    }
