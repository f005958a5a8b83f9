"""Play with virtual boards as a class would, and check every answer against the model."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from glassnet.microbit.kit import Kit
from glassnet.microbit.layers import switches
from glassnet.microbit.simulator.board import VirtualBoard
from glassnet.microbit.simulator.room import Room
from glassnet.model import Model

Verdict = Literal["right", "wrong", "stuck"]

PATIENCE = 30_000  # milliseconds without an answer, after which the boards count as stuck
TIME_TO_LEARN = 1_200_000
_USUAL_CHANGES = 15
LOOK_EVERY = 10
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


class Player:
    """One team's part. Its generators yield True whenever they wait for the boards."""

    def __init__(
        self, room: Room, kit: Kit, changes: int | None, recordings: Sequence[Any]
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
        self.board = list(self.boards.values())[-1]
        self._cursor = 0

    def said(self, word: str) -> list[str]:
        return _said(self.board, word)

    def wait(self, condition: Callable[[], bool], milliseconds: float) -> Iterator[bool]:
        end = self.room.clock.now + milliseconds
        while not condition() and self.room.clock.now < end:
            yield True

    def record(self, inputs: str, outputs: list[float] | str, start: float, right: bool) -> None:
        verdict: Verdict = "right" if right else "wrong" if outputs else "stuck"
        seconds = round((self.room.clock.now - start) / 1000, 2)
        self.report.answers.append(Answer(inputs, outputs, seconds, verdict))

    def press_buttons(self, model: Model) -> Iterator[bool]:
        outputs = [b for name, b in self.boards.items() if name.startswith(("output", "board"))]
        if self.kit.learns:
            yield from self.wait(lambda: bool(self.said("learned")), TIME_TO_LEARN)
            if self.said("learned"):
                self.report.learning_seconds = round(self.room.clock.now / 1000, 1)
        bits = [0] * self.inputs
        for switch in itertools.chain([None], self._switches_to_change()):
            if switch is not None:
                bits[switch] ^= 1
                for board in outputs:
                    board.printed.clear()
                yield from self._toggle(switch)
            start = self.room.clock.now
            yield from self.wait(lambda: all(_said(b, "output") for b in outputs), PATIENCE)
            answers = [_said(board, "output") for board in outputs]
            values = (
                [float(v) for said in answers for v in said[-1].split()] if all(answers) else []
            )
            self.record("".join(map(str, bits)), values, start, self._is_right(model, bits, values))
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
            self.board.buttons["ab"[switch]].press()
        else:
            for _ in range((switch - self._cursor) % self.inputs):
                self.board.buttons["b"].press()
            self._cursor = switch
            yield from self.wait(lambda: False, 100)
            self.board.buttons["a"].press()

    def _is_right(self, model: Model, bits: list[int], values: list[float]) -> bool:
        if self.kit.learns:
            return [round(value) for value in values] == [bits[0] ^ bits[1]]
        levels = [s.on if bit else s.off for s, bit in zip(switches(model), bits, strict=True)]
        wanted = model.outputs(np.array(levels, np.float32).reshape(1, *model.encoder.shape))
        wanted = np.ravel(model.decoder.decode(wanted) if model.decoder.quantities else wanted)
        return len(values) == len(wanted) and np.allclose(values, wanted, atol=_TOLERANCE)


def _said(board: VirtualBoard, word: str) -> list[str]:
    return [line[len(word) + 1 :] for line in board.printed if line.startswith(f"{word} ")]


def run_trials(
    room: Room,
    kits: list[Kit],
    changes: int | None = None,
    on_progress: Callable[[float], None] = lambda fraction: None,
    recordings: Sequence[Any] = (),
) -> list[Report]:
    """All the teams play at once. Each gets a first answer, and then one for each change.

    A board that senses its input goes through the `recordings` instead, if there are any.
    """
    players = [Player(room, kit, changes, recordings) for kit in kits]
    games = [_game(player) for player in players]
    while games:
        room.clock.run(LOOK_EVERY)
        room.check_running()
        games = [game for game in games if next(game, False)]
        on_progress(min(len(p.report.answers) / (p.changes + 1) for p in players))
    return [player.report for player in players]


def _game(player: Player) -> Iterator[bool]:
    model, program = player.kit.model, player.kit.program
    if model is None or (program == "own" and not player.recordings):
        yield from player.wait(lambda: False, 5000)  # It has no answers to check.
        player.report.printed = list(player.board.printed)
    elif program in ("neurons", "switches"):
        yield from player.press_buttons(model)
    else:
        yield from model.encoder.entry.part("board").play(player, model)
