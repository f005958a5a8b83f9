"""Long takes, of sound or of a sensor, whose windows are the examples."""

from collections.abc import Iterable, Sequence

import numpy as np

from glassnet.data.dataset import Split
from glassnet.data.signals.windows import typical
from glassnet.model import Model
from glassnet.nn import Array
from glassnet.notes import Note, Option
from glassnet.tasks.answers import Answer, Inputs
from glassnet.training.splits import FOLDS, SMALL, Plan
from glassnet.wording import listed

_MOSTLY = 0.75  # of a take's windows


def originals_of(takes: Iterable[Array]) -> Array:
    """A number for each, which an exact copy of it shares."""
    firsts: dict[int, int] = {}
    return np.array([firsts.setdefault(hash(x.tobytes()), len(firsts)) for x in takes])


def around_takes(takes: Array, originals: Array, classes: Array) -> Plan:
    """For windows in order, each with its take's number. Those of one are too alike to part."""
    _, firsts, sizes = np.unique(takes, return_index=True, return_counts=True)
    progress = (np.arange(len(takes)) - firsts[takes] + 1) / sizes[takes]
    fifths, groups = np.ceil(progress * FOLDS - 1e-9).astype(int) - 1, originals[takes]
    members = [np.unique(groups[classes == code]) for code in range(classes.max() + 1)]
    is_alone = np.array([len(each) == 1 for each in members])[classes]
    if is_alone.all() and len(takes) >= FOLDS:
        reason = "Split by time, as each class has one take. Another take would be a harder test."
        return Plan(Split("time", reason), moments=(fifths == FOLDS - 1).astype(int))
    reason = "Split with the windows of each take kept together."
    reason += " A class's only take is split by time." * bool(is_alone.any())
    if len(takes) <= SMALL:
        return Plan(Split("group", reason), groups * FOLDS + fifths * is_alone)
    # There is only one test, so it needs the last takes of every class.
    last = np.concatenate([each[-max(len(each) // FOLDS, 1) :] for each in members])
    is_test = np.where(is_alone, fifths == FOLDS - 1, np.isin(groups, last))
    return Plan(Split("group", reason), moments=is_test.astype(int))


def whole_takes(
    model: Model, takes: Sequence[Array], places: Sequence[str], notes: Sequence[str]
) -> Inputs:
    """One example for each take's encoded windows, and a note if these do not agree."""
    mixed = [
        place
        for windows, place in zip(takes, places, strict=True)
        if len(windows) > 1
        and np.bincount(model.outputs(windows).argmax(axis=1)).max() < _MOSTLY * len(windows)
    ]
    said = f"The answer changes during {listed(mixed, 3)}. To see when, use "
    notes = [*notes, *[Note(said, Option("timeline"), ".")] * bool(mixed)]
    return Inputs(np.stack([*map(typical, takes)]), places, notes)


def timeline(answers: Sequence[Answer], spans: Sequence[tuple[float, float]]) -> list[Answer]:
    """With a start and an end in seconds. Windows that touch and agree become one stretch."""
    stretches: list[list[Answer]] = []
    before: object = None
    for answer, (start, end) in zip(answers, spans, strict=True):
        said = (answer["file"], answer.get("unfamiliar") or answer["prediction"])
        if before != (said, round(start, 2)):
            stretches.append([])
        stretches[-1].append({"start": round(start, 2), "end": round(end, 2)} | answer)
        before = (said, round(end, 2))
    return [
        each[0] | {"end": each[-1]["end"], "confidence": np.mean([a["confidence"] for a in each])}
        for each in stretches
    ]
