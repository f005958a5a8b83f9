"""The class of each file in a folder of recordings or sounds."""

import json
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from glassnet.data.folders import Listing, Parts
from glassnet.errors import GlassnetError

_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
# What may follow a class in a file's name. The first that every name has, and that leaves several
# classes, is taken off: draw1-1 and wave_2024-05-01, then pose_1_1, then wave1.
_ENDINGS = (r"[\W_]+\d[\W\d_]*$", r"[\W_]+\d+\W*$", r"(?<=[^\W\d_])[\W\d_]+$")
_SPOKEN_DIGIT = re.compile(r"(\d)_([^\W\d_]+)_\d+\.wav", re.IGNORECASE)  # digit, speaker, take

Stretches = list[tuple[str, float, float]]  # a label, from one fraction of a take to another


def labels_of(files: Iterable[Parts], is_one_each: bool = True) -> dict[Parts, str]:
    """A file's class is its folder, or else its own name: wave.csv, or wave-1.csv, wave-2.csv."""
    files = [*files]
    paths, is_split = [parts[:-1] for parts in files], False
    while any(paths):
        tops = {path[0].lower() for path in paths if path}
        if not (tops <= _SPLITS or (all(paths) and len({path[0] for path in paths}) == 1)):
            break
        paths, is_split = [path[1:] for path in paths], is_split or tops <= _SPLITS
    stems = [PurePosixPath(parts[-1]).stem for parts in files]
    if is_split and all("." in stem for stem in stems):  # as Edge Impulse names them
        stems = [stem.partition(".")[0] for stem in stems]
    elif _are_spoken_digits(files):
        stems = [stem[0] for stem in stems]
    elif is_one_each:
        stems = _without_numbers(stems)
    spellings: dict[str, str] = {}
    labels = (path[0] if path else stem for path, stem in zip(paths, stems, strict=True))
    return {f: spellings.setdefault(x.casefold(), x) for f, x in zip(files, labels, strict=True)}


def _are_spoken_digits(files: list[Parts]) -> bool:
    """A speaker says several digits. In 1_clap_1.wav and 2_snap_1.wav, the word is no speaker."""
    found = [_SPOKEN_DIGIT.fullmatch(parts[-1]) for parts in files]
    pairs = {match.groups() for match in found if match}
    return all(found) and len(pairs) > len({speaker for _, speaker in pairs})


def _without_numbers(stems: list[str]) -> list[str]:
    for ending in _ENDINGS:
        cut = [re.sub(ending, "", stem) or stem for stem in stems]
        if 1 < len(set(cut)) <= len(stems) / 2:
            return cut
    cut = [re.sub(_ENDINGS[-1], "", stem) for stem in stems]
    return stems if len(set(cut)) == 1 else cut


def listed_labels(listing: Listing) -> dict[Parts, Stretches]:
    """From the info.labels of an Edge Impulse export. An unlabelled file has no stretches."""
    found: dict[Parts, Stretches] = {}
    for parts, give in listing.items():
        if parts[-1] != "info.labels" or not give:
            continue
        content = give().read_bytes()
        try:
            for entry in json.loads(content)["files"]:
                label = entry.get("label") or {}
                whole = [label | {"startIndex": 0, "endIndex": 0}] if label.get("label") else []
                each = label.get("labels") or whole
                end = max((part["endIndex"] + 1 for part in each), default=1)  # They cover it all.
                found[(*parts[:-1], *PurePosixPath(entry["path"]).parts)] = [
                    (str(x["label"]), x["startIndex"] / end, (x["endIndex"] + 1) / end)
                    for x in each
                ]
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise GlassnetError(f"{'/'.join(parts)} is damaged. Export it again.") from error
    return found
