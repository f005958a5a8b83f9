"""The Sound page. The browser records and decodes, so every sound arrives as 16-bit samples."""

import base64
import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Final, cast

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError

from glassnet.data.dataset import Dataset
from glassnet.data.folders import list_files
from glassnet.data.signals.spectrum import resampled
from glassnet.data.signals.windows import typical
from glassnet.errors import GlassnetError
from glassnet.files import File, InMemoryFile
from glassnet.kinds.sounds import evidence
from glassnet.kinds.sounds.encoder import SoundEncoder, analysis_for
from glassnet.kinds.sounds.events import latest_in
from glassnet.kinds.sounds.features import levels_of
from glassnet.kinds.sounds.files import Sound, from_samples
from glassnet.kinds.sounds.learning import sounds_to_learn
from glassnet.kinds.sounds.reader import SAMPLE, labelled
from glassnet.lab.messages import Download, Json
from glassnet.lab.state.classes import Class, Classes, ClassesWorkspace, Example
from glassnet.lab.state.run import Pace
from glassnet.lab.views import reports
from glassnet.lab.views.pictures import pictures, signed_pictures
from glassnet.nn import Array
from glassnet.tasks.options import DataOptions
from glassnet.tasks.splitting import Unsplit

RATE: Final = 16_000
MAX_SECONDS, _MOST_UNPACKED = 1_800, 100_000_000
Rate = Annotated[int, Field(ge=3_000, le=384_000)]
_Contents = TypeAdapter(list[tuple[str, Annotated[int, Field(gt=0)]]])  # a class and a length each


def _samples(content: bytes) -> Array:
    if not content or len(content) % 2:
        raise GlassnetError("That is not a whole sound. Reload the page.")
    return np.frombuffer(content, "<i2")


def _picture(powers: Array) -> Array:
    """High notes at the top, from 0 to 1."""
    levels: Array = levels_of(powers[None])[0][0].T[None, ::-1, :, None] / 4.5
    return levels


class Sounds(Classes):
    page, nouns, first_names = "sound", ("take", "sound"), ("background", "clap", "whistle")

    def thumbnail(self, value: Array) -> Json:
        powers, _ = from_samples(value, RATE, "That take").powers(analysis_for(RATE, False))
        columns = np.maximum.reduceat(powers, np.arange(0, len(powers), 1 + len(powers) // 100))
        return {"picture": pictures(_picture(columns)), "key": Example(value).digest.hex()}

    def read_file(self, file: File) -> tuple[list[Class], Sequence[str]]:
        """As the page sends what it has decoded: a line of JSON, and then all the samples."""
        line, _, rest = file.read_bytes().partition(b"\n")
        try:
            names, lengths = zip(*_Contents.validate_json(line), strict=True)
        except (ValidationError, ValueError):
            raise GlassnetError(f"Open {file.name} on the Sound page.") from None
        takes = np.split(_samples(rest), np.cumsum(lengths)[:-1])
        pairs = zip(names, takes, strict=True)
        return [Class(name, [Example(take)]) for name, take in pairs if take.size], ()

    def change(self, action: str, classes: list[Class], *notes: str, burst: str = "") -> Json:
        if sum(len(e.value) for each in classes for e in each.examples) > MAX_SECONDS * RATE:
            most = f"{MAX_SECONDS // 60} minutes of sound"
            raise GlassnetError(f"The page holds up to {most}. `glassnet train` takes more.")
        return super().change(action, classes, *notes, burst=burst)


@dataclass(eq=False, kw_only=True)
class SoundWorkspace(ClassesWorkspace):
    pace: Pace = "full"

    kind = Sounds

    def __post_init__(self) -> None:
        self.heard: Array | None = None  # the spectrogram of the input, which is never saved
        super().__post_init__()

    @cached_property
    def sounds(self) -> tuple[Unsplit, list[tuple[Sound, slice]]]:
        takes = [
            from_samples(example.value, RATE, f"take {number} of {each.name}", each.name)
            for each in self.taught
            for number, example in enumerate(each.examples, start=1)
        ]
        return sounds_to_learn(takes, "This page")

    def read_dataset(self) -> Dataset:
        dataset = self.sounds[0].held_out(DataOptions())
        return replace(dataset, name="sounds", notes=dataset.notes[1:])

    def describe(self, row: int) -> list[str]:
        return [self.sounds[1][row][0].place]

    @property
    def encoder(self) -> SoundEncoder:
        return cast(SoundEncoder, self.run.model.encoder)


CLASSES, WORKSPACE = Sounds, SoundWorkspace


def add(classes: Sounds, to: str, file: InMemoryFile, rate: Rate) -> Json:
    if not np.ptp((samples := _samples(file.content)).astype(np.int32)):
        raise GlassnetError("The microphone gave only silence. Is it muted?")
    samples = resampled(samples.astype(np.float32), rate / RATE)
    return classes.add(to, samples.round().clip(-32_768, 32_767).astype("<i2"))


def unpack(file: InMemoryFile, is_sample: bool = False) -> list[tuple[str, str, str]]:
    """The name, the class and the content of each sound in a zip, or else in the sample."""
    found: list[tuple[str, str, str]] = []
    listing, size = list_files(SAMPLE if is_sample else file), 0
    for parts, label in labelled(listing).items():
        content = give().read_bytes() if (give := listing[parts]) else b""
        if (size := size + len(content)) > _MOST_UNPACKED or len(found) == Sounds.limits[0]:
            raise GlassnetError(f"{file} holds more than the page does. `glassnet train` takes it.")
        found.append(("/".join(parts), label, base64.b64encode(content).decode()))
    if not found:
        raise GlassnetError(f"{file} has no sounds in it.")
    return found


def samples(classes: Sounds, key: str) -> str:
    """To play a take back."""
    found = (each.value for each in classes.examples if each.digest.hex() == key)
    return base64.b64encode(next(found, np.zeros(1, "<i2")).tobytes()).decode()


def listen(workspace: SoundWorkspace, file: InMemoryFile, rate: Rate, is_live: bool) -> Json:
    """Answer for a whole file, or for a stream's last whole sound. The samples are not kept."""
    encoder = workspace.encoder
    powers, _ = from_samples(_samples(file.content), rate, "That sound").powers(encoder.analysis)
    hop = encoder.analysis.hop
    found = [latest_in(powers, encoder.frames, hop)] if is_live else encoder.examples_in(powers)
    if parts := [part for part in found if part]:
        inputs = encoder.of_parts(powers, parts)
        middle = typical(inputs)
        workspace.heard = powers[parts[np.abs(inputs - middle).sum(axis=1).argmin()]]
        workspace.try_input(middle)
    return reports.look(workspace)


def why(workspace: SoundWorkspace) -> Json | None:
    """The input's spectrogram, and which parts of it speak for and against the answer."""
    powers = workspace.heard
    if workspace.row is not None:
        sound, part = workspace.sounds[1][workspace.row]
        powers = sound.powers(workspace.encoder.analysis)[0][part]
    if powers is None:
        return None
    credits, picture = evidence.evidence(workspace.model(), powers), _picture(powers)
    heat = signed_pictures(credits.T[None, ::-1, :, None] * picture, np.abs(credits).max() * 0.7)
    return {"picture": pictures(picture), "heat": heat}


def save(classes: Sounds) -> Download:
    return classes.as_zip("sounds.zip", _wav_files)


def _wav_files(examples: list[Example]) -> dict[str, bytes]:
    files = {}
    for number, example in enumerate(examples, start=1):
        with wave.open(sound := io.BytesIO(), "wb") as writer:
            writer.setparams((1, 2, RATE, 0, "NONE", ""))
            writer.writeframes(example.value.tobytes())
        files[f"{number}.wav"] = sound.getvalue()
    return files
