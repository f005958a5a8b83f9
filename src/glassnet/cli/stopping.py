"""Every way of stopping a command acts as Ctrl-C does, so that one path keeps the work."""

import math
import os
import signal
import sys
from time import monotonic
from types import FrameType
from typing import TextIO

INTERRUPTED = 130  # the exit status
_GRACE_SECONDS = 10  # to save in. People press Ctrl-C twice, and a closing shell signals twice
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # each system has some of them

_shielded_until = -math.inf


def listen() -> None:
    for number in filter(None, (getattr(signal, name, None) for name in _SIGNALS)):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _on_signal)


def shield() -> None:
    """Let what follows finish, if it is quick."""
    global _shielded_until
    _shielded_until = monotonic() + _GRACE_SECONDS


def stop() -> None:
    if monotonic() > _shielded_until:
        shield()
        raise KeyboardInterrupt


def discard(stream: TextIO) -> None:
    """Nobody reads this stream any more, so writing to it would fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _on_signal(number: int, frame: FrameType | None) -> None:
    if signal.Signals(number).name == "SIGHUP":
        for stream in (sys.stdout, sys.stderr):
            if not os.path.isfile(stream.fileno()):  # noqa: PTH113
                discard(stream)
    stop()
