"""Made-up sounds, and a model of the shipped sample."""

import functools
import io
import zipfile

import numpy as np
import soundfile

import glassnet
from glassnet.files import InMemoryFile
from glassnet.kinds.sounds.reader import SAMPLE
from glassnet.tasks.recipes.defaults import recipe_for

TUNES = {"up": (500, 1500), "down": (1500, 500), "high": (5000, 5600), "low": (300, 280)}


def whistle(name, seed=0, rate=16_000):
    rng = np.random.default_rng(seed)
    times = np.linspace(0, 1, round(rate * rng.uniform(0.35, 0.5)))
    pitch = np.interp(times, [0, 1], TUNES[name]) * rng.uniform(0.95, 1.05)
    return 0.5 * np.sin(2 * np.pi * pitch.cumsum() / rate) * np.sin(np.pi * times)


def hum(pitch, seconds=2, seed=0, rate=16_000):
    rng, times = np.random.default_rng(seed), np.arange(round(rate * seconds)) / rate
    waves = (np.sin(2 * np.pi * pitch * k * times + rng.uniform(0, 6)) / k for k in (1, 2, 3))
    return 0.2 * sum(waves) + rng.normal(0, 0.02, len(times))


def in_a_row(names, rate=16_000, noise=0.001):
    """Whistle i starts after i + 0.5 seconds."""
    x = np.random.default_rng(0).normal(0, noise, (len(names) + 1) * rate)
    for i, name in enumerate(names):
        sound = whistle(name, 100 + i, rate)
        x[(2 * i + 1) * rate // 2 :][: len(sound)] += sound
    return x


def heard(*sounds):
    return [(x, 16_000) for x in sounds]


def as_file(samples, rate=16_000, format="WAV", **how):
    soundfile.write(content := io.BytesIO(), samples, rate, format=format, **how)
    return content.getvalue()


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def dataset_of(files, **options):
    return glassnet.read_data(InMemoryFile("a.zip", zipped(files)), **options)


def learned(files):
    dataset = dataset_of(files)
    return glassnet.Trainer(dataset, recipe_for(dataset)).finish()


WHISTLES = {f"{name}/{n}.wav": as_file(whistle(name, n)) for name in TUNES for n in range(5)}


@functools.cache
def whistles():
    return learned(WHISTLES)


@functools.cache
def hums():
    return learned({f"{p} Hz/0.wav": as_file(hum(p, 6, p)) for p in (50, 55, 60)})


def spoken(word, number=1):
    return zipfile.ZipFile(SAMPLE).read(f"{word}/{number:02}.wav")
