"""The Gestures page: recordings in classes that the user names, and a network that learns them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from pydantic import NonNegativeInt

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError, check_choice
from glassnet.files import File
from glassnet.kinds.recordings import createai, rates, units
from glassnet.kinds.recordings.collection import (
    AXES,
    LONGEST,
    RATE,
    Collection,
    Recording,
    shortest_for,
    too_short,
)
from glassnet.kinds.recordings.learning import usual_length
from glassnet.kinds.recordings.reader import SAMPLE, read_recordings, recordings_dataset
from glassnet.lab.messages import Download, Json
from glassnet.lab.state.classes import Class, Classes, ClassesWorkspace, Example
from glassnet.lab.state.inputs import Readings
from glassnet.microbit import icons
from glassnet.model import Model
from glassnet.nn import Array

MAX_READINGS = 500


class Recordings(Classes):
    """Each is (time, 3), in g."""

    page, nouns, first_names = "gestures", ("recording", "gesture"), ("shake", "circle")
    sample = SAMPLE

    @property
    def length(self) -> int:
        return int(np.median([len(each.value) for each in self.examples] or [RATE]))

    def thumbnail(self, value: Array) -> object:
        return value.tolist()

    def read_file(self, file: File) -> tuple[list[Class], Sequence[str]]:
        found = _accelerations(file)
        chosen = dict(zip(found.classes, found.icons, strict=False))
        classes = [Class(str(label), icon=chosen.get(label, "")) for label in found.classes]
        for readings, label, *_ in found.recordings:
            classes.append(Class(str(label), [Example(readings[:, : len(AXES)].round(3))]))
        return classes, [note for note in found.notes if note != units.IN_G]

    def report(self, *notes: str) -> Json:
        """A new gesture gets its icon here."""
        pairs = zip(self.classes, icons.filled_in([c.icon for c in self.classes]), strict=True)
        self.classes = [replace(each, icon=icon) for each, icon in pairs]
        pictures = {icon: icons.picture_of(icon) for icon in icons.ICONS}
        if self.length > LONGEST:
            lasting = f"These recordings last {self.length / RATE:g} seconds"
            notes += (f"{lasting}, too long for a micro:bit, which takes {LONGEST // RATE}.",)
        return super().report(*notes) | {"length": self.length, "icons": pictures}


class GesturesWorkspace(ClassesWorkspace):
    kind = Recordings

    @cached_property
    def collection(self) -> Collection:
        return createai.collection_of(_actions(self.learned), "This page")

    def read_dataset(self) -> Dataset:
        dataset = recordings_dataset(self.collection)
        notes = tuple(note for note in dataset.notes[1:] if note != units.IN_G)
        return replace(dataset, name="gestures", notes=notes)

    @cached_property
    def recordings(self) -> Sequence[Recording]:
        """One for each of the examples."""
        return self.collection.without_short(usual_length(self.collection)).recordings

    def describe(self, row: int) -> list[str]:
        return [self.recordings[row].place]

    def details(self, model: Model) -> Json:
        return {"length": getattr(model.encoder, "length", RATE)}


CLASSES, WORKSPACE = Recordings, GesturesWorkspace


def add(classes: Recordings, to: str, readings: Readings) -> Json:
    if len(readings) < (least := shortest_for(classes.length)):
        raise GlassnetError(too_short("That recording", len(readings), least))
    return classes.add(to, np.array(readings).clip(-units.RANGE, units.RANGE).round(3))


def choose_icon(classes: Recordings, id: str, icon: str) -> Json:
    check_choice("icon", icon, icons.ICONS)
    return classes.update("change an icon", id, icon=icon)


def example(workspace: GesturesWorkspace, row: NonNegativeInt) -> list[list[float]]:
    """The readings behind one of the network's examples."""
    return [reading.tolist() for r in workspace.recordings[row : row + 1] for reading in r.readings]


def save(classes: Recordings) -> Download:
    actions = createai.with_identities(_actions(classes.classes))
    return Download("gestures.json", createai.to_json(actions))


def board(workspace: GesturesWorkspace) -> Download:
    from glassnet.microbit.building import build_kits
    from glassnet.microbit.hexfile import universal_hex

    (kit,) = build_kits(workspace.finished_model(), "single")
    return Download("gestures.hex", universal_hex(kit.boards["board"]).encode(), kit.notes)


def logger() -> Download:
    from glassnet.microbit.building import logger_kit
    from glassnet.microbit.hexfile import universal_hex

    return Download("logger.hex", universal_hex(logger_kit().boards["logger"]).encode())


def _actions(classes: list[Class]) -> list[createai.Action]:
    entries = ([createai.entry_of(e.value) for e in each.examples] for each in classes)
    return [{"name": each.name, "icon": each.icon, "recordings": next(entries)} for each in classes]


def _accelerations(file: File) -> Collection:
    collection = read_recordings(file)
    if not collection.recordings:
        raise GlassnetError(f"{file} has no recordings in it.")
    if question := rates.doubt(collection, has_gravity=True):
        raise GlassnetError(question.parts[0])  # The page has no control for the rate.
    collection = rates.at_rate(collection, RATE)
    collection = collection.without_short(usual_length(collection))
    if not units.has_gravity(collection):
        raise GlassnetError(
            f"{file} does not hold an accelerometer's x, y and z. “My data” learns from others."
        )
    if max(len(r.readings) for r in collection.recordings) > MAX_READINGS:
        raise GlassnetError(f"A recording in {file} is past the limit of {MAX_READINGS} readings.")
    if collection.recordings[0].readings.shape[1] > len(AXES):
        collection = collection.with_notes("Only x, y and z were taken, as a micro:bit has them.")
    return units.converted(collection)
