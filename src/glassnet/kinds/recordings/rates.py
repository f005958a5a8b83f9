"""How many readings a second a recording has, and the same recording at another rate."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NoReturn

import numpy as np

from glassnet.data.signals.spectrum import resampled
from glassnet.errors import GlassnetError
from glassnet.kinds.recordings.collection import RATE, SHORTEST, Collection, Recording
from glassnet.nn import Array
from glassnet.notes import Note, Option

# How many of each make a second, by a word of the clock's name.
_UNITS = {"s|secs?|seconds": 1, "ms|msecs?|millis\\w*": 1e3, "us|μs|micros\\w*": 1e6, "ns": 1e9}
_LONG_UNITS = {"mins?|minutes": 1 / 60, "hrs?|hours": 1 / 3600}
SLOWEST = 10  # readings a second that can show a gesture
_GAP = 25  # usual steps of a clock. After a longer pause, another take starts
_HAND = 10  # swings a second. No hand moves faster
_NOISE = 0.05  # in g: more than an accelerometer shows at rest
_MOST_GROWTH = 25  # times as many readings


def checked(name: str, value: object) -> float:
    if not isinstance(value, int | float) or not 0 < value < 1e7:
        raise GlassnetError(Option(name), f" takes a number above 0, not {value!r}.")
    return float(value)


def timed(
    readings: Array, times: Array, clock: str, expected: float | None
) -> Iterator[tuple[Array, float | None, float | None]]:
    """Each stretch without a gap: its readings at even steps, its rate and its tick."""
    steps = np.diff(times)
    usual = np.median(steps[steps > 0]) if (steps > 0).any() else np.inf
    cuts = np.flatnonzero(np.abs(steps) > _GAP * usual) + 1
    if len(cuts) * SHORTEST > len(times):  # It runs in fits and starts, as when readings queue.
        cuts = cuts[:0]
    for rows in map(slice, [0, *cuts], [*cuts, len(times)]):
        x, t = readings[rows], times[rows] - times[rows][0]
        if t[-1] <= 0:
            yield x, None, None
            continue
        step, even = t[-1] / (len(t) - 1), np.linspace(0, t[-1], len(t))
        if (np.diff(t) > 0).all() and np.abs(t - even).max() > 2 * step:
            x = _interpolated(x, np.interp(even, t, np.arange(len(t))))
        if unit := _unit(clock, times[0], step):
            yield x, unit / step, None
        elif step == 1:  # It may only count the rows, and with no name it surely does.
            yield x, None, step if clock else None
        else:  # Of seconds and their thousandths, only one gives 2 to 2,000 readings a second.
            yield x, 1000.0 ** max(0, round(math.log(step * (expected or 63), 1000))) / step, step


def _unit(clock: str, start: float, step: float) -> float | None:
    """How many of the clock's ticks make a second, if it shows that."""
    for words, unit in (_UNITS | _LONG_UNITS).items():
        if re.search(rf"(?<![^\W_])({words})(?![^\W_])", clock):
            return unit
    for unit in _UNITS.values():
        if 9e8 < start / unit < 3e9 and 1e-6 < step / unit < 1e4:  # It counts from 1970.
            return unit
    return None


def as_given(collection: Collection, rate: float) -> Collection:
    """The user's rate replaces the usual guess, and the other guesses keep their ratio to it."""
    guesses = sorted(r.rate for r in collection.recordings if r.rate and r.tick)
    scale = rate / guesses[len(guesses) // 2] if guesses else 1
    recordings = [
        r._replace(rate=r.rate * (scale if r.tick else 1) if r.rate else rate, tick=None)
        for r in collection.recordings
    ]
    return replace(collection, recordings=recordings)


def doubt(collection: Collection, has_gravity: bool, expected: float | None = None) -> Note | None:
    """What to ask the user, if a clock could as well be in another unit."""
    for r in collection.recordings:
        if len(r.readings) >= SHORTEST and not _is_clear(r, has_gravity, expected):
            said = f"The clock of {r.place} goes in steps of {r.tick:.3g}, and has no unit."
            said += " Put one in the header, as in 'time (ms)'."
            return Note(said, " Or give the readings a second with ", Option("rate"), ".")
    return None


def _is_clear(r: Recording, has_gravity: bool, expected: float | None) -> bool:
    if not r.tick or r.tick < 0.051:  # As milliseconds, that would be as fast as sound.
        return True
    guesses = [r.rate] if r.rate else [1, 1000]
    if expected and any(abs(guess / expected - 1) <= 0.1 for guess in guesses):
        return True
    # Other sensors are often read seconds apart, and even an accelerometer may be once a minute.
    return has_gravity and round(r.tick) % 60 > 0 and 0.9 * SLOWEST < (r.rate or 0) < 900


def settled(collection: Collection, rate: object, has_gravity: bool) -> tuple[Collection, bool]:
    """All at one rate, which the user may give, and whether they vibrate. They must be in g."""
    if rate is None and (question := doubt(collection, has_gravity)):
        if has_gravity:
            raise GlassnetError(question)
        # Other sensors can be learned from with no rate.
        plain = [r._replace(rate=None, tick=None) if r.tick else r for r in collection.recordings]
        collection = replace(collection, recordings=plain).with_notes(question)
    known = sorted(r.rate for r in collection.recordings if r.rate)
    if rate is not None:
        rate = checked("rate", rate)
        # A clock that `predict` will believe must be believed here too.
        trusted = [
            r._replace(tick=None) if _is_clear(r, has_gravity, None) else r
            for r in collection.recordings
        ]
        collection = as_given(replace(collection, recordings=trusted), rate)
    elif known:
        rate = float(f"{known[(len(known) - 1) // 2]:.3g}")
    elif has_gravity:
        said = f"No clock shows, so {RATE} readings a second are assumed. If that is wrong, use "
        collection, rate = collection.with_notes(Note(said, Option("rate"), ".")), RATE
    else:
        return collection, False
    is_fast = rate > 1.1 * RATE and not (has_gravity and _are_gestures(collection, rate))
    if has_gravity and not is_fast and rate >= SLOWEST:  # C counts in half readings a second.
        rate = RATE if abs(rate / RATE - 1) <= 0.1 else round(2 * rate) / 2
    return at_rate(collection, rate, is_fast), is_fast


def needed(option: str) -> NoReturn:
    said = " needs to know the readings a second, and no clock shows them. Train with "
    raise GlassnetError(Option(option), said, Option("rate"), ".")


def _are_gestures(collection: Collection, rate: float) -> bool:
    """Whether no class has a vibration that a micro:bit's rate would lose."""
    powers: dict[object, list[tuple[float, float]]] = {}
    for recording in collection.recordings:
        x = recording.readings[: 2**16, :3]
        shares = np.abs(np.fft.rfft(x - x.mean(axis=0), axis=0)[1:]) ** 2 * 2 / len(x) ** 2
        slow, fast = np.split(shares.mean(axis=1), [int(_HAND * len(x) / (recording.rate or rate))])
        powers.setdefault(recording.label, []).append((slow.sum(), fast.sum()))
    slow, fast = np.array([np.mean(each, axis=0) for each in powers.values()]).T
    tilts = np.var([r.readings[:, :3].mean(axis=0) for r in collection.recordings], axis=0).mean()
    noise = min(_NOISE**2, 0.1 * (slow.mean() + tilts))
    return bool((fast <= np.maximum(slow, noise)).all())


def at_rate(collection: Collection, rate: float, is_fast: bool = False) -> Collection:
    """Recordings of an unknown rate are taken to have this one."""
    leeway, recordings, others = 0.01 if is_fast else 0.1, [], set()
    for r in collection.recordings:
        step, x = (r.rate or rate) / rate, r.readings
        if step < (0.75 if is_fast else 1 / _MOST_GROWTH):
            raise GlassnetError(
                f"{r.place} has {r.rate:.3g} readings a second, which is too few to show what"
                f" {rate:g} do. Record it again at that rate."
            )
        if abs(step - 1) > leeway and len(x):
            x = resampled(x, step) if is_fast else every(x, step)
            others.add(f"{float(f'{r.rate:.3g}'):g}")
        recordings.append(r._replace(readings=x, rate=rate, tick=None))
    said = f"Resampled to {rate:g} readings a second, from {', '.join(sorted(others)[:5])}."
    return replace(collection, recordings=recordings).with_notes(*[said] * bool(others))


def every(readings: Array, step: float) -> Array:
    """What a sensor would have given that was read once in so many steps."""
    return _interpolated(readings, np.arange(int((len(readings) - 1) / step + 1e-9) + 1) * step)


def _interpolated(readings: Array, places: Array) -> Array:
    return np.column_stack([np.interp(places, np.arange(len(x)), x) for x in readings.T])
