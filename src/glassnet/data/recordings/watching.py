"""The rules by which a board watches its sensor, and names each movement once.

`microbit/board/gestures/` and `export/c_recordings.py` both follow them.
"""

import math
from typing import NamedTuple

import numpy as np

from glassnet.data.recordings.encoder import Gesture, RecordingEncoder
from glassnet.nn import Array

HOP = 10  # readings from one answer to the next
MOVING = 130  # in thousandths of g: how far from their running averages the axes are, in all
CALM = 22  # readings without moving, after which a movement is over
SURE = 0.7  # the least probability at which a gesture is named

_STILL = 0.08  # in g: a recording with less spread than this was held still
_LEEWAY = 25  # degrees


class Rule(NamedTuple):
    """When a board names a class."""

    moving: int  # 1 if a movement can be it. A mere turn must also end in its pose
    resting: int  # in its pose, 0 is never, 1 is if asked, and 2 is on arriving too
    x: float = 0  # which way gravity points in its pose
    y: float = 0
    z: float = 0
    least: float = 1  # in g: a board is in the pose if it is pulled at least so hard that way


def gestures_of(encoder: RecordingEncoder, classes: int) -> tuple[Gesture, ...]:
    return encoder.gestures if len(encoder.gestures) == classes else (Gesture(),) * classes


def rules_of(encoder: RecordingEncoder, classes: int) -> list[Rule]:
    """A lone pose that takes in lying flat stands for doing nothing, so it is never announced."""
    gestures, rules = gestures_of(encoder, classes), []
    are_several = sum(g.is_quiet and g.pose is not None for g in gestures) > 1
    for gesture in gestures:
        if gesture.pose is None:
            rules.append(Rule(int(not gesture.is_quiet), 0))
            continue
        least = round(math.cos(math.radians(gesture.reach)), 2)
        is_announced = are_several or -gesture.pose[2] < least
        when = (0, 1 + is_announced) if gesture.is_quiet else (1, 0)
        rules.append(Rule(*when, *gesture.pose, least))
    return rules


def is_turn(readings: Array) -> bool:
    """Whether the board only went from one tilt to another: straight, or with an even pull."""
    change = np.abs(readings[-1] - readings[0]).sum()
    unevenness = np.ptp(np.linalg.norm(readings, axis=1))
    return bool(change > min(0.85 * np.ptp(readings, axis=0).sum(), max(1, 4 * unevenness)))


class Manners:
    """Which recordings are still or mere turns, and so what a class of them is like."""

    def __init__(self, recordings: list[Array]) -> None:
        self._ends = np.array([x[-5:].mean(axis=0) for x in recordings])
        self._is_still = np.sqrt([x.var(axis=0).sum() for x in recordings]) < _STILL
        self._is_turn = np.array([is_turn(x) for x in recordings]) & ~self._is_still

    def gesture(self, rows: Array, icon: str) -> Gesture:
        still, turns = rows[self._is_still[rows]], rows[self._is_turn[rows]]
        if 2 * len(still) > len(rows):
            return _posed(icon, self._ends[still], is_quiet=True)
        if len(still) >= max(2, len(rows) / 4):  # One is a slip. Several mean "anything else".
            return Gesture(icon=icon, is_quiet=True)
        if 4 * len(turns) > len(rows):
            return _posed(icon, self._ends[turns], is_quiet=False)
        return Gesture(icon=icon)


def _posed(icon: str, pulls: Array, is_quiet: bool) -> Gesture:
    ways = pulls / np.maximum(np.linalg.norm(pulls, axis=1, keepdims=True), 1e-9)
    middle = ways.sum(axis=0) / (np.linalg.norm(ways.sum(axis=0)) or 1)
    widest = np.degrees(np.arccos((ways @ middle).min().clip(-1, 1)))
    x, y, z = middle.round(2).tolist()
    reach = min(round(widest + _LEEWAY), 180)
    return Gesture(icon=icon, is_quiet=is_quiet, pose=(x, y, z), reach=reach)
