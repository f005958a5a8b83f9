"""A room of virtual boards that share one clock and one air."""

import random
from contextlib import AbstractContextManager

from glassnet.errors import GlassnetError
from glassnet.microbit.kit import Kit
from glassnet.microbit.simulator.air import Air
from glassnet.microbit.simulator.board import VirtualBoard
from glassnet.microbit.simulator.clock import Clock


class Room(AbstractContextManager["Room"]):
    """Use it as a context manager, which unplugs the boards."""

    def __init__(self, loss: float = 0, seed: int = 0) -> None:
        if not 0 <= loss <= 1:
            raise GlassnetError(f"The loss is a fraction from 0 to 1, such as 0.3, not {loss:g}.")
        self.rng = random.Random(seed)
        self.clock = Clock()
        self.air = Air(self.clock, loss, self.rng)
        self._boards: list[VirtualBoard] = []

    def add(self, kit: Kit) -> dict[str, VirtualBoard]:
        """Plug in all of a kit's boards."""
        boards = {
            name: VirtualBoard(name, files, self.clock, self.air, self.rng)
            for name, files in kit.boards.items()
        }
        self._boards += boards.values()
        return boards

    def check_running(self) -> None:
        for board in self._boards:
            if board.error:
                raise GlassnetError(f"The program on {board.name} stopped. {board.error}")

    def close(self) -> None:
        for board in self._boards:
            board.unplug()

    def __exit__(self, *error: object) -> None:
        self.close()


class VirtualPort:
    """A virtual board's end of the USB cable, with the methods of pyserial's that we use."""

    def __init__(self, room: Room, board: VirtualBoard) -> None:
        self._room, self._board = room, board

    def write(self, data: bytes) -> None:
        self._board.type(data)

    def reset_input_buffer(self) -> None:
        self._board.printed.clear()

    def readline(self) -> bytes:
        printed = self._board.printed
        self._room.clock.run_until(lambda: bool(printed), milliseconds=1000)
        self._room.check_running()
        return f"{printed.popleft()}\r\n".encode() if printed else b""
