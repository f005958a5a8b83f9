"""Play with virtual boards as a class would, and check every answer against the model."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from glassnet.microbit.kit import Kit
from glassnet.microbit.simulator.player import LOOK_EVERY, Player, Report
from glassnet.microbit.simulator.room import Room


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
        yield from player.watch()
    elif program in ("neurons", "switches"):
        yield from player.press_buttons(model)
    else:
        yield from model.encoder.entry.part("board").play(player, model)
