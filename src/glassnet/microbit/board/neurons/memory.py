# Keeps the weights, and the lesson that they are for, in two files.
# A power cut can spoil only the one that is being written.
import struct
from settings import WEIGHTS

RECORD = "<i%df" % len(WEIGHTS)


def save(lesson):
    for name in "ab":
        with open(name, "wb") as file:
            file.write(struct.pack(RECORD, lesson, *WEIGHTS))


def load(lesson):
    # Give the saved lesson, or this one if there is none.
    for name in "ab":
        try:
            with open(name, "rb") as file:
                lesson, *WEIGHTS[:] = struct.unpack(RECORD, file.read(32))
            break
        except Exception:  # missing, or cut short
            pass
    return lesson
