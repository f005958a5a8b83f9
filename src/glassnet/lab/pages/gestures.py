"""The Gestures page: recordings in classes that the user names, and a network that learns them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import NonNegativeInt, StringConstraints

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError, check_choice
from glassnet.files import File, InMemoryFile
from glassnet.kinds.recordings import createai, units
from glassnet.kinds.recordings.collection import (
    AXES,
    RATE,
    Collection,
    Recording,
    shortest_for,
    too_short,
)
from glassnet.kinds.recordings.learning import usual_length
from glassnet.kinds.recordings.reader import SAMPLE, read_recordings, recordings_dataset
from glassnet.lab.messages import Download, Json, for_page, route
from glassnet.lab.pages import workspace_named
from glassnet.lab.state.inputs import Readings
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.workspace import Workspace
from glassnet.microbit import icons
from glassnet.nn import Array
from glassnet.wording import counted, quoted

MAX_RECORDINGS, MAX_CLASSES, MAX_READINGS = 1_000, 20, 500
LEARNED = "gestures/own"

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


@dataclass(eq=False)
class Gesture:
    name: str
    icon: str
    recordings: list[Array] = field(default_factory=list)  # each is (time, 3), in g


@dataclass(eq=False, kw_only=True)
class Recordings(Part):
    gestures: list[Gesture] = field(
        default_factory=lambda: [Gesture("shake", "Heart"), Gesture("circle", "Square")]
    )
    is_sample: bool = False  # whether it is the sample, with nothing of the user's in it

    @property
    def all(self) -> list[Array]:
        return [x for gesture in self.gestures for x in gesture.recordings]

    @property
    def length(self) -> int:
        return int(np.median([len(x) for x in self.all] or [RATE]))

    def gesture(self, number: int) -> Gesture:
        if number >= len(self.gestures):
            raise GlassnetError("That gesture is no longer there. Reload the page.")
        return self.gestures[number]

    def named(self, name: str) -> Gesture | None:
        return next((g for g in self.gestures if g.name.casefold() == name.casefold()), None)

    def actions(self) -> list[createai.Action]:
        """In CreateAI's form, without the identities, which differ every time."""
        return [
            {"name": g.name, "icon": g.icon, "recordings": [*map(createai.entry_of, g.recordings)]}
            for g in self.gestures
        ]


@dataclass(eq=False, kw_only=True)
class GesturesWorkspace(Workspace):
    learned: bytes = b""  # the recordings as they were, so that changing them loses no network

    @cached_property
    def collection(self) -> Collection:
        if not self.learned:
            raise GlassnetError("There is no network yet. Record some gestures, and learn them.")
        actions = createai.read_actions(InMemoryFile("", self.learned))
        return createai.collection_of(actions, "This page")

    def read_dataset(self) -> Dataset:
        return replace(recordings_dataset(self.collection), name="gestures")

    @cached_property
    def recordings(self) -> Sequence[Recording]:
        """One for each of the examples."""
        return self.collection.without_short(usual_length(self.collection)).recordings

    def describe(self, row: int) -> list[str]:
        return [self.recordings[row].place]


WORKSPACE = GesturesWorkspace


@route
def summary(project: Project) -> Json:
    recordings, workspace = _recordings(project), _learned(project)
    gestures = [
        {"name": g.name, "icon": g.icon, "recordings": [x.tolist() for x in g.recordings]}
        for g in recordings.gestures
    ]
    is_current = workspace and workspace.learned == createai.to_json(recordings.actions())
    return {
        "gestures": gestures,
        "length": recordings.length,
        "learnedLength": getattr(workspace and workspace.run.model.encoder, "length", RATE),
        "icons": {icon: icons.picture_of(icon) for icon in icons.ICONS},
        "isSample": recordings.is_sample,
        "workspace": workspace and LEARNED,
        "isLearned": bool(is_current),
        "trained": bool(workspace and workspace.run.status == "finished"),
        "notes": [],
    }


@route
def add_recording(project: Project, gesture: NonNegativeInt, readings: Readings) -> Json:
    recordings = _recordings(project)
    chosen, least = recordings.gesture(gesture), shortest_for(recordings.length)
    if len(readings) < least:
        raise GlassnetError(too_short("That recording", len(readings), least))
    _check_room(len(recordings.all) + 1, 0)
    _changing(project, "add a recording")
    chosen.recordings.append(np.array(readings).clip(-units.RANGE, units.RANGE).round(3))
    return summary(project)


@route
def remove_recording(project: Project, gesture: NonNegativeInt, number: NonNegativeInt) -> Json:
    del _changing(project, "remove a recording").gesture(gesture).recordings[number : number + 1]
    return summary(project)


@route
def add_gesture(project: Project) -> Json:
    recordings = _recordings(project)
    count = len(recordings.gestures)
    _check_room(0, count + 1)
    names = (f"gesture {number}" for number in range(count + 1, 2 * count + 2))
    name = next(name for name in names if not recordings.named(name))
    icon = icons.filled_in([*(g.icon for g in recordings.gestures), ""])[-1]
    _changing(project, "add a gesture").gestures.append(Gesture(name, icon))
    return summary(project)


@route
def change_gesture(project: Project, gesture: NonNegativeInt, name: Name, icon: str) -> Json:
    check_choice("icon", icon, icons.ICONS)
    recordings, name = _recordings(project), " ".join(name.split())
    chosen = recordings.gesture(gesture)
    if recordings.named(name) not in (None, chosen):
        raise GlassnetError(f"There is already a gesture called {quoted(name)}.")
    _changing(project, "change a gesture")
    chosen.name, chosen.icon = name, icon
    return summary(project)


@route
def remove_gesture(project: Project, gesture: NonNegativeInt) -> Json:
    del _changing(project, "remove a gesture").gestures[gesture : gesture + 1]
    return summary(project)


@route
def clear(project: Project) -> Json:
    project.undoable("remove all the recordings", "recordings", LEARNED)
    project.remove("recordings")
    project.remove(LEARNED)
    return summary(project)


@route
def open_file(project: Project, file: InMemoryFile) -> Json:
    notes = _take(project, file)
    return summary(project) | {"notes": [*map(for_page, notes)]}


@route
def open_sample(project: Project) -> Json:
    is_alone = not _recordings(project).all or _recordings(project).is_sample
    _take(project, SAMPLE)
    _recordings(project).is_sample = is_alone
    return summary(project)


@route
def learn(project: Project) -> Json:
    """Start to train a network on the recordings as they are now."""
    before = _learned(project)
    workspace = GesturesWorkspace(
        name=LEARNED, learned=createai.to_json(_recordings(project).actions())
    )
    if before:
        workspace.carry_on_from(before)
        project.undoable("learn the gestures again", LEARNED)
        project.remove(LEARNED)
    project.add(workspace)
    workspace.train()
    said = workspace.known_dataset.notes[1:]
    return summary(project) | {"notes": [for_page(note) for note in said if note != units.IN_G]}


@route
def example(workspace: GesturesWorkspace, row: NonNegativeInt) -> list[list[float]]:
    """The readings behind one of the network's examples."""
    return [reading.tolist() for r in workspace.recordings[row : row + 1] for reading in r.readings]


@route
def save(project: Project) -> Download:
    actions = createai.with_identities(_recordings(project).actions())
    return Download("gestures.json", createai.to_json(actions))


@route
def board(workspace: GesturesWorkspace) -> Download:
    from glassnet.microbit.building import build_kits
    from glassnet.microbit.hexfile import universal_hex

    (kit,) = build_kits(workspace.model_to_keep(), "single")
    return Download("gestures.hex", universal_hex(kit.boards["board"]).encode(), kit.notes)


@route
def logger() -> Download:
    from glassnet.microbit.building import logger_kit
    from glassnet.microbit.hexfile import universal_hex

    return Download("logger.hex", universal_hex(logger_kit().boards["logger"]).encode())


def _recordings(project: Project) -> Recordings:
    return project.part(Recordings, "recordings")


def _changing(project: Project, action: str) -> Recordings:
    project.undoable(action, "recordings")
    recordings = _recordings(project)
    recordings.is_sample = False
    return recordings


def _learned(project: Project) -> GesturesWorkspace | None:
    workspace = workspace_named(project, LEARNED) if LEARNED in project.names() else None
    return workspace if isinstance(workspace, GesturesWorkspace) else None


def _take(project: Project, file: File) -> tuple[str, ...]:
    """A file's recordings join the user's own, and take the place of the sample's."""
    collection, recordings = _accelerations(file), _recordings(project)
    kept = [] if recordings.is_sample or not recordings.all else recordings.gestures
    merged = Recordings(gestures=[replace(g, recordings=[*g.recordings]) for g in kept])
    for place, label in enumerate(collection.classes):
        if not merged.named(str(label)):
            merged.gestures.append(Gesture(str(label), "".join(collection.icons[place:][:1])))
    known = {x.tobytes() for x in merged.all}
    for readings, label, _ in collection.recordings:
        gesture, x = merged.named(str(label)), np.ascontiguousarray(readings).round(3)
        if gesture and x.tobytes() not in known:
            gesture.recordings.append(x)
    _check_room(len(merged.all), len(merged.gestures))
    chosen = icons.filled_in([gesture.icon for gesture in merged.gestures])
    pairs = zip(merged.gestures, chosen, strict=True)
    added = len(merged.all) - sum(len(gesture.recordings) for gesture in kept)
    _changing(project, f"open {file.name}").gestures = [replace(g, icon=i) for g, i in pairs]
    said = (note for note in collection.notes if note != units.IN_G)
    return (f"Added {counted(added, 'recording')} from {file.name}.", *said)


def _accelerations(file: File) -> Collection:
    collection = read_recordings(file)
    if not collection.recordings:
        raise GlassnetError(f"{file} has no recordings in it.")
    collection = collection.without_short(usual_length(collection))
    if not units.has_gravity(collection):
        raise GlassnetError(
            f"{file} does not hold an accelerometer's x, y and z. “My data” learns from others."
        )
    if max(len(r.readings) for r in collection.recordings) > MAX_READINGS:
        raise GlassnetError(f"A recording in {file} is past the limit of {MAX_READINGS} readings.")
    collection, recordings = units.converted(collection), collection.recordings
    if recordings[0].readings.shape[1] > len(AXES):
        collection = collection.with_notes("Only x, y and z were taken, as a micro:bit has them.")
    axes = [r._replace(readings=r.readings[:, : len(AXES)]) for r in collection.recordings]
    return replace(collection, recordings=axes)


def _check_room(recordings: int, gestures: int) -> None:
    if recordings > MAX_RECORDINGS or gestures > MAX_CLASSES:
        raise GlassnetError(
            f"The page holds up to {MAX_RECORDINGS:,} recordings of {MAX_CLASSES} gestures."
            " `glassnet train` takes more."
        )
