"""A virtual board. Its program is a coroutine, which gives way to the others whenever it waits."""

import array
import builtins
import functools
import math
import random
import struct
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

from glassnet.microbit.kit import Files
from glassnet.microbit.simulator import parts, pausing
from glassnet.microbit.simulator.air import Air, Radio
from glassnet.microbit.simulator.clock import Clock
from glassnet.microbit.simulator.images import Image

# In milliseconds, like a V1, the slower board.
_STARTING = (300, 600)
_WAKING = (1, 3)  # a late wake-up, and the arithmetic before the next sleep
_SERIAL_BYTE = 0.087
_LONGEST_TURN = 4  # A program that never sleeps must still let the others run.
_LOOP = 0.05  # once round a `while`
_MOST_LOOPS = 1_000_000  # without a pause
_LINES_KEPT = 1000


class VirtualBoard:
    def __init__(self, name: str, files: Files, clock: Clock, air: Air, rng: random.Random) -> None:
        self.name = name
        self.files = dict(files)
        self.printed: deque[str] = deque(maxlen=_LINES_KEPT)
        self.error: str | None = None  # what stopped the program
        self.display = parts.Display(self._sleep)
        self.accelerometer = parts.Accelerometer()
        self.buttons = {"a": parts.Button(), "b": parts.Button()}
        self.modules: dict[str, Any] = {}
        self._clock, self._air, self._rng = clock, air, rng
        self._program: pausing.Steps | None = None
        # The board's time runs a little ahead of the clock.
        self._time = self._started = self._turn_end = 0.0
        self.plug_in()

    @property
    def is_plugged_in(self) -> bool:
        return self._program is not None

    def plug_in(self) -> None:
        """Start afresh. Only the files remain from before."""
        self.unplug()
        self._radio, self._uart = Radio(self._air, self.name, self._spend), parts.Uart(self._spend)
        self.error, self._started, self._unfinished_line = None, self._clock.now, ""
        self._time = self._clock.now + self._rng.uniform(*_STARTING)
        self.buttons = {"a": parts.Button(), "b": parts.Button()}
        self.modules = self._built_in_modules()
        sources = (content for name, content in self.files.items() if name.endswith(".py"))
        self._slow_names = pausing.slow_names(sources)
        self._program, self._loops = self._run(), 0
        self._on_waking: list[Callable[[], object]] = []
        self._program.send(None)
        self._wake_later()

    def unplug(self) -> None:
        program, self._program = self._program, None
        if program is not None:
            with suppress(RuntimeError):  # a bare `except:` may swallow the request to stop
                program.close()
            self._radio.off()
            self.display.clear()

    def type(self, data: bytes) -> None:
        """Send bytes over USB serial."""
        for count, byte in enumerate(data, start=1):
            arrival = self._clock.now + count * _SERIAL_BYTE
            self._clock.at(arrival, functools.partial(self._uart.arrive, byte))

    async def _run(self) -> None:
        await pausing.caller(lambda: True)(self._sleep, 0)  # until it has started up
        try:
            await self._import("main")
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [
                f"{f.filename}, line {f.lineno}: " for f in frames if f.filename in self.files
            ]
            self.error = f"{''.join(places)}{type(error).__name__}: {error}"

    def _built_in_modules(self) -> dict[str, Any]:
        microbit = SimpleNamespace(
            accelerometer=self.accelerometer,
            button_a=self.buttons["a"],
            button_b=self.buttons["b"],
            display=self.display,
            Image=Image,
            running_time=self._running_time,
            sleep=self._sleep,
            uart=self._uart,
            **{name: parts.Absent(name) for name in parts.ABSENT},
        )
        time = SimpleNamespace(
            sleep=lambda seconds: self._sleep(1000 * seconds),
            sleep_ms=self._sleep,
            ticks_ms=self._running_time,
        )
        return {
            "array": array,
            "dot": SimpleNamespace(dot=parts.dot),
            "gc": SimpleNamespace(collect=lambda: None),
            "math": math,
            "microbit": microbit,
            "radio": self._radio,
            "random": random.Random(self._rng.random()),
            "struct": struct,
            "time": time,
            "utime": time,
        }

    async def _import(self, name: str, *how: object) -> Any:
        if name not in self.modules:
            filename = f"{name}.py"
            if filename not in self.files:
                raise ImportError(f"the simulator has no module named {name!r}")
            module = self.modules[name] = ModuleType("__main__" if name == "main" else name)
            opener = functools.partial(parts.open_file, self.files)
            vars(module)["__builtins__"] = vars(builtins) | {
                "__import__": pausing.pausable(self._import),
                "open": opener,
                "print": self._print,
                pausing.CALL: pausing.caller(lambda: self._time > self._turn_end),
                pausing.LOOP: self._loop,
                pausing.PAUSABLE: pausing.pausable,
            }
            code = pausing.compiled(self.files[filename], filename, self._slow_names)
            if steps := eval(code, vars(module)):
                await steps
        return self.modules[name]

    def _print(self, *values: object, sep: str = " ", end: str = "\n") -> None:
        text = sep.join(map(str, values)) + end
        *lines, self._unfinished_line = (self._unfinished_line + text).split("\n")
        self.printed.extend(lines)
        self._spend(_SERIAL_BYTE * (len(text) + len(lines)))  # A line ends with two bytes.

    def _running_time(self) -> int:
        return int(self._spend(0.02) - self._started)

    def _spend(self, milliseconds: float) -> float:
        self._time += milliseconds
        return self._time

    def _loop(self) -> None:
        self._loops += 1
        self._time += _LOOP
        if self._loops > _MOST_LOOPS:
            raise RuntimeError("the simulator cannot wait in a generator or a callback")

    def _sleep(self, milliseconds: float, then: Callable[[], object] | None = None) -> None:
        """It takes effect when the program's call returns."""
        self._time += milliseconds + self._rng.uniform(*_WAKING)
        self._turn_end = -math.inf
        self._on_waking += [then] if then else []

    def _wake_later(self) -> None:
        assert self._program
        self._clock.at(self._time, functools.partial(self._wake, self._program))

    def _wake(self, program: pausing.Steps) -> None:
        if program is not self._program:  # it has been unplugged since
            return
        while self._on_waking:
            self._on_waking.pop()()
        self._turn_end, self._loops = self._clock.now + _LONGEST_TURN, 0
        try:
            program.send(None)
        except StopIteration:
            return
        self._wake_later()
