"""The radio, with the faults of the real one: no retry, a short queue, and collisions."""

import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from glassnet.microbit.simulator.clock import Clock

_BYTE_TIME = 0.008  # milliseconds, at 1 Mbit/s
_FRAME = 9  # bytes round a packet: preamble, address, length and CRC
_TURN_ROUND = 0.14  # milliseconds to change between listening and sending
_QUEUE_OVERHEAD = 6  # bytes that the driver stores with each packet
_RECEIVING = 0.4  # milliseconds of a V1's time to fetch a packet and look at it
_DEFAULTS = {
    "length": 32, "queue": 3, "channel": 7, "power": 6, "address": 0x75626974, "group": 0,
}  # fmt: skip
_LIMITS = {
    "length": (1, 251), "queue": (1, 254), "channel": (0, 83), "power": (0, 7),
    "address": (0, 2**32 - 1), "group": (0, 255),
}  # fmt: skip
_TEXT_HEADER = b"\x01\x00\x01"


@dataclass(eq=False)
class Transmission:
    sender: "Radio"
    tuning: tuple[int, int, int]  # channel, address, group
    packet: bytes
    start: float
    end: float
    collided: bool = False
    heard_by: list["Radio"] = field(default_factory=list)


class Air:
    """`loss` is the chance that one board misses one packet, on top of the other faults."""

    def __init__(self, clock: Clock, loss: float, rng: random.Random) -> None:
        self.loss = loss
        self.radios: list[Radio] = []  # those that are on
        self.sent = self.collided = 0
        self.on_packet: Callable[[Transmission], object] = lambda transmission: None
        self._clock, self._rng = clock, rng
        self._recent: list[Transmission] = []

    def carry(self, transmission: Transmission) -> None:
        self._recent.append(transmission)
        self._clock.at(transmission.end, lambda: self._deliver(transmission))

    def _deliver(self, this: Transmission) -> None:
        longest = (_FRAME + 251) * _BYTE_TIME + _TURN_ROUND
        self._recent = [other for other in self._recent if other.end > this.end - longest]
        deaf = []
        for other in self._recent:
            if other.start - _TURN_ROUND < this.end and other.end + _TURN_ROUND > this.start:
                deaf.append(other.sender)
                overlaps = other is not this and other.start < this.end and other.end > this.start
                this.collided |= overlaps and other.tuning[0] == this.tuning[0]
        self.sent += 1
        self.collided += this.collided
        if not this.collided:
            chance = self._rng.random
            this.heard_by = [
                radio
                for radio in self.radios
                if radio.tuning == this.tuning
                and chance() >= self.loss
                and radio not in deaf
                and radio.enqueue(this.packet)
            ]
        self.on_packet(this)


class Radio:
    """MicroPython's `radio` module. `spend` uses up the board's time, and gives the time after."""

    def __init__(self, air: Air, owner: str, spend: Callable[[float], float]) -> None:
        self.owner = owner
        self._air, self._spend = air, spend
        self._queue: deque[bytes] = deque()
        self._is_on = False
        self.reset()

    def reset(self) -> None:
        self._settings = dict(_DEFAULTS)
        self.config()

    def config(self, **settings: int) -> None:
        for name, value in settings.items():
            if name not in _LIMITS or not _LIMITS[name][0] <= value <= _LIMITS[name][1]:
                raise ValueError(f"unknown argument or value out of range: {name}")
        now = self._settings = self._settings | settings
        self.tuning = (now["channel"], now["address"], now["group"])
        self._length = now["length"]
        self._queue.clear()
        self._free = now["queue"] * (self._length + _QUEUE_OVERHEAD)

    def on(self) -> None:
        if not self._is_on:
            self._is_on = True
            self._air.radios.append(self)

    def off(self) -> None:
        if self._is_on:
            self._is_on = False
            self._air.radios.remove(self)

    def send_bytes(self, message: bytes) -> None:
        self._check_on()
        packet = bytes(message[: self._length])
        start = self._spend(_TURN_ROUND)
        duration = (_FRAME + len(packet)) * _BYTE_TIME
        self._air.carry(Transmission(self, self.tuning, packet, start, start + duration))
        self._spend(duration + _TURN_ROUND)

    def receive_bytes(self) -> bytes | None:
        self._check_on()
        if not self._queue:
            self._spend(0.1)
            return None
        packet = self._queue.popleft()
        self._free += len(packet) + _QUEUE_OVERHEAD
        self._spend(_RECEIVING)
        return packet

    def send(self, message: str) -> None:
        self.send_bytes(_TEXT_HEADER + message.encode())

    def receive(self) -> str | None:
        packet = self.receive_bytes()
        if packet is not None and not packet.startswith(_TEXT_HEADER):
            raise ValueError("received packet is not a string")
        return None if packet is None else packet[3:].decode(errors="replace")

    def enqueue(self, packet: bytes) -> bool:
        """Whether there was room. A full queue drops the newest packet."""
        packet = packet[: self._length]
        if self._free < len(packet) + _QUEUE_OVERHEAD:
            return False
        self._free -= len(packet) + _QUEUE_OVERHEAD
        self._queue.append(packet)
        return True

    def _check_on(self) -> None:
        if not self._is_on:
            raise ValueError("radio is not enabled")
