"""The time and peak memory of `glassnet train`, for many photos, on Linux.

python benchmarks/many_photos.py FOLDER COUNT...

FOLDER has a subfolder of a few photos for each class. Hard links to them make up each count.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL, Popen

from PIL import Image


def measure(folder, count):
    photos = sorted(folder.glob("*/*"))
    with tempfile.TemporaryDirectory(dir=folder.parent) as many:
        for number in range(count):
            photo = photos[number % len(photos)]
            (within := Path(many, "photos", photo.parent.name)).mkdir(parents=True, exist_ok=True)
            (within / f"{number}{photo.suffix}").hardlink_to(photo)
        command, started = [sys.executable, "-m", "glassnet", "train", "photos"], time.monotonic()
        _, status, used = os.wait4(Popen(command, cwd=many, stdout=DEVNULL, stderr=DEVNULL).pid, 0)
        assert not status
    seconds, size = time.monotonic() - started, Image.open(photos[0]).size
    print(f"{count:,} of {size}: {seconds:.1f} s, {used.ru_maxrss / 1e3:.0f} MB", flush=True)


if __name__ == "__main__":
    for count in sys.argv[2:]:
        measure(Path(sys.argv[1]).resolve(), int(count))
