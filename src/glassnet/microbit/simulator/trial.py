"""Play with virtual boards as a class would, and check every answer against the model."""

import itertools
import random
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np

from glassnet.export.quantise import quantise
from glassnet.kinds.recordings import movements
from glassnet.kinds.recordings.board import name_on_board
from glassnet.kinds.recordings.collection import RATE, Recording
from glassnet.kinds.recordings.watching import rules_of
from glassnet.microbit import usb
from glassnet.microbit.kit import Kit
from glassnet.microbit.layers import has_windows, switches
from glassnet.microbit.simulator.board import VirtualBoard
from glassnet.microbit.simulator.room import Room, VirtualPort
from glassnet.microbit.simulator.samples import Row, as_typed, random_pictures, random_row
from glassnet.model import Model
from glassnet.nn import Array

Verdict = Literal["right", "wrong", "stuck"]

PATIENCE = 30_000  # milliseconds without an answer, after which the boards count as stuck
TIME_TO_LEARN = 1_200_000
_USUAL_CHANGES = 15
_LOOK_EVERY = 10
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Answer:
    inputs: str
    outputs: list[float] | str  # the values printed, or a class's name
    seconds: float
    verdict: Verdict


@dataclass
class Report:
    team: int | None
    learning_seconds: float | None = None
    answers: list[Answer] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)  # by a program that has no answers to check


def run_trials(
    room: Room,
    kits: list[Kit],
    changes: int | None = None,
    on_progress: Callable[[float], None] = lambda fraction: None,
    recordings: Sequence[Recording] = (),
) -> list[Report]:
    """All the teams play at once. Each gets a first answer, and then one for each change.

    A board of gestures goes through the `recordings` instead, if there are any. They are in g.
    """
    players = [_Player(room, kit, changes, recordings) for kit in kits]
    games = [player.play() for player in players]
    while games:
        room.clock.run(_LOOK_EVERY)
        room.check_running()
        games = [game for game in games if next(game, False)]
        on_progress(min(len(p.report.answers) / (p.changes + 1) for p in players))
    return [player.report for player in players]


class _Player:
    """Its generators yield True whenever they wait for the boards."""

    def __init__(
        self, room: Room, kit: Kit, changes: int | None, recordings: Sequence[Recording]
    ) -> None:
        self.room, self.kit, self.recordings = room, kit, recordings
        self.boards = room.add(kit)
        self.report = Report(kit.team)
        self.rng = random.Random(room.rng.random())
        self.inputs = 0 if kit.model is None else len(switches(kit.model))
        is_small = kit.program in ("neurons", "switches") and self.inputs <= 4
        self.changes = (
            (2**self.inputs - 1 if is_small else _USUAL_CHANGES) if changes is None else changes
        )
        self.changes = len(recordings) - 1 if recordings else self.changes
        self._tries_every_row = is_small and changes is None
        self._last = list(self.boards.values())[-1]
        self._cursor = 0

    def play(self) -> Iterator[bool]:
        model = self.kit.model
        if model is not None and self.recordings:
            yield from self._replay(model)
        elif model is None or self.kit.program == "own":
            yield from self._wait(lambda: False, 5000)
            self.report.printed = list(self._last.printed)
        elif self.kit.program == "rows":
            yield from self._type_rows(model)
        elif self.kit.program == "gestures":
            yield from self._swing(model)
        elif self.kit.program == "pictures":
            yield from self._send_pictures(model)
        else:
            yield from self._press_buttons(model)

    def _wait(self, condition: Callable[[], bool], milliseconds: float) -> Iterator[bool]:
        end = self.room.clock.now + milliseconds
        while not condition() and self.room.clock.now < end:
            yield True

    def _record(self, inputs: str, outputs: list[float] | str, start: float, right: bool) -> None:
        verdict: Verdict = "right" if right else "wrong" if outputs else "stuck"
        seconds = round((self.room.clock.now - start) / 1000, 2)
        self.report.answers.append(Answer(inputs, outputs, seconds, verdict))

    def _press_buttons(self, model: Model) -> Iterator[bool]:
        outputs = [b for name, b in self.boards.items() if name.startswith(("output", "board"))]
        if self.kit.learns:
            yield from self._wait(lambda: bool(_said(self._last, "learned")), TIME_TO_LEARN)
            if _said(self._last, "learned"):
                self.report.learning_seconds = round(self.room.clock.now / 1000, 1)
        bits = [0] * self.inputs
        for switch in itertools.chain([None], self._switches_to_change()):
            if switch is not None:
                bits[switch] ^= 1
                for board in outputs:
                    board.printed.clear()
                yield from self._toggle(switch)
            start = self.room.clock.now
            yield from self._wait(lambda: all(_said(b, "output") for b in outputs), PATIENCE)
            answers = [_said(board, "output") for board in outputs]
            values = (
                [float(v) for said in answers for v in said[-1].split()] if all(answers) else []
            )
            self._record(
                "".join(map(str, bits)), values, start, self._is_right(model, bits, values)
            )
            if not values:
                return

    def _switches_to_change(self) -> Iterator[int]:
        for step in range(1, self.changes + 1):
            gray_code = (step & -step).bit_length() - 1  # which visits every row once
            yield gray_code if self._tries_every_row else self.rng.randrange(self.inputs)

    def _toggle(self, switch: int) -> Iterator[bool]:
        if self.kit.program == "neurons":
            self.boards[f"input-{switch}"].buttons["a"].press()
        elif self.inputs == 2:
            self._last.buttons["ab"[switch]].press()
        else:
            for _ in range((switch - self._cursor) % self.inputs):
                self._last.buttons["b"].press()
            self._cursor = switch
            yield from self._wait(lambda: False, 100)
            self._last.buttons["a"].press()

    def _is_right(self, model: Model, bits: list[int], values: list[float]) -> bool:
        if self.kit.learns:
            return [round(value) for value in values] == [bits[0] ^ bits[1]]
        levels = [s.on if bit else s.off for s, bit in zip(switches(model), bits, strict=True)]
        wanted = model.outputs(np.array(levels, np.float32).reshape(1, *model.encoder.shape))
        wanted = model.decoder.decode(wanted) if model.decoder.kind == "number" else wanted[0]
        return len(values) == len(wanted) and np.allclose(values, wanted, atol=_TOLERANCE)

    def _type_rows(self, model: Model) -> Iterator[bool]:
        yield from self._wait(lambda: "ready" in self._last.printed, PATIENCE)
        for _ in range(self.changes + 1):
            row = random_row(model, self.rng)
            line, start = as_typed(row), self.room.clock.now
            self._last.printed.clear()
            self._last.type(f"{line}\n".encode())
            yield from self._wait(lambda: bool(_said(self._last, "answer")), PATIENCE)
            said = "".join(_said(self._last, "answer")[-1:])
            self._record(line, said, start, bool(said) and _agrees(model, row, said))

    def _send_pictures(self, model: Model) -> Iterator[bool]:
        port = VirtualPort(self.room, self._last)
        usb.ask_for_encoder(port)
        run = quantise(model).predict if has_windows(model) else model.outputs
        for label, pixels in itertools.islice(random_pictures(model, self.rng), self.changes + 1):
            start, said = self.room.clock.now, usb.send_picture(port, pixels).name
            outputs: Any = run(np.asarray(model.encoder.encode(pixels)))
            wanted = model.decoder.decode(outputs)[0]
            self._record(label, said, start, said == str(wanted))
            yield True

    def _move(self, readings: Array) -> Iterator[bool]:
        for values in movements.in_milli_g(readings):
            self._last.accelerometer.values = values
            yield from self._wait(lambda: False, 1000 / RATE - 1)

    def _replay(self, model: Model) -> Iterator[bool]:
        """A movement must be named once, and whatever stands for doing nothing, never."""
        encoder, held, printed = model.encoder, movements.FLAT, self._last.printed
        assert encoder.kind == "recording"
        rules = rules_of(encoder, model.decoder.size)
        names = map(name_on_board, model.decoder.output_names())
        quiet = {name for name, rule in zip(names, rules, strict=True) if not rule.moving}
        yield from self._move(movements.rest(held, encoder.length))
        for readings, label, place in self.recordings:
            yield from self._move(movements.lead_in(readings, held, encoder.length))
            start, played = self.room.clock.now, movements.played(readings, encoder.length)
            if self.kit.program != "own":
                printed.clear()
            for _ in self._move(played):
                yield True
                start += _LOOK_EVERY * bool(printed)  # The wait for its answer is over.
            held, name = played[-1], name_on_board(str(label))
            if self.kit.program == "own":
                self.report.printed = list(printed)
                continue
            # A pose is announced on arrival, which may be before its recording or after another's.
            said = [word for word in _said(self._last, "gesture") if word not in quiet]
            is_right = said == ([] if name in quiet else [name])
            self._record(place, ", ".join(said) or "nothing", start, is_right)

    def _swing(self, model: Model) -> Iterator[bool]:
        """With no recordings, the board's own arithmetic is checked on made-up movements."""
        encoder, rng = model.encoder, np.random.default_rng(self.rng.getrandbits(32))
        assert encoder.kind == "recording"
        yield from self._move(movements.rest(movements.FLAT, encoder.length))
        for number in range(1, self.changes + 2):
            start, readings = self.room.clock.now, movements.made_up(encoder.length, rng)
            yield from self._move(readings)
            series = np.column_stack([readings, np.linalg.norm(readings, axis=1)])
            rings = [array("h", row) for row in (1000 * series.T).round().astype(int).tolist()]
            sensor = SimpleNamespace(rings=rings, start=0, listen=lambda: None)
            outputs = self._last.modules["layers"].run(sensor)
            wanted = model.outputs(encoder.scaled(encoder.features([readings])))[0]
            said = model.decoder.output_names()[int(np.argmax(outputs))]
            is_right = len(outputs) == len(wanted) and np.allclose(outputs, wanted, atol=0.02)
            self._record(f"made-up swing {number}", said, start, is_right)


def _said(board: VirtualBoard, word: str) -> list[str]:
    return [line[len(word) + 1 :] for line in board.printed if line.startswith(f"{word} ")]


def _agrees(model: Model, row: Row, said: str) -> bool:
    encoder, decoder = model.encoder, model.decoder
    if encoder.kind == "numbers":  # A model of switches would refuse numbers outside 0 to 1.
        inputs = (np.array([list(row.values())], np.float32) - encoder.centre) / encoder.scale
    else:
        inputs = np.asarray(encoder.encode([row]))
    wanted = decoder.decode(model.outputs(inputs)).tolist()[0]
    if decoder.kind == "number":
        return bool(abs(float(said) - wanted) <= 0.001 * decoder.scale)
    return said == str(wanted)
