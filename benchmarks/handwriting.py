"""How well and how fast `glassnet read` reads.

Usage: python benchmarks/handwriting.py [real] [scenes] [photo]

real    people's files in ../shared/data/handwriting
scenes  generated pictures, in which half of the digits come from MNIST's test set
photo   time and memory for 12-megapixel photos (Linux and macOS)
"""

import resource
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from string import digits
from time import perf_counter

from PIL import Image

import glassnet
from glassnet.handwriting import read_page

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

from tests.handwriting.scenes import PAGES, PAPER_KINDS, SINGLES, Scribe  # noqa: E402
from tests.handwriting.scoring import Tally, score_folder, tally, total  # noqa: E402

REAL = ROOT.parent / "shared" / "data" / "handwriting"
LEAST_SINGLES, LEAST_ON_PAGES = 0.97, 0.95
MOST_DECODES, MOST_MEGABYTES = 10, 600
PHOTO_SIZE = (4000, 3000)


def real() -> bool:
    model = glassnet.load("digits")

    def read(file: Path) -> list[str]:
        return read_page(file, model).lines

    singles = [count.is_exact for count in score_folder(REAL / "single", read)]
    pages = total(score_folder(REAL / "pages", read))
    print(f"Single digits: {sum(singles)} of {len(singles)} read as exactly the right digit")
    print(f"Pages: {pages.right} of {pages.written} digits right, {pages.invented} invented")
    return (
        sum(singles) >= LEAST_SINGLES * len(singles)
        and pages.right >= LEAST_ON_PAGES * pages.written
        and not pages.invented
    )


def scenes() -> bool:
    model, scribe = glassnet.load("digits"), Scribe(seed=2026, split="test")
    print("| Kind | Digits | Right | Invented |\n|---|---|---|---|")

    def report(name: str, pictures: Iterable[tuple[Image.Image, list[str]]]) -> list[Tally]:
        counts = [tally(read_page(picture, model).lines, lines) for picture, lines in pictures]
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
    return True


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
    model, decoding, reading = glassnet.load("digits"), [], []
    for _ in range(4):
        started = perf_counter()
        with Image.open(file) as picture:
            picture.load()
        decoded = perf_counter()
        found = len("".join(read_page(file, model).lines))
        decoding.append(decoded - started)
        reading.append(perf_counter() - decoded)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return found, min(decoding), min(reading), peak / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (real, scenes, photo)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    results = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(results))
