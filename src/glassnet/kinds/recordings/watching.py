"""The rules by which a board watches its sensor, and names each movement once.

`watcher.h`, `portable/watcher.py` and `microbit/board/gestures/` all follow them.
"""

import math
from typing import NamedTuple

import numpy as np

from glassnet.kinds.recordings.encoder import Gesture, RecordingEncoder
from glassnet.kinds.recordings.units import RANGE
from glassnet.nn import Array

HOP = 10  # readings from one answer to the next
MOVING = 130  # in thousandths of g: how far from their running averages the axes are, in all
CALM = 22  # readings without moving, after which a movement is over
SURE = 0.7  # the least probability at which a gesture is named
LEEWAY = 1.2  # times the reach of what is familiar, since a window may be off a movement's middle

NEVER = 9  # in g: more spread than a board can measure
_WEAKEST = 0.4  # of the spread of a class's gentlest recording
_STILL = 0.08  # in g: a recording with less spread than this was held still
_TILT = 25  # degrees


class Rule(NamedTuple):
    """When a board names a class."""

    weakest: float  # the least spread of a movement, in g. A mere turn must also end in its pose
    resting: int  # in its pose, 0 is never, 1 is if asked, and 2 is on arriving too
    x: float  # which way gravity points in its pose
    y: float
    z: float
    least: float  # in g: a board is in the pose if it is pulled at least so hard that way

    @property
    def moving(self) -> bool:
        """Whether a movement can be it."""
        return self.weakest < NEVER


def gestures_of(encoder: RecordingEncoder, classes: int) -> tuple[Gesture, ...]:
    return encoder.gestures if len(encoder.gestures) == classes else (Gesture(),) * classes


def rules_of(encoder: RecordingEncoder, classes: int) -> list[Rule]:
    """A lone pose that takes in lying flat stands for doing nothing, so it is never announced."""
    gestures, rules = gestures_of(encoder, classes), []
    are_several = sum(g.is_quiet and g.pose is not None for g in gestures) > 1
    for gesture in gestures:
        x, y, z = gesture.pose or (0, 0, 0)
        least, resting = round(math.cos(math.radians(gesture.reach)), 2), 0
        if gesture.is_quiet and gesture.pose:
            resting = 2 if are_several or -z < least else 1
        rules.append(Rule(NEVER if gesture.is_quiet else gesture.weakest, resting, x, y, z, least))
    return rules


def is_turn(readings: Array) -> bool:
    """Whether the board only went from one tilt to another: straight, or with an even pull."""
    change = np.abs(readings[-1] - readings[0]).sum()
    unevenness = np.ptp(np.linalg.norm(readings, axis=1))
    return bool(change > min(0.85 * np.ptp(readings, axis=0).sum(), max(1, 4 * unevenness)))


class Traits:
    """Which recordings are still or mere turns, and so what a class of them is like."""

    def __init__(self, recordings: list[Array]) -> None:
        self._ends = np.array([x[-5:].mean(axis=0) for x in recordings])
        self._spreads = np.sqrt([x.clip(-RANGE, RANGE).var(axis=0).sum() for x in recordings])
        self._is_still = self._spreads < _STILL
        self._is_turn = np.array([is_turn(x) for x in recordings]) & ~self._is_still

    def gesture(self, rows: Array, icon: str) -> Gesture:
        still, turns = rows[self._is_still[rows]], rows[self._is_turn[rows]]
        if 2 * len(still) > len(rows):
            return _posed(Gesture(icon=icon, is_quiet=True), self._ends[still])
        if len(still) >= max(2, len(rows) / 4):  # One is a slip. Several mean "anything else".
            return Gesture(icon=icon, is_quiet=True)
        weakest = round(_WEAKEST * min(self._spreads[rows].tolist(), default=0), 2)
        gesture = Gesture(icon=icon, weakest=weakest)
        return _posed(gesture, self._ends[turns]) if 4 * len(turns) > len(rows) else gesture


def _posed(gesture: Gesture, pulls: Array) -> Gesture:
    ways = pulls / np.maximum(np.linalg.norm(pulls, axis=1, keepdims=True), 1e-9)
    middle = ways.sum(axis=0) / (np.linalg.norm(ways.sum(axis=0)) or 1)
    widest = np.degrees(np.arccos((ways @ middle).min().clip(-1, 1)))
    pose, reach = tuple(middle.round(2).tolist()), float(min(round(widest + _TILT), 180))
    return gesture.model_copy(update={"pose": pose, "reach": reach})
