"""The files of micro:bit CreateAI: its JSON and its project .hex. ML-Machine's JSON is akin."""

import itertools
import json
import struct
import time
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.recordings.collection import AXES, RATE, Collection, Recording
from glassnet.nn import Array
from glassnet.wording import quoted

# A class as the file has it: {"name": ..., "icon": ..., "recordings": [...]}, and perhaps more.
Action = dict[str, Any]

MAX_BYTES = 200_000_000
_SOURCE_RECORD = 0x0E
_SOURCE_START = bytes.fromhex("41140E2FB82FA2BB")
_DAMAGE = (ValueError, LookupError, TypeError, struct.error, RecursionError)
_MILLISECONDS = itertools.count(time.time_ns() // 1_000_000)  # never the same twice


def read_actions(file: File) -> list[Action]:
    """The file's classes with all that they hold, so that writing them back loses nothing."""
    with file.open("rb") as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise GlassnetError(f"{file} is past the limit of {MAX_BYTES:,} bytes.")
    if not content.strip():
        raise GlassnetError(f"{file} is empty.")
    try:
        data = json.loads(_dataset_in(content, file) if suffix_of(file) == ".hex" else content)
    except GlassnetError:
        raise
    except (ValueError, RecursionError) as error:
        raise GlassnetError(f"{file} is damaged, or is not JSON: {error}.") from error
    actions = data.get("data") if isinstance(data, dict) else data
    if not isinstance(actions, list) or not all(map(_is_action, actions)):
        raise GlassnetError(
            f"{file} is JSON, but not the recordings that CreateAI or ML-Machine saves: a list of"
            " classes, each with a name and recordings. If it is a table, get it as CSV or xlsx."
        )
    return actions


def collection_of(actions: list[Action], name: str) -> Collection:
    icons: dict[str, str] = {}
    recordings, notes = [], []
    for number, action in enumerate(actions, start=1):
        label = name_of(action) or f"class {number}"
        if label in icons:
            notes.append(f"Two classes are called {quoted(label)}, so they count as one.")
        icons.setdefault(label, str(action.get("icon") or ""))
        for count, entry in enumerate(action["recordings"], start=1):
            place = f"recording {count} of {quoted(label)}"
            recordings.append(Recording(readings_of(entry, f"{name}: {place}"), label, place))
    channels = AXES if all(r.readings.shape[1] == len(AXES) for r in recordings) else ()
    recordings = [recording._replace(rate=RATE) for recording in recordings]
    return Collection(name, recordings, (*icons,), channels, (*icons.values(),), (*notes,))


def name_of(action: Action) -> str:
    return " ".join(str(action["name"]).encode(errors="replace").decode().split())


def readings_of(entry: Any, place: str) -> Array:
    try:
        if "samples" in entry:
            readings = np.array([sample["vector"] for sample in entry["samples"]], np.float64)
        else:
            readings = np.array([entry["data"][axis] for axis in AXES], np.float64).T
    except (ValueError, LookupError, TypeError, OverflowError):
        readings = np.array(np.nan)
    if not readings.size:
        return np.zeros((0, len(AXES)))
    if readings.ndim != 2 or not (np.abs(readings) < 1e15).all():
        raise GlassnetError(
            f"{place} is damaged. It needs x, y and z: three equal lists of numbers."
        )
    return readings


def entry_of(readings: Array, others: Sequence[Any] = ()) -> dict[str, Any]:
    """A recording in g, in the form that the others of its class have."""
    values = readings.round(3)
    if any("samples" in entry for entry in others):
        return {"samples": [{"vector": v} for v in values.tolist()], "labels": ["X", "Y", "Z"]}
    return {"data": dict(zip(AXES, values.T.tolist(), strict=True))}


def with_identities(actions: list[Action]) -> list[Action]:
    """CreateAI opens a file only if each class and recording has one."""
    return [
        _identified(action) | {"recordings": [*map(_identified, action["recordings"])]}
        for action in actions
    ]


def to_json(actions: list[Action]) -> bytes:
    return json.dumps(actions, separators=(",", ":")).encode()


def _identified(item: dict[str, Any]) -> dict[str, Any]:
    """Older versions of CreateAI want an ID, and newer ones an id and a time."""
    if "ID" in item or "id" in item:
        return item
    now = next(_MILLISECONDS)
    return {"ID": now, "id": str(uuid.uuid4()), "createdAt": now, **item}


def _is_action(item: object) -> bool:
    return isinstance(item, dict) and "name" in item and isinstance(item.get("recordings"), list)


def _dataset_in(content: bytes, file: File) -> str:
    """MakeCode keeps a project's files in records of their own, which a board skips."""
    source = bytearray()
    lines = content.removeprefix(b"\xef\xbb\xbf").splitlines()
    for number, line in enumerate(lines, start=1):
        if line[7:9].upper() == b"%02X" % _SOURCE_RECORD:
            try:
                record = bytes.fromhex(line[1:].decode())
            except ValueError:
                record = b"?"
            if sum(record) % 256:
                raise GlassnetError(f"{file} is damaged at line {number:,}. Save it again.")
            source += record[4:-1]
    if _SOURCE_START not in source:
        raise GlassnetError(
            f"{file} has no CreateAI project in it. It is another program, or it is damaged or cut"
            " short. In CreateAI, save the project again, or download its data samples as JSON."
        )
    import lzma

    try:
        dataset = _project_files(source.partition(_SOURCE_START)[2]).get("dataset.json")
    except (*_DAMAGE, lzma.LZMAError) as error:
        raise GlassnetError(f"{file} is damaged or cut short. Save it again.") from error
    if not isinstance(dataset, str):
        raise GlassnetError(f"{file} is a MakeCode program with no CreateAI recordings in it.")
    return dataset


def _project_files(source: bytearray) -> dict[str, object]:
    import lzma

    header_length, text_length, _ = struct.unpack_from("<HIH", source)
    header = dict(json.loads(source[8 : 8 + header_length]))
    packed = bytes(source[8 + header_length :][:text_length])
    if header.get("compression"):
        unpacker = lzma.LZMADecompressor(lzma.FORMAT_ALONE, memlimit=MAX_BYTES)
        # A browser's lzma refuses a stream with both a size and an end marker, so hide the size.
        size = min(int.from_bytes(packed[5:13], "little"), MAX_BYTES)
        packed = unpacker.decompress(packed[:5] + b"\xff" * 8 + packed[13:], size)
    # The size is JavaScript's, which counts an emoji in the project's name as two.
    text = packed.decode(errors="surrogatepass").encode("utf-16-le", "surrogatepass")
    return dict(json.loads(text[2 * header["headerSize"] :].decode("utf-16-le", "surrogatepass")))
