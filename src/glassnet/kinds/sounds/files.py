"""Sounds, from files or from memory, as spectrograms."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glassnet.data.encoder import finite_numbers
from glassnet.data.signals.spectrum import Bands, band_powers
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.nn import Array

RATES = range(1_000, 768_001)
MAX_HOURS = 10
_BLOCK = 2**18  # samples

# Gives the samples a second, and the samples in blocks of (time, channels).
Opener = Callable[[], tuple[int, Iterable[Array]]]


class Analysis(NamedTuple):
    """It is in seconds and hertz, so a sound at any rate gives the same spectrogram."""

    bands: Bands
    frame: float
    hop: float

    def powers(self, rate: int, blocks: Iterable[Array], place: str) -> Array:
        """(frames, bands), with frame i centred at i hops. Each end's sample is carried on."""
        if rate not in RATES:
            raise GlassnetError(f"{place} has {rate:,} samples a second, which is not sound.")
        unit = max(2 ** int(np.log2(self.frame * rate)) // 32, 1)  # so that the FFT is a fast one
        size, step = int(self.frame * rate / unit + 0.5) * unit, self.hop * rate
        kept, gone, done, parts = np.zeros(0, np.float32), 0, 0, []
        for block in itertools.chain(blocks, [None]):
            if block is None:
                x = kept[-1:].repeat(size - size // 2 - 1)
            else:
                x = block @ np.full(block.shape[1], 1 / block.shape[1], np.float32)
            kept = np.concatenate([kept if kept.size else x[:1].repeat(size // 2), x])
            starts = (np.arange(done, (gone + len(kept)) / step) * step + 0.5).astype(np.int64)
            starts = starts[starts + size <= gone + len(kept)] - gone
            if starts.size:
                parts.append(band_powers(kept, starts.astype(np.intp), size, self.bands, rate))
                kept, gone, done = kept[starts[-1] :], gone + int(starts[-1]), done + len(starts)
            if done * self.hop > MAX_HOURS * 3600:
                raise GlassnetError(f"{place} is past the limit of {MAX_HOURS} hours.")
        if not parts:
            raise GlassnetError(f"{place} has no sound in it.")
        if not np.isfinite(powers := np.concatenate(parts)).all():
            raise GlassnetError(f"{place} is damaged: some of its samples are NaN or huge.")
        return powers


class Sound(NamedTuple):
    open: Opener
    place: str
    label: str = ""

    def powers(self, analysis: Analysis) -> tuple[Array, int]:
        """With the sound's own rate."""
        rate, blocks = self.open()
        with np.errstate(over="ignore", invalid="ignore"):
            return analysis.powers(rate, blocks, self.place), rate


def from_file(file: Callable[[], File], place: str, label: str = "") -> Sound:
    return Sound(partial(_decoded, file, place), place, label)


def from_samples(samples: Array, rate: int, place: str, label: str = "") -> Sound:
    x = samples.reshape(len(samples), -1) if samples.size else np.zeros((0, 1))
    starts = range(0, len(x), _BLOCK)
    return Sound(lambda: (rate, (x[i : i + _BLOCK].astype("f4") for i in starts)), place, label)


def _decoded(file: Callable[[], File], place: str) -> tuple[int, Iterator[Array]]:
    import soundfile

    def blocks() -> Iterator[Any]:
        try:
            with file().open("rb") as stream, soundfile.SoundFile(stream) as sound:
                yield sound.samplerate
                while len(block := sound.read(_BLOCK // sound.channels, "float32", True)):
                    yield block
        except FileNotFoundError:
            raise GlassnetError(f"{place} does not exist.") from None
        except (soundfile.SoundFileError, OSError) as error:
            said = f"{place} is damaged, or is not WAV, FLAC, Ogg or MP3. Save it as one of those."
            raise GlassnetError(said) from error

    found = blocks()
    return next(found), found


def as_sounds(raw: Any, place: str = "The sound") -> list[Sound]:
    """From a path, or (samples, rate) in either order, or a list of those."""
    if isinstance(raw, str | PathLike):
        return [from_file(partial(Path, raw), str(raw))]
    items = raw if isinstance(raw, list | tuple) else ()
    if not items:  # Bare samples at another rate than the model's would get a wrong answer.
        raise GlassnetError("Give a sound as a path, or with its rate, as (samples, 16000).")
    are_rates = [isinstance(item, int | float | np.number) for item in items[:3]]
    if sorted(are_rates) != [False, True]:
        return [sound for i, x in enumerate(items, 1) for sound in as_sounds(x, f"Sound {i}")]
    samples, rate = finite_numbers(raw[are_rates.index(False)]), raw[are_rates.index(True)]
    if samples.ndim not in (1, 2):
        raise GlassnetError(f"{place} has the shape {samples.shape}, not (time, channels).")
    is_sideways = samples.ndim == 2 and len(samples) < samples.shape[1]
    return [from_samples(samples.T if is_sideways else samples, int(rate), place)]
