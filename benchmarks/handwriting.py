"""How well and how fast `glassnet read` reads.

Usage: python benchmarks/handwriting.py [real] [scenes] [photo]

real    people's files in ../shared/data/handwriting
scenes  generated pictures, in which half of the digits come from MNIST's test set
photo   time and memory for 12-megapixel photos (Linux and macOS)
"""

import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

from PIL import Image

import glassnet
from glassnet.handwriting import read_page

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests" / "handwriting"))

from scenes import PAGES, SINGLES, Scribe  # noqa: E402
from scoring import labelled_files, tally, total  # noqa: E402

REAL = ROOT.parent / "shared" / "data" / "handwriting"
LEAST_SINGLES, LEAST_ON_PAGES = 0.97, 0.95
MOST_DECODES, MOST_MEGABYTES = 10, 600
PHOTO_SIZE = (4000, 3000)


def real() -> bool:
    model = glassnet.load("digits")
    singles = [
        read_page(file, model).lines == lines for file, lines in labelled_files(REAL / "single")
    ]
    pages = total(
        tally(read_page(file, model).lines, lines) for file, lines in labelled_files(REAL / "pages")
    )
    print(f"Single digits: {sum(singles)} of {len(singles)} read as exactly the right digit")
    print(f"Pages: {pages.right} of {pages.written} digits right, {pages.invented} invented")
    return (
        sum(singles) >= LEAST_SINGLES * len(singles)
        and pages.right >= LEAST_ON_PAGES * pages.written
        and not pages.invented
    )


def scenes() -> bool:
    model, scribe = glassnet.load("digits"), Scribe(seed=2026, split="test")
    print("| One digit | Exactly right, of 50 |\n|---|---|")
    for kind in SINGLES:
        digits = [str(number % 10) for number in range(50)]
        right = sum(read_page(scribe.single(kind, d), model).lines == [d] for d in digits)
        print(f"| {kind} | {right} |")
    print("\n| Page | Digits | Right | Invented |\n|---|---|---|---|")
    for kind in PAGES:
        pages = (scribe.page(kind) for _ in range(8))
        count = total(tally(read_page(picture, model).lines, lines) for picture, lines in pages)
        print(
            f"| {kind} | {count.written} | {count.right / count.written:.1%} | {count.invented} |"
        )
    return True


def photo() -> bool:
    print("| Photo | Digits | Decoding | Reading | Ratio | Peak memory |")
    print("|---|---|---|---|---|---|")
    is_met = True
    # A process for each step, since a child's peak memory starts from its parent's.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        file = Path(folder) / "photo.jpg"
        for kind in ("photo", "squared", "table"):
            pool.submit(_take_photo, kind, file).result()
            digits, decoding, reading, megabytes = pool.submit(_measure, file).result()
            print(
                f"| {kind} | {digits} | {decoding:.3f} s | {reading:.3f} s |"
                f" {reading / decoding:.1f} | {megabytes:.0f} MB |"
            )
            is_met &= reading <= MOST_DECODES * decoding and megabytes < MOST_MEGABYTES
    return is_met


def _take_photo(kind: str, file: Path) -> None:
    Scribe(seed=5, split="test").page(kind, PHOTO_SIZE)[0].save(file, quality=90)


def _measure(file: Path) -> tuple[int, float, float, float]:
    model, decoding, reading = glassnet.load("digits"), [], []
    for _ in range(4):
        started = perf_counter()
        with Image.open(file) as picture:
            picture.load()
        decoded = perf_counter()
        digits = len("".join(read_page(file, model).lines))
        decoding.append(decoded - started)
        reading.append(perf_counter() - decoded)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return digits, min(decoding), min(reading), peak / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (real, scenes, photo)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    results = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(results))
