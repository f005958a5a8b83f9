"""Long takes, of sound or of a sensor, whose windows are the examples."""

from collections.abc import Sequence

import numpy as np

from glassnet.data.dataset import Split
from glassnet.data.signals.windows import typical
from glassnet.model import Model
from glassnet.nn import Array
from glassnet.notes import Note, Option
from glassnet.tasks.answers import Answer, Inputs
from glassnet.training.splits import FOLDS, Plan
from glassnet.wording import listed

_MOSTLY = 0.75  # of a take's windows


def around_takes(takes: Array, classes: Array) -> Plan:
    """For windows in the order of time. Those of one take are too alike to be parted."""
    _, firsts, takes, sizes = np.unique(takes, True, True, True)
    progress = (np.arange(len(takes)) - firsts[takes] + 0.5) / sizes[takes]
    is_alone = np.bincount(classes[firsts])[classes] == 1
    if is_alone.all():
        reason = "Split by time, as each class has one take. Another take would be a harder test."
        ranks = np.where(np.arange(len(takes)) + 1 == (firsts + sizes)[takes], 1, progress)
        return Plan(Split("time", reason), moments=np.minimum(ranks, 1 - 1 / FOLDS))
    reason = "Split with the windows of each take kept together."
    reason += " A class's only take is split by time." * bool(is_alone.any())
    return Plan(Split("group", reason), takes * FOLDS + (progress * FOLDS).astype(int) * is_alone)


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
