"""The Camera page. The base looks at each photo as it arrives, so that training takes no time."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from glassnet.data.dataset import Dataset, Split
from glassnet.data.folders import Listing, list_files
from glassnet.data.pictures.files import open_picture
from glassnet.data.pictures.folders import Entry, PictureFolder, find_pictures, is_picture
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.files import File, InMemoryFile, suffix_of
from glassnet.imaging import png
from glassnet.imaging.resizing import resize_quickly
from glassnet.kinds.photos import mobilenet
from glassnet.kinds.photos.base import Base
from glassnet.kinds.photos.evidence import reasons
from glassnet.kinds.photos.learning import Photos, looks_at, photos_dataset
from glassnet.kinds.pictures.arrays import pictures_builder
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.lab.messages import Download, Json
from glassnet.lab.pages.classes import Name
from glassnet.lab.state.classes import Class, Classes, ClassesWorkspace, Example
from glassnet.lab.state.project import new_id
from glassnet.lab.state.run import Pace
from glassnet.lab.views.pictures import extremes, pictures, signed_pictures
from glassnet.nn import Array
from glassnet.wording import counted

SIDE = 224  # a page sends a frame as RGBA of this size, and then as a JPEG to keep
_JPEG, _LARGEST_KEPT = b"\xff\xd8", 60_000  # bytes. Of a larger file, a small copy is kept
_WITHOUT_BASE = PixelsEncoder(height=32, width=32, channels=3)
_NEAREST = 3


@cache
def _base() -> Base | str:
    """Or why there is none, which is remembered so that no frame waits for the network."""
    try:
        return mobilenet.pretrained()
    except mobilenet.NoBaseError as error:
        return f"{error} So this page learns from nothing, makes more errors, and cannot say why."


def _photo(picture: bytes, pixels: Array, closer: bool) -> bytes:
    """An example's value: the length of its file, that file, and what the base sees in it."""
    base = _base()
    looks = (
        b""
        if isinstance(base, str)
        else looks_at(base, base.pixels(pixels), closer).astype("<f2").tobytes()
    )
    return len(picture).to_bytes(4, "little") + picture + looks


def _parts(photo: bytes) -> tuple[bytes, Array]:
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
        picture = _parts(value)[0]
        kind = "jpeg" if picture.startswith(_JPEG) else "png"
        return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"

    def read_file(self, file: File) -> tuple[list[Class], Sequence[str]]:
        """A zip, or a photo that the browser could not open itself."""
        if suffix_of(file) != ".zip":
            entry = Entry("", lambda: file)
            return [Class("", [Example(_from_file(entry, entry.open()))])], ()
        listing = list_files(file)
        if any(len(path) > 1 and is_picture(Path(path[-1])) for path in listing):
            found = _to_learn(file.name, listing)
        else:  # one class, as Teachable Machine saves it
            found = PictureFolder(file.name, [Entry("", f) for f in listing.values() if f], [])
        if len(found.entries) > self.limits[0]:
            raise GlassnetError(
                f"The page holds up to {self.limits[0]:,} photos. `glassnet train` takes more."
            )
        notes, prefix, classes = [*found.notes], new_id(), []
        for entry, picture in found.opened(notes):
            take = prefix + entry.burst if entry.burst else new_id()
            classes.append(Class(entry.label, [Example(_from_file(entry, picture), take)]))
        return classes, notes


def _to_learn(name: str, listing: Listing) -> PictureFolder:
    """The photos that `glassnet train` would learn from, in the same classes."""
    found = find_pictures(name, listing)
    entries, notes = [entry for entry in found.entries if not entry.is_test], [*found.notes]
    if tests := len(found.entries) - len(entries):
        notes.append(f"Left out {counted(tests, 'test photo')}, which you can try after learning.")
    return PictureFolder(name, entries, notes)


def _from_file(entry: Entry, pixels: Array) -> bytes:
    kept = entry.file().read_bytes()
    if len(kept) > _LARGEST_KEPT or not kept.startswith(_JPEG):
        kept = png.encode(resize_quickly(pixels, (SIDE // 2, SIDE // 2)))
    return _photo(kept, pixels, closer=not entry.burst)


@dataclass(eq=False, kw_only=True)
class CameraWorkspace(ClassesWorkspace):
    pace: Pace = "full"

    kind = CameraPhotos

    @cached_property
    def photos(self) -> list[Example]:
        return [example for each in self.learned for example in each.examples]

    def train(self) -> None:
        if self.run.model.encoder.takes_pixels != isinstance(_base(), str):
            self.dataset = self.read_dataset()  # the base has come or gone since it learned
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
            seen.reshape(-1, base.size)
            if seen.size
            else looks_at(base, base.pixels(open_picture(file)), False)
            for file, seen in parts
        ]
        views = [0, -1][: max(map(len, looks))]
        stacked = np.array([each[views] for each in looks], np.float32)
        takes, none = np.array([each.take for each in self.photos]), np.zeros(len(labels), bool)
        return replace(photos_dataset(Photos(base, stacked, answers, takes, none)), name="camera")


CLASSES, WORKSPACE = CameraPhotos, CameraWorkspace


def prepare() -> str:
    """Fetch the base and run it once, before the first frame. Answers with any trouble."""
    _base.cache_clear()
    if isinstance(base := _base(), str):
        return base
    looks_at(base, np.zeros((SIDE, SIDE, 3), np.uint8), False)
    return ""


def add(
    classes: CameraPhotos, file: InMemoryFile, to: str, take: str = "", batch: str = ""
) -> Json:
    """A frame of the burst `take`, or else a photo by itself. One Undo takes back a `batch`."""
    pixels, picture = _frame(file)
    if not picture.startswith(_JPEG):
        raise GlassnetError("That frame has no picture to keep. Reload the page.")
    example = Example(_photo(picture, pixels, closer=not take), take or new_id())
    if any(each.digest == example.digest for each in classes.get(to).examples):
        return classes.report()
    added = Class(classes.get(to).name, [example])
    return classes.change("add photos", [*classes.classes, added], burst=batch or take)


def places(paths: list[str]) -> Json:
    """The class of each photo in a folder, by its path alone."""
    listing: Listing = {
        tuple(path.split("/")): partial(InMemoryFile, path, b"")
        for path in paths
        if "/" in path and not path.lower().endswith(".zip")
    }
    found = _to_learn("That folder", listing) if listing else PictureFolder("", [], [])
    named = {e.file().name: {"name": e.label, "isBurst": bool(e.burst)} for e in found.entries}
    return {"places": named, "notes": found.notes}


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
    learned = workspace.known_dataset.train
    if workspace.known_dataset.encoder.takes_pixels:  # its base has gone since it learned
        return answer
    inputs = np.asarray(learned.inputs)
    nearest = np.argsort(np.vecdot(inputs, inputs) - 2 * np.vecdot(inputs, x))[:_NEAREST]
    thumbnail = CameraPhotos.of(workspace.project).thumbnail
    return answer | {
        "unfamiliar": bool(model.familiar and model.familiar.lacks(x[None])[0]),
        "heat": signed_pictures(heat, float(np.quantile(abs(heat), 0.93))),
        "early": pictures(early / extremes(early).clip(1e-6)),
        "late": pictures(late / extremes(late).clip(1e-6)),
        "nearest": [
            (
                model.decoder.show_target(learned.targets[row]),
                thumbnail(workspace.photos[row].value),
            )
            for row in nearest
        ],
    }


def save(classes: CameraPhotos) -> Download:
    return classes.as_zip("photos.zip", _photo_files)


def _photo_files(examples: list[Example]) -> dict[str, bytes]:
    """Each burst has a folder."""
    files, takes = {}, [example.take for example in examples]
    for number, example in enumerate(examples, 1):
        burst = f"burst {[*dict.fromkeys(takes)].index(example.take) + 1}/"
        picture = _parts(example.value)[0]
        name = f"{number}.{'jpg' if picture.startswith(_JPEG) else 'png'}"
        files[burst * (takes.count(example.take) > 1) + name] = picture
    return files
