"""`glassnet piet translate`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import typer

from glassnet.cli.console import note, note_error, show, show_json, with_flags
from glassnet.cli.options import JSON, argument, flag, option
from glassnet.errors import GlassnetError, about
from glassnet.notes import Note

if TYPE_CHECKING:
    from glassnet.data.codels import Codels
    from glassnet.piet.exact.translation import Translation

CODEL_SIZE = option("Pixels to the side of a codel. Guessed if not given.", min=1)
Method = Literal["neural", "exact"]


def translate(
    pictures: list[Path] = argument("PICTURE...", "Piet programs."),
    method: Method | None = option("The network, or rules. By default, the best answer."),
    model: Path | None = option("A network from `piet train`, not the shipped one."),
    bits: int | None = option("Bits in a compiled translation's integers: 32 unless given."),
    no_recover: bool = flag("--no-recover", "Compile the picture even if its source can be found."),
    codel_size: int | None = CODEL_SIZE,
    as_json: bool = JSON,
) -> None:
    """Print the Brainfuck for each picture, one to a line."""
    from glassnet.data.codels import read_codels

    answer_for = _translator(method, model, bits, not no_recover)
    entries = []
    for picture in pictures:
        try:
            codels = read_codels(picture, codel_size)
            with about(picture):
                answer = answer_for(codels)
        except GlassnetError as error:
            note_error(error)
            entries.append(_failure(picture, error))
            if len(pictures) > 1 and not as_json:
                show()  # so that line n is still picture n
            continue
        entries.append(_entry(picture, answer))
        note(*(Note(f"{picture}: ", text) for text in answer.notes))
        if not as_json:
            show(answer.brainfuck)
    if as_json:
        show_json(entries)
    if any("error" in entry for entry in entries):
        raise typer.Exit(2)


def _translator(
    method: Method | None, model: Path | None, bits: int | None, recover_source: bool
) -> Callable[["Codels"], "Translation"]:
    from glassnet.piet.answers import best_answer, neural_answer
    from glassnet.piet.exact import translation
    from glassnet.piet.graph import LazyGraph

    if model and (method == "exact" or not recover_source):
        raise GlassnetError("--model is for the network, not for --method exact or --no-recover.")
    if method == "neural" and (bits is not None or not recover_source):
        raise GlassnetError("--bits and --no-recover are for --method exact, not the network.")
    if method != "neural" and not model:
        return lambda codels: translation.translate(LazyGraph(codels), bits, recover_source)

    from glassnet.piet.neural.reading import Reader

    reader = Reader(model)
    if method == "neural":
        return lambda codels: neural_answer(reader.read(codels), LazyGraph(codels))
    return lambda codels: best_answer(reader.read(codels), LazyGraph(codels), bits)


def _entry(picture: Path, answer: "Translation") -> dict[str, object]:
    return {
        "file": str(picture),
        "brainfuck": answer.brainfuck,
        "confidence": answer.confidence,
        "verified": answer.verified,
        "method": "neural" if answer.way == "neural" else "exact",
        "way": answer.way,
        "bits": answer.bits,
        "notes": [*map(with_flags, answer.notes)],
    }


def _failure(picture: Path, error: GlassnetError) -> dict[str, object]:
    return {
        "file": str(picture),
        "brainfuck": None,
        "confidence": 0.0,
        "verified": False,
        "error": with_flags(error.note),
    }
