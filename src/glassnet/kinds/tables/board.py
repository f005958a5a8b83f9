"""A model of rows on one board. The rows are typed over USB, or are its switches."""

import re
from collections.abc import Iterator

import numpy as np

from glassnet.data.columns import PlainColumn
from glassnet.errors import GlassnetError
from glassnet.export.columns import inputs_of, is_too_fine_for_a_board, missing_code, number_columns
from glassnet.kinds.tables.sentences import without_text
from glassnet.microbit import single
from glassnet.microbit.kit import Kit
from glassnet.microbit.layers import switches
from glassnet.microbit.simulator.player import PATIENCE, Player
from glassnet.microbit.simulator.samples import Row, as_typed, random_row
from glassnet.microbit.sources import Setting, answer_settings, program_files, source
from glassnet.model import Model


def build(model: Model, own_main: bytes | None) -> Kit:
    encoder, decoder = model.encoder, model.decoder
    columns = without_text(encoder, "a micro:bit")
    names = [column.name for column in columns]
    settings = [*answer_settings(decoder), Setting("COLUMNS", len(names))]
    if encoder.has_switches and decoder.kind == "bits" and decoder.size <= single.DOTS:
        name, steps = "switches", single.switch_steps(len(names))
        files = program_files("single/switches_main", "single/switches", "single/model")
        strokes = single.strokes_for(decoder.size, decoder.seven_segment)
        settings += single.switch_settings(len(names), switches(model)[0][1:], strokes)
    else:
        name, senses = "rows", sorted(names) == ["x", "y", "z"]
        typing = "To ask about a row, type it in a serial terminal (115200 baud): "
        steps = ("Move the board, and it shows its answer.",) * senses + (
            typing + ", ".join(names),
        )
        files = program_files("single/rows", "single/model", "single/lines")
        settings += [Setting("INPUTS", encoder.shape[0]), Setting("USES_ACCELEROMETER", senses)]
    if any(column.kind == "category" and column.hashing for column in encoder.fields):
        files["hashing.py"] = source("single/hashing")
    files["columns.txt"] = "".join(map(_column_lines, columns)).encode()
    row = (48 if name == "rows" and own_main is None else 8) * len(names)  # typed, it is text too
    heap = 8 * encoder.shape[0], row + 5 * max(map(len, files["columns.txt"].splitlines()))
    return single.dense_kit(model, single.Program(name, files, settings, steps, *heap), own_main)


def _column_lines(column: PlainColumn) -> str:
    name = " ".join(column.name.split())
    if column.kind == "category" and column.hashing:
        letters = " ".join(column.hashing.letters)
        letters = letters if column.is_cased else re.sub("[A-Z]", "", letters)  # as a board does
        code = f"h{column.hashing.salt:06} {letters}"
        return f"{name}\t{column.width}\t{code}\n" + "".join(f"\t{h}\t\n" for h in column.hashes)
    if column.kind == "category":
        is_cased = column.is_cased
        lines = [_spellings(" ".join(text.split()), is_cased) for text in column.categories]
        return "\n".join([f"{name}\t{len(lines)}\t{'A' if is_cased else 'a'}", *lines, ""])
    if is_too_fine_for_a_board(column):
        raise GlassnetError(
            f"The column {column.name!r} is about {column.centre:g} but varies by only"
            f" {column.scale:g}, which a micro:bit's six digits cannot follow. Subtract a round"
            " number from it, or leave it out, and train again."
        )
    lines = []
    for period, empty, base, pieces in inputs_of(column, np.dtype(np.float64)):
        for i, piece in enumerate(pieces.tolist() or [[0, 0, 0, 0]]):
            start = "+0 0" if i else f"{empty:.6g} {base:.6g}"
            lines.append(" ".join([start, *(f"{figure:.7g}" for figure in (period, *piece))]))
    return "\n".join([f"{name}\t{len(lines)}\t{missing_code(column):.8g}", *lines, ""])


def _spellings(category: str, is_cased: bool) -> str:
    """Each between tabs, as a board has them: it puts only A to Z in lower case."""
    forms = [category, category + ".0"] if category.lstrip("-").isdecimal() else [category]
    forms += [category.removesuffix(".0")]
    if not is_cased:
        cases = (*forms, category.lower(), category.upper(), category.title())
        forms = [text.encode().lower().decode() for text in cases]
    return "".join(f"\t{text}" for text in dict.fromkeys(forms) if text) + "\t"


def play(player: Player, model: Model) -> Iterator[bool]:
    yield from player.wait(lambda: "ready" in player.board.printed, PATIENCE)
    for _ in range(player.changes + 1):
        row = random_row(model, player.rng)
        line, start = as_typed(row), player.room.clock.now
        player.board.printed.clear()
        player.board.type(f"{line}\n".encode())
        yield from player.wait(lambda: bool(player.said("answer")), PATIENCE)
        said = "".join(player.said("answer")[-1:])
        player.record(line, said, start, bool(said) and _agrees(model, row, said))


def _agrees(model: Model, row: Row, said: str) -> bool:
    encoder, decoder = model.encoder, model.decoder
    if encoder.has_switches:  # which would refuse numbers outside 0 to 1
        inputs = np.hstack(
            [c.encode(np.array([row[c.name]])) for c in number_columns(encoder.fields)]
        )
    else:
        inputs = encoder.from_values([*row.values()]).inputs
    wanted = decoder.decode(model.outputs(inputs)).tolist()[0]
    if decoder.quantities:
        gaps = np.abs(np.array(said.strip("[]").split(","), float) - wanted)
        return bool((gaps <= [0.001 * amount.scale for amount in decoder.quantities]).all())
    return said == " ".join(str(wanted).splitlines())  # as in classes.txt
