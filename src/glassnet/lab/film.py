"""Snapshots of a run, to watch and to scrub through. They crowd at the eventful start."""

import math
from dataclasses import dataclass

from glassnet.nn import Network
from glassnet.training.trainer import Progress

_MOST_FRAMES = 200
_FEWEST_FRAMES = 6
_MAX_BYTES = 32_000_000
_WHOLE_EPOCHS_FROM = 4


@dataclass
class Frame:
    epochs: float
    network: Network
    loss: float | None = None  # the mean since the frame before
    score: float | None = None  # filled in when there is time, or when someone looks


class Film:
    def __init__(self, first: Frame, epochs: int) -> None:
        self.frames = [first]
        self._epochs = epochs
        affordable = _MAX_BYTES // (4 * first.network.parameters)
        self._count = max(min(affordable, _MOST_FRAMES), _FEWEST_FRAMES)
        self._number = 1  # in the schedule, of the next frame
        self._epochs_cost = 0.0  # the losses of the finished epochs, added up
        self._filmed_cost = 0.0  # the same, as far as the last frame

    @property
    def next_stop(self) -> float:
        """Where the next frame is due. Later ones fall on whole epochs, which are scored anyway."""
        stop = self._scheduled(self._number)
        if stop > _WHOLE_EPOCHS_FROM:
            stop = math.ceil(stop)
        last = self.frames[-1].epochs
        return min(stop, math.floor(last) + 1) if last < _WHOLE_EPOCHS_FROM else stop

    def is_due(self, progress: Progress) -> bool:
        """Take note of a slice. Call it once for each."""
        if progress.finished:
            self._epochs_cost += progress.loss
        return progress.epochs_done >= self.next_stop

    def add(self, progress: Progress, network: Network) -> Frame:
        epochs = progress.epochs_done
        cost = self._epochs_cost + progress.loss * (epochs % 1)
        loss = (cost - self._filmed_cost) / (epochs - self.frames[-1].epochs)
        frame = Frame(epochs, network, max(loss, 0))
        self.frames.append(frame)
        self._filmed_cost = cost
        self._number += 1
        while self._scheduled(self._number) <= epochs and epochs >= _WHOLE_EPOCHS_FROM:
            self._number += 1
        return frame

    def _scheduled(self, number: int) -> float:
        return self._epochs * (number / self._count) ** 3
