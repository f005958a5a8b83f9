"""How well and how fast `glassnet read` reads.

Usage: python benchmarks/handwriting.py [real] [peer] [forms] [scenes] [photo]

real    people's files in ../shared/data/handwriting
peer    time beside RapidOCR on those photos, each on one thread (pip install rapidocr onnxruntime)
forms   whole generated pages, from a seed that is new each time unless SEED gives one
scenes  generated pictures, in which half of the digits come from MNIST's test set
photo   time and memory for 12-megapixel photos (Linux and macOS)
"""

import os
import resource
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import randrange
from string import digits
from time import perf_counter, process_time

from PIL import Image

from glassnet.handwriting import read_page

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from tests.handwriting.forms import FORMS, Pupil  # noqa: E402
from tests.handwriting.scenes import PAGES, PAPER_KINDS, SINGLES, Scribe  # noqa: E402
from tests.handwriting.scoring import (  # noqa: E402
    Tally,
    manifest,
    score_cells,
    score_folder,
    score_form,
    score_lines,
    tally,
    total,
)
from tests.handwriting.tables import TABLES, Clerk  # noqa: E402

REAL = ROOT.parent / "shared" / "data" / "handwriting"
LEAST_SINGLES, LEAST_ON_PAGES, LEAST_LINES, LEAST_CELLS = 0.98, 0.95, 0.75, 0.85
MOST_MARKED, MOST_MISSED, MOST_OF_PEER = 0.3, 0.04, 0.25
SEEN_CELLS = 300  # these were looked at while the reader was designed, and the rest were not
MOST_DECODES, MOST_MEGABYTES = 10, 600
PHOTO_SIZE = (4000, 3000)


def real() -> bool:
    def read(file: Path) -> list[str]:
        return read_page(file).lines

    singles = [count.is_exact for count in score_folder(REAL / "single", read)]
    pages = total(score_folder(REAL / "pages", read))
    lines = score_lines(REAL / "numbers", read_page)
    print(f"Single digits: {sum(singles)} of {len(singles)} read as exactly the right digit")
    print(f"Pages: {pages.right} of {pages.written} digits right, {pages.invented} invented")
    print(f"Lines: {lines.right} of {lines.count} exactly right")
    print(f"Sure digits on the page of words: {lines.invented}")
    for start in (0, SEEN_CELLS):
        cells = score_cells(REAL / "logbook-cells.zip", read_page, start)
        right, marked, missed = (count / cells.count for count in cells[1:])
        print(f"Last {cells.count} cells: {right:.1%} right, {marked:.1%} marked,", end=" ")
        print(f"{missed:.1%} wrong and not marked")
    return (
        sum(singles) >= LEAST_SINGLES * len(singles)
        and pages.right >= LEAST_ON_PAGES * pages.written
        and lines.right >= LEAST_LINES * lines.count
        and not (pages.invented or lines.invented)
        and right >= LEAST_CELLS
        and marked <= MOST_MARKED
        and missed <= MOST_MISSED
    )


def peer() -> bool:
    from rapidocr import RapidOCR
    from threadpoolctl import threadpool_limits

    settings = {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"}
    readers = {"glassnet": read_page, "RapidOCR": RapidOCR(params=settings)}
    files = [str(REAL / "numbers" / row[0]) for row in manifest(REAL / "numbers")]
    seconds = dict.fromkeys(readers, 0.0)
    with threadpool_limits(1):
        for is_timed, file in [(False, files[0]), *((True, file) for file in files)]:
            for name, read in readers.items():
                started = process_time()
                read(file)
                seconds[name] += is_timed * (process_time() - started)
    ratio = seconds["glassnet"] / seconds["RapidOCR"]
    print(*(f"{name}: {time:.2f} s," for name, time in seconds.items()), f"ratio {ratio:.2f}")
    return ratio <= MOST_OF_PEER


def forms() -> bool:
    seed = int(os.environ.get("SEED", randrange(10**6)))
    pupil, totals = Pupil(seed, split="test"), []
    print(f"Seed {seed}\n\n| Kind | Entries | Right | Marked | Wrong, not marked | Whole, of 10 |")
    for kind in FORMS:
        pages = (pupil.form(kind) for _ in range(10))
        scores = [score_form(read_page(picture), rows) for picture, rows in pages]
        totals.append([*map(sum, zip(*scores, strict=True))])
        print("| {} | {} | {} | {} | {} | {} |".format(kind, *totals[-1]))
    count, right, marked, missed, whole = map(sum, zip(*totals, strict=True))
    print(f"\n{right / count:.1%} right, {marked / count:.1%} marked,", end=" ")
    print(f"{missed / count:.1%} wrong and not marked. {whole} of {10 * len(FORMS)} are whole.")
    return True


def scenes() -> bool:
    scribe = Scribe(seed=2026, split="test")
    print("| Kind | Digits | Right | Invented |\n|---|---|---|---|")

    def report(name: str, pictures: Iterable[tuple[Image.Image, list[str]]]) -> list[Tally]:
        counts = [tally(read_page(picture).lines, lines) for picture, lines in pictures]
        print("| {} | {} | {} | {} |".format(name, *total(counts)))
        return counts

    singles, pages, blanks = [], [], []
    for kind in SINGLES:
        singles += report(f"one, {kind}", ((scribe.single(kind, d), [d]) for d in digits * 3))
    for kind in PAGES:
        pages += report(f"page, {kind}", (scribe.page(kind) for _ in range(4)))
    for kind in (*PAPER_KINDS, "notebook", "note"):
        blanks += report(f"blank, {kind}", (scribe.page(kind, blank=True) for _ in range(4)))
    print(f"\nSingle digits: {sum(c.is_exact for c in singles)} of {len(singles)} exactly right")
    print("Pages: {1} of {0} digits right, {2} invented".format(*total(pages)))
    print(f"Blank pages: {sum(c.is_exact for c in blanks)} of {len(blanks)} read as blank")
    clerk = Clerk(seed=2026, split="test")
    tables = [clerk.table(kind) for kind in TABLES for _ in range(5)]
    kept = sum(_filled(read_page(picture).rows) == _filled(rows) for picture, rows in tables)
    print(f"Tables: {kept} of {len(tables)} with every number and every empty cell in its place")
    return True


def _filled(rows: list[list[str]]) -> list[list[bool]]:
    return [list(map(bool, row)) for row in rows]


def photo() -> bool:
    print("| Photo | Digits | Decoding | Reading | Ratio | Peak memory |")
    print("|---|---|---|---|---|---|")
    is_met = True
    # A process for each step, since a child's peak memory starts from its parent's.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        file = Path(folder) / "photo.jpg"
        for kind in ("photo", "squared", "table", "note", "blank", "exercise"):
            pool.submit(_take_photo, kind, file).result()
            found, decoding, reading, megabytes = pool.submit(_measure, file).result()
            print(
                f"| {kind} | {found} | {decoding:.3f} s | {reading:.3f} s |"
                f" {reading / decoding:.1f} | {megabytes:.0f} MB |"
            )
            is_met &= reading <= MOST_DECODES * decoding and megabytes < MOST_MEGABYTES
    return is_met


def _take_photo(kind: str, file: Path) -> None:
    scribe = Scribe(seed=5, split="test")
    if kind == "exercise":
        picture = scribe.photo(scribe.write([digits] * 10, PHOTO_SIZE, height=150, pen=0.06))
    else:
        picture, _ = scribe.page(kind, PHOTO_SIZE, blank=kind == "blank")
    picture.resize(PHOTO_SIZE).save(file, quality=90)


def _measure(file: Path) -> tuple[int, float, float, float]:
    decoding, reading = [], []
    for _ in range(4):
        started = perf_counter()
        with Image.open(file) as picture:
            picture.load()
        decoded = perf_counter()
        found = sum(map(len, read_page(file).digits))
        decoding.append(decoded - started)
        reading.append(perf_counter() - decoded)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return found, min(decoding), min(reading), peak / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (real, peer, forms, scenes, photo)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    results = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(results))
