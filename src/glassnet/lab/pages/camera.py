"""The Camera page. The base looks at each photo as it arrives, so that training takes no time."""

import base64
from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from glassnet.data.dataset import Dataset, Split
from glassnet.data.folders import Listing, list_files
from glassnet.data.pictures.files import ENOUGH_TO_RESIZE, open_picture
from glassnet.data.pictures.folders import find_pictures
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.imaging import png
from glassnet.imaging.resizing import resize_quickly
from glassnet.kinds.photos import mobilenet
from glassnet.kinds.photos.base import Base
from glassnet.kinds.photos.evidence import reasons
from glassnet.kinds.photos.learning import looks_at, photos_dataset
from glassnet.kinds.pictures.arrays import pictures_builder
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.kinds.pictures.gathering import Pictures
from glassnet.lab.messages import Download, Json
from glassnet.lab.pages import training
from glassnet.lab.pages.classes import Name
from glassnet.lab.state.classes import Class, Classes, ClassesWorkspace, Example
from glassnet.lab.state.project import Project, new_id
from glassnet.lab.state.run import Pace
from glassnet.lab.views.pictures import extremes, pictures, signed_pictures
from glassnet.nn import Array, Examples
from glassnet.training.slices import Steps
from glassnet.wording import counted

SIDE = 224  # a page sends a frame as RGBA of this size, and then as a JPEG to keep
_WITHOUT_BASE = PixelsEncoder(height=32, width=32, channels=3)
_JPEG, _NEAREST = b"\xff\xd8", 3


@cache
def _base() -> Base | str:
    """Or why there is none, which is remembered so that no frame waits for the network."""
    try:
        return mobilenet.pretrained()
    except mobilenet.NoBaseError as error:
        return f"{error} So this page learns from nothing, makes more errors, and cannot say why."


def _parts(photo: bytes) -> tuple[bytes, Array]:
    """An example's value is the length of its JPEG, that JPEG, and what the base sees in it."""
    end = 4 + int.from_bytes(photo[:4], "little")
    return photo[4:end], np.frombuffer(photo[end:], "<f2")


def _frame(file: InMemoryFile) -> tuple[Array, bytes]:
    if len(file.content) < (size := 4 * SIDE**2):
        raise GlassnetError("That is not a whole frame. Reload the page.")
    pixels = np.frombuffer(file.content, np.uint8, size).reshape(SIDE, SIDE, 4)
    return np.ascontiguousarray(pixels[..., :3]), file.content[size:]


class CameraPhotos(Classes):
    page, nouns = "camera", ("photo", "class")

    def thumbnail(self, value: bytes) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(_parts(value)[0]).decode()}"

    @cached_property
    def zips(self) -> dict[str, Listing]:
        """Those that the page is taking photos from."""
        return {}


@dataclass(eq=False, kw_only=True)
class CameraWorkspace(ClassesWorkspace):
    pace: Pace = "full"

    kind = CameraPhotos

    @cached_property
    def photos(self) -> list[Example]:
        return [example for each in self.learned for example in each.examples]

    @property
    def examples(self) -> Examples | None:
        """None for its network if the base has come, gone or changed since it learned."""
        is_alike = self.known_dataset.encoder.shape == self.run.model.encoder.shape
        return super().examples if is_alike else None

    def train(self) -> None:
        shape = _WITHOUT_BASE.shape if isinstance(base := _base(), str) else (base.size,)
        if {self.run.model.encoder.shape, self.known_dataset.encoder.shape} != {shape}:
            self.dataset = self.read_dataset()
            self.show(self.first_run())
            del self.runs[:-1]
        super().train()
        self.run.is_watched = False

    def read_dataset(self) -> Dataset:
        classes, base = self.taught, _base()
        labels = np.arange(len(classes)).repeat([len(each.examples) for each in classes])
        answers = Targets(labels, tuple(each.name for each in classes), "class")
        parts = [_parts(each.value) for each in self.photos]
        if isinstance(base, str):
            pixels = np.stack([_WITHOUT_BASE.from_picture(open_picture(file)) for file, _ in parts])
            dataset = pictures_builder(pixels, answers)(np.arange(len(labels)), None)
            split = Split("group", "There is no honest score, since bursts cannot be told apart.")
            return replace(dataset, name="camera", notes=(base,), split=split)
        looks = [
            seen.reshape(-1, base.size).astype(np.float32)
            if seen.size in (base.size, 2 * base.size)
            else looks_at(base, open_picture(file), False)
            for file, seen in parts
        ]
        photos = Pictures(looks, answers, labels < 0, [each.take for each in self.photos])
        return replace(photos_dataset(base, photos), name="camera")


CLASSES, WORKSPACE = CameraPhotos, CameraWorkspace


def prepare() -> str:
    """Fetch the base and run it once, before the first frame. Answers with any trouble."""
    _base.cache_clear()
    if isinstance(base := _base(), str):
        return base
    looks_at(base, np.zeros((SIDE, SIDE, 3), np.uint8), False)
    return ""


def warm_up() -> Steps[None]:
    """Learn made-up frames in a project of their own, which loads all that learning needs."""
    classes = CameraPhotos.of(project := Project(None, None, None))
    for tone, each in enumerate(classes.classes):
        frame = InMemoryFile("", bytes([255 * tone]) * 4 * SIDE**2 + _JPEG)
        add(classes, frame, each.id, take=each.id)
        yield
    project.add(workspace := CameraWorkspace(name="camera/own", learned=classes.classes))
    workspace.train()
    while not look(workspace, frame):
        workspace.run.advance(workspace.pace, nullcontext)
        yield
    training.state(workspace)
    yield
    project.save(at_once=True)


def add(
    classes: CameraPhotos, file: InMemoryFile, to: str, take: str = "", batch: str = ""
) -> Json:
    """A frame of the burst `take`, or else a photo by itself. One Undo takes back a `batch`."""
    (pixels, picture), base, before = _frame(file), _base(), classes.get(to)
    if not picture.startswith(_JPEG):
        raise GlassnetError("That frame has no picture to keep. Reload the page.")
    looks = b"" if isinstance(base, str) else looks_at(base, pixels, not take).astype("<f2").data
    example = Example(len(picture).to_bytes(4, "little") + picture + looks, take or new_id())
    if any(each.digest == example.digest for each in before.examples):
        return classes.report()
    added = Class(before.name, [example])
    return classes.change("add photos", [*classes.classes, added], burst=batch or take)


def open_zip(classes: CameraPhotos, file: InMemoryFile, batch: str) -> list[str]:
    """Its paths. The page asks for one photo at a time, so no other message waits for long."""
    listing = classes.zips[batch] = list_files(file)
    return ["/".join(path) for path, give in listing.items() if give]


def unzip(classes: CameraPhotos, batch: str, path: str) -> Download:
    if not (give := classes.zips.get(batch, {}).get(tuple(path.split("/")))):
        raise GlassnetError("The rest of the zip was left out, as its photos were taken back.")
    try:
        return Download(path, give().read_bytes())
    except GlassnetError as error:  # the page leaves this one out, and goes on
        return Download(path, b"", (error.note,))


def close_zip(classes: CameraPhotos, batch: str) -> None:
    classes.zips.pop(batch, None)


def as_png(file: InMemoryFile) -> Download:
    """For a photo that the browser cannot open itself."""
    picture = open_picture(file, enough=ENOUGH_TO_RESIZE)
    return Download("photo.png", png.encode(resize_quickly(picture, (SIDE, SIDE))))


def places(paths: list[str]) -> Json:
    """The class that `glassnet train` would give each photo in a folder, by its path alone."""
    listing: Listing = {tuple(path.split("/")): partial(InMemoryFile, path, b"") for path in paths}
    _, entries, notes = find_pictures("That folder", listing)
    learned = [entry for entry in entries if not entry.is_test]
    if tests := len(entries) - len(learned):
        notes.append(f"Left out {counted(tests, 'test photo')}, which you can try after learning.")
    named = {e.file().name: {"name": e.label, "isBurst": bool(e.burst)} for e in learned}
    return {"places": named, "notes": notes}


def add_folder(classes: CameraPhotos, name: Name, batch: str) -> Json:
    """Make sure of a class for it. Those that the page began with make way, if they are empty."""
    kept = [
        each for each in classes.classes if each.examples or each.name not in classes.first_names
    ]
    report = classes.change("add photos", [*kept, Class(name)], burst=batch)
    return report | {"added": getattr(classes.named(name), "id", "")}


def look(workspace: CameraWorkspace, file: InMemoryFile) -> Json | None:
    """The answer for a frame, and its reasons, from the first epoch on. The frame is not kept."""
    if not workspace.run.snapshots[-1].epochs:
        return None
    model, pixels = workspace.run.model, _frame(file)[0]
    found = None if model.encoder.takes_pixels else reasons(model, pixels)
    x = found.inputs if found else model.encoder.from_picture(pixels)
    answer = {"shares": model.outputs(x[None])[0].tolist(), "names": model.decoder.output_names()}
    if not found:
        return answer
    heat, early, late = found.heat[None, ..., None], found.early[..., None], found.late[..., None]
    return answer | {
        "unfamiliar": bool(model.familiar and model.familiar.lacks(x[None])[0]),
        "heat": signed_pictures(heat, float(np.quantile(abs(heat), 0.93))),
        "early": pictures(early / extremes(early).clip(1e-6)),
        "late": pictures(late / extremes(late).clip(1e-6)),
        "nearest": _nearest(workspace, x),
    }


def _nearest(workspace: CameraWorkspace, x: Array) -> list[tuple[str, str]]:
    """Each one's class and picture."""
    if not (learned := workspace.examples):
        return []
    inputs, thumbnail = np.asarray(learned.inputs), CameraPhotos.of(workspace.project).thumbnail
    rows = np.argsort(np.vecdot(inputs, inputs) - 2 * np.vecdot(inputs, x))[:_NEAREST]
    name = workspace.run.model.decoder.show_target
    return [(name(learned.targets[row]), thumbnail(workspace.photos[row].value)) for row in rows]


def save(classes: CameraPhotos) -> Download:
    return classes.as_zip("small-copies.zip", _photo_files)


def _photo_files(examples: list[Example]) -> dict[str, bytes]:
    """Each burst has a folder."""
    counts = Counter(example.take for example in examples)
    folders = {take: f"burst {n}/" * (counts[take] > 1) for n, take in enumerate(counts, 1)}
    return {f"{folders[e.take]}{n}.jpg": _parts(e.value)[0] for n, e in enumerate(examples, 1)}
