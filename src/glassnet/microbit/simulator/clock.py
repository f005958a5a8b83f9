"""Virtual time, in milliseconds. It jumps from one event to the next."""

import heapq
import itertools
from collections.abc import Callable


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        self._events: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def at(self, time: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._events, (time, next(self._order), action))

    def run(self, milliseconds: float) -> None:
        end, events = self.now + milliseconds, self._events
        while events and events[0][0] <= end:
            self.now, _, action = heapq.heappop(events)
            action()
        self.now = end

    def run_until(self, condition: Callable[[], bool], milliseconds: float) -> bool:
        """Whether the condition came true in time. It is checked every 10 ms."""
        end = self.now + milliseconds
        while not condition():
            if self.now >= end:
                return False
            self.run(10)
        return True
