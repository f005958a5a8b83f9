"""Virtual boards that somebody is watching: run them a little, and say what there is to see."""

import time
from dataclasses import replace
from typing import Any, Literal

from glassnet.data.targets.segments import SEGMENT_NAMES, symbol_for
from glassnet.errors import GlassnetError
from glassnet.microbit import usb
from glassnet.microbit.kit import Files, Kit
from glassnet.microbit.simulator.air import Transmission
from glassnet.microbit.simulator.board import VirtualBoard
from glassnet.microbit.simulator.room import Room, VirtualPort
from glassnet.microbit.simulator.samples import as_typed, random_pictures, random_row
from glassnet.model import Model
from glassnet.nn import Array

Wire = tuple[str, str]  # sender, receiver
# What happened on a wire. Where several things did, the later in this list is shown.
Fate = Literal["repeat", "lost", "new"]
_FATES: tuple[Fate, ...] = ("repeat", "lost", "new")

_STEP = 10  # milliseconds
_LONGEST_TURN = 0.08  # seconds. A slow computer then shows slow boards, not a frozen page.
_LINES_SHOWN = 6


class LiveBoards:
    def __init__(self, kit: Kit, model: Model, wires: list[Wire], saved: dict[str, Files]) -> None:
        self._kit, self._model, self._room = kit, model, Room()
        flashed = {name: files | saved.get(name, {}) for name, files in kit.boards.items()}
        self._boards = self._room.add(replace(kit, boards=flashed))
        self._last = list(self._boards.values())[-1]
        self._pictures = random_pictures(model, self._room.rng)
        self._receivers = {name: [b for a, b in wires if a == name] for name in self._boards}
        self._delivered: dict[Wire, bytes] = {}
        self._fates: dict[Wire, Fate] = {}
        self._room.air.on_packet = self._note

    def run(self, milliseconds: float, loss: float) -> dict[str, Any]:
        clock, air = self._room.clock, self._room.air
        air.loss, self._fates = loss, {}
        end, deadline = clock.now + milliseconds, time.monotonic() + _LONGEST_TURN
        while clock.now < end and time.monotonic() < deadline:
            clock.run(min(_STEP, end - clock.now))
        self._room.check_running()
        lit = [board.display.text == "1" for board in self._boards.values()]
        return {
            "time": clock.now,
            "boards": {name: _look_at(board) for name, board in self._boards.items()},
            "packets": [(*wire, fate) for wire, fate in self._fates.items()],
            "sent": air.sent,
            "collided": air.collided,
            "serial": list(self._last.printed)[-_LINES_SHOWN:],
            "progress": self._progress(),
            "symbol": symbol_for(lit[-len(SEGMENT_NAMES) :]),
        }

    def press(self, name: str, button: str) -> None:
        self._board(name).buttons[button].press()

    def plug(self, name: str, is_in: bool) -> None:
        board = self._board(name)
        (board.plug_in if is_in else board.unplug)()

    def send_row(self, line: str | None) -> str:
        """Type a row over USB, or else a made-up one, and say what that was."""
        self._check_takes("rows")
        line = as_typed(random_row(self._model, self._room.rng)) if line is None else line
        self._last.type(f"{' '.join(line.splitlines())}\n".encode(errors="replace"))
        return line

    def send_picture(self, picture: tuple[str, Array] | None) -> tuple[str, Array]:
        """Send a picture, with its description, or else a sample."""
        self._check_takes("pictures")
        label, pixels = picture or next(self._pictures)
        port = VirtualPort(self._room, self._last)
        usb.ask_for_encoder(port)
        name, confidence = usb.send_picture(port, pixels)
        self._last.printed.append(f"answer {name} {confidence:.4f}")  # The port took the line.
        return label, pixels

    def written_files(self) -> dict[str, Files]:
        """What each board has saved since it was flashed."""
        return {
            name: dict(board.files.items() - self._kit.boards[name].items())
            for name, board in self._boards.items()
        }

    def close(self) -> None:
        self._room.close()

    def _check_takes(self, program: str) -> None:
        if self._kit.program != program:
            raise GlassnetError(f"These boards do not take {program}.")
        if not self._last.is_plugged_in:
            raise GlassnetError("The board is unplugged. Plug it in first.")

    def _progress(self) -> str:
        """How far boards that learn together have come, by the lesson that is being called."""
        link, lessons = (self._last.modules.get(name) for name in ("link", "lessons"))
        if lessons is None or link is None or link.message is None:
            return ""
        attempt, step = divmod(link.tags[-1], lessons.ATTEMPT)
        return "learned" if step == lessons.LEARNED else f"try {attempt}, step {step}"

    def _board(self, name: str) -> VirtualBoard:
        if name not in self._boards:
            raise GlassnetError(f"There is no board called {name}.")
        return self._boards[name]

    def _note(self, sent: Transmission) -> None:
        sender, heard = sent.sender.owner, {radio.owner for radio in sent.heard_by}
        for receiver in self._receivers[sender]:
            wire = (sender, receiver)
            fate: Fate = "lost"
            if receiver in heard:
                fate = "repeat" if self._delivered.get(wire) == sent.packet else "new"
                self._delivered[wire] = sent.packet
            self._fates[wire] = max(fate, self._fates.get(wire, fate), key=_FATES.index)


def _look_at(board: VirtualBoard) -> dict[str, Any]:
    pixels = "".join(map(str, board.display.pixels))
    return {"plugged": board.is_plugged_in, "pixels": pixels, "text": board.display.text}
