"""A folder of examples: DIR/{marked,unmarked}/{train,test}/tier{1,2,3}/NAME.{png,bf}."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from glassnet.data.codels import BLACK, Codels, to_picture
from glassnet.errors import GlassnetError
from glassnet.files import scratch_folder
from glassnet.piet.compiler import compile_brainfuck
from glassnet.piet.neural.programs import MAX_PROGRAMS, TIERS, Lengths, distinct_programs

TEST_SHARE = 0.1


@dataclass(frozen=True)
class Plan:
    count: int  # of programs, over all tiers and splits
    seed: int = 0
    lengths: Lengths = Lengths()  # noqa: RUF009 (immutable)
    codel_size: int = 1
    pad: bool = False


class Entry(NamedTuple):
    split: str
    tier: int
    number: int
    source: str


def draw_programs(plan: Plan) -> list[Entry]:
    """No program is drawn twice, so none can be in both splits."""
    if not 1 <= plan.count <= MAX_PROGRAMS:
        raise GlassnetError(f"The count runs from 1 to {MAX_PROGRAMS:,}, not {plan.count:,}.")
    rng = random.Random(plan.seed)
    entries = []
    for tier in TIERS:
        count = len(range(tier - 1, plan.count, len(TIERS)))
        programs = distinct_programs(rng, tier, count, plan.lengths)
        rng.shuffle(programs)  # short programs run out, so later draws are longer
        tests = max(round(count * TEST_SHARE), count > 1)
        for split, sources in (("train", programs[tests:]), ("test", programs[:tests])):
            entries += [Entry(split, tier, *numbered) for numbered in enumerate(sources)]
    return entries


def write_dataset(folder: Path, plan: Plan, report: Callable[[float], object]) -> list[Entry]:
    """Fill a new or empty folder, wholly or not at all. `report` hears the fraction done."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GlassnetError(
            f"{folder} already exists and is not an empty folder. Choose another: "
            "mixing two sets could put one program in both splits."
        )
    entries = draw_programs(plan)
    shape = None
    if plan.pad:
        heights, widths = zip(
            *(compile_brainfuck(entry.source).codels.shape for entry in entries), strict=True
        )
        shape = max(heights), max(widths)
    with scratch_folder(folder) as scratch:
        for done, entry in enumerate(entries):
            report(done / len(entries))
            _write_entry(scratch, entry, shape, plan.codel_size)
        for finished in list(scratch.iterdir()):
            finished.rename(folder / finished.name)
    return entries


def pad(codels: Codels, shape: tuple[int, int]) -> Codels:
    """Add black below and to the right, up to (rows, columns). Nothing is ever cut off."""
    margins = [(0, max(wanted - side, 0)) for side, wanted in zip(codels.shape, shape, strict=True)]
    return np.pad(codels, margins, constant_values=BLACK)


def _write_entry(root: Path, entry: Entry, shape: tuple[int, int] | None, codel_size: int) -> None:
    for style in ("marked", "unmarked"):
        folder = root / style / entry.split / f"tier{entry.tier}"
        folder.mkdir(parents=True, exist_ok=True)
        codels = compile_brainfuck(entry.source, marked=style == "marked").codels
        picture = to_picture(pad(codels, shape) if shape else codels, codel_size)
        picture.save(folder / f"{entry.number:04}.png")
        (folder / f"{entry.number:04}.bf").write_bytes(f"{entry.source}\n".encode())
