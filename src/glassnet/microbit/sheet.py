"""The printable sheet: the network, what to do, and a card to cut out for each board."""

import ast
import itertools
from collections.abc import Iterable
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from glassnet.export.lowering import lower
from glassnet.microbit.icons import picture_of
from glassnet.microbit.kit import Files, Kit, short_name
from glassnet.microbit.layers import has_windows, switches
from glassnet.microbit.neurons import board_names
from glassnet.model import Model

_PAGE = Path(__file__).with_name("sheet.html")
_WIDTH, _MARGIN, _RADIUS, _TALLEST = 720, 130, 19, 12
_LONGEST_LABEL = 17
_MOST_TABLE_INPUTS, _MOST_TABLE_COLUMNS = 4, 12

_FLASH = "Plug in a board, and copy {} to the MICROBIT drive. The same file suits a V1 and a V2."
_ROLES = "Each board scrolls its short name when it starts, and again when you press B."
_MISSING = "A board that scrolls “?h0-1” is waiting for h0-1. Check that one's power and file."
_SEGMENTS = (
    "Lay the output boards out as a figure 8: a at the top, b to f clockwise from there, and g in"
    " the middle. Those that show 1 draw the digit."
)
_ANSWERS = {
    "bits": "An output board shows 0 or 1.",
    "class": "The output board of the winning class shows 1, and the others show 0.",
    "number": "The output board scrolls its number.",
    "numbers": "Each output board scrolls its number.",
}


def sheet(kit: Kit, model: Model) -> str:
    is_spread = kit.program == "neurons"
    meanings = [switch.name for switch in switches(model)], model.decoder.output_names()
    title = "XOR, learned" if kit.learns else f"A {model.network.name} network"
    title += f" on {len(kit.boards)} micro:bits" if is_spread else " on one micro:bit"
    facts = [f"Team {kit.team}"] if kit.team else []
    facts += [f"Radio channel {kit.channel}"] if is_spread else []
    return Template(_PAGE.read_text(encoding="utf-8")).substitute(
        title=title,
        facts=" · ".join(facts),
        diagram=_diagram(model, *meanings, named=is_spread),
        steps="".join(f"<li>{escape(step)}</li>" for step in _steps(kit, model)),
        table=_truth_table(kit, *meanings) if is_spread else "",
        cards=_cards(kit, *meanings) if is_spread else _icon_cards(kit, model),
    )


def _steps(kit: Kit, model: Model) -> list[str]:
    if kit.program != "neurons":
        return [_FLASH.format("board.hex"), *steps_for_use(kit, model)]
    starting = f"Switch on in any order. {_ROLES}"
    draws_digit = model.decoder.kind == "bits" and model.decoder.seven_segment
    placing = [_SEGMENTS] if draws_digit else []
    return [_FLASH.format("the file on its card"), *placing, starting, *steps_for_use(kit, model)]


def steps_for_use(kit: Kit, model: Model) -> list[str]:
    """What to do with boards that are running."""
    if kit.program != "neurons":
        return list(kit.steps)
    steps = []
    if kit.learns:
        steps.append(
            "The boards flicker while they learn, for a minute or two. They start again by"
            " themselves if they stall, and keep what they know without power. To make them"
            " forget, hold A on out0 while it starts."
        )
    playing = (
        "Press A on an input board to switch it between 0 and 1. The brighter a hidden neuron,"
        f" the higher its activation. {_ANSWERS[model.decoder.kind]}"
    )
    return [*steps, playing, _MISSING]


def _diagram(model: Model, inputs: list[str], outputs: list[str], named: bool) -> str:
    """Circles and wires. A very wide layer is drawn with a gap in its middle."""
    is_dense = not has_windows(model)
    shown = [each for each in lower(model.network) if is_dense or each.weights.size]
    sizes = (len(inputs), *(o.output.shape[-1] for o in shown))
    tallest = min(max(sizes), _TALLEST)
    pitch = 70 if tallest <= 4 else 44
    height, across = tallest * pitch + 30, max(_WIDTH - 2 * _MARGIN, 50 * len(sizes))
    wires, marks = [], []
    columns: list[list[tuple[float, float]]] = []
    for layer, names in enumerate(board_names(sizes)):
        x, drawn = _MARGIN + across * layer / (len(sizes) - 1), _drawn_places(len(names))
        points = []
        for row, place in enumerate(drawn):
            y = 15 + height / 2 + pitch * (row - (len(drawn) - 1) / 2)
            if place is None:
                marks.append(_text(x, y, "⋮"))
                continue
            points.append((x, y))
            marks.append(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{_RADIUS}"/>')
            marks.append(_text(x, y, short_name(names[place]) if named else ""))
            if layer == 0:
                marks.append(_text(x - _RADIUS - 6, y, inputs[place], "end"))
            elif layer == len(sizes) - 1:
                marks.append(_text(x + _RADIUS + 6, y, outputs[place], "start"))
        plural = "s" * (len(names) > 1)
        role = {0: f"input{plural}", len(sizes) - 1: f"output{plural}"}.get(layer, "hidden")
        marks.append(_text(x, 12, f"{len(names)} {role}" if len(sizes) < 9 else str(len(names))))
        columns.append(points)
    for operation, (before, after) in zip(shown, itertools.pairwise(columns), strict=True):
        lines: Iterable[Any] = itertools.product(before, after)
        if not operation.weights.size:  # A shortcut arches over the layers between.
            lines, earlier = zip(before, after, strict=True), columns[operation.inputs[1].number]
            for (a, b), (c, d) in zip(earlier, after, strict=True):
                wires.append(f"M{a:.0f} {b:.0f}Q{(a + c) / 2:.0f} {b - pitch:.0f} {c:.0f} {d:.0f}")
        wires += [f"M{a:.0f} {b:.0f}L{c:.0f} {d:.0f}" for (a, b), (c, d) in lines]
    return (
        f'<svg viewBox="0 0 {across + 2 * _MARGIN} {height}" role="img" aria-label="The network">'
        f'<path d="{"".join(wires)}"/>{"".join(marks)}</svg>'
    )


def _drawn_places(size: int) -> list[int | None]:
    if size <= _TALLEST:
        return list(range(size))
    return [*range(_TALLEST // 2), None, *range(size - _TALLEST // 2 + 1, size)]


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    short = text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{escape(short)}</text>'


def _truth_table(kit: Kit, inputs: list[str], outputs: list[str]) -> str:
    """A row for each way to set the inputs, and a column to fill in for each other board."""
    if len(inputs) > _MOST_TABLE_INPUTS or len(kit.boards) > _MOST_TABLE_COLUMNS:
        return ""
    meanings = [*inputs, *["dim or bright"] * (len(kit.boards) - len(inputs + outputs)), *outputs]
    headings = "".join(
        f"<th>{short_name(name)}<small>{escape(meaning)}</small></th>"
        for name, meaning in zip(kit.boards, meanings, strict=True)
    )
    blanks = "<td></td>" * (len(kit.boards) - len(inputs))
    rows = "".join(
        f"<tr>{''.join(f'<td>{bit}</td>' for bit in bits)}{blanks}</tr>"
        for bits in itertools.product((0, 1), repeat=len(inputs))
    )
    table = f"<table><tr>{headings}</tr>{rows}</table>"
    return f"<h2>Try every row, and write what each board shows</h2>{table}"


def _cards(kit: Kit, inputs: list[str], outputs: list[str]) -> str:
    cards = []
    team = f" · team {kit.team}" if kit.team else ""
    for name, files in kit.boards.items():
        role, place = name.partition("-")[0], int(name.rpartition("-")[2])
        meaning = {"input": inputs, "output": outputs}.get(role)
        lines = [escape(meaning[place])] if meaning else []
        lines += ["Button A: 0 or 1"] if role == "input" else _neuron_lines(kit, files)
        cards.append(
            f'<div class="card"><b>{short_name(name)}</b>{team}<code>{name}.hex</code>'
            f"{'<br>'.join(lines)}</div>"
        )
    return f'<h2>Which file goes on which board</h2><div class="cards">{"".join(cards)}</div>'


def _icon_cards(kit: Kit, model: Model) -> str:
    if not kit.icons:
        return ""
    cards = []
    for name, icon in zip(model.decoder.output_names(), kit.icons, strict=True):
        lit = (i for i, digit in enumerate(picture_of(icon).replace(":", "")) if digit != "0")
        dots = "".join(f"M{i % 5} {i // 5}h.8v.8h-.8z" for i in lit)
        style = "width:4em;display:block;margin:0 0 .4em"
        picture = f'<path d="{dots}" style="fill:currentColor;stroke:none"/>'
        cards.append(
            f'<div class="card"><svg viewBox="0 0 5 5" style="{style}" role="img"'
            f' aria-label="{icon}">{picture}</svg>{escape(name)}</div>'
        )
    return f'<h2>Which icon is which</h2><div class="cards">{"".join(cards)}</div>'


def _neuron_lines(kit: Kit, files: Files) -> list[str]:
    """The figures come from the board's own settings, so that the card cannot disagree."""
    statements = (s for s in ast.parse(files["settings.py"]).body if isinstance(s, ast.Assign))
    settings = {ast.unparse(s.targets[0]): s.value for s in statements}
    figures, activation = (ast.literal_eval(settings[name]) for name in ("WEIGHTS", "ACTIVATION"))
    *weights, bias = (f"{weight:.2f}".replace("-", "\N{MINUS SIGN}") for weight in figures)
    start = "Starting weights" if kit.learns else "Weights"
    return [f"{start} {', '.join(weights)}", f"Bias {bias}, {activation}"]
