"""Made-up recordings in the forms that people bring, and a model of the shipped sample."""

import functools
import json
import lzma
import struct

import numpy as np

import glassnet
from glassnet.kinds.recordings.reader import SAMPLE, read_recordings


def made_up(each=4, length=50, seed=0):
    """Three classes in g, as {name: recordings}, with lengths that differ."""
    rng = np.random.default_rng(seed)

    def recording(pace, swing):
        times = np.arange(length + rng.integers(-1, 2))[:, None] / 50
        wave = np.sin(2 * np.pi * pace * times + rng.uniform(0, 6) + np.array([0, 1.5, 0])) * swing
        return (wave + np.array([0, 0, -1]) + rng.normal(0, 0.01, wave.shape)).round(3)

    styles = {"circle": (1.5, [0.5, 0.5, 0]), "shake": (5, [0, 0, 0.9]), "still": (1, 0)}
    return {name: [recording(*style) for _ in range(each)] for name, style in styles.items()}


def swinging(pace, rate, seconds, seed=0):
    """An accelerometer that swings so many times a second."""
    rng, times = np.random.default_rng(seed), np.arange(round(rate * seconds))[:, None] / rate
    wave = np.sin(2 * np.pi * pace * times + rng.uniform(0, 6) + np.array([0, 1.5, 3]))
    return wave * [0.5, 0.3, 0.05] + [0, 0, -1] + rng.normal(0, 0.01, wave.shape)


def createai_json(classes):
    def entry(x):
        return {"ID": 1, "data": dict(zip("xyz", np.transpose(x).tolist(), strict=True))}

    actions = [{"ID": 1, "name": n, "recordings": [*map(entry, xs)]} for n, xs in classes.items()]
    return json.dumps(actions)


def project_hex(classes, title="Zauberstab 🪄"):
    """As MakeCode saves a project, less the program."""
    heading = json.dumps({"name": title}, ensure_ascii=False)
    files = json.dumps({"dataset.json": f'{{"data": {createai_json(classes)}}}'})
    text = lzma.compress((heading + files).encode(), lzma.FORMAT_ALONE)
    size = len(heading.encode("utf-16-le")) // 2
    header = json.dumps({"compression": "LZMA", "headerSize": size}).encode()
    source = bytes.fromhex("41140E2FB82FA2BB") + struct.pack("<HIH", len(header), len(text), 0)
    source += header + text
    lines = [":020000040000FA"]
    for start in range(0, len(source), 16):
        record = struct.pack(">BHB", 16, start, 0x0E) + source[start : start + 16].ljust(16, b"\0")
        lines.append(f":{record.hex().upper()}{-sum(record) % 256:02X}")
    return "\n".join([*lines, ":00000001FF", ""])


def as_csv(recordings, header="x,y,z", separator=","):
    blocks = ("\n".join(separator.join(f"{v:.6g}" for v in row) for row in x) for x in recordings)
    return f"{header}\n" * bool(header) + "\n\n".join(blocks) + "\n"


@functools.cache
def wand():
    """A model that learned all but two recordings of each class, and those that it did not."""
    collection = read_recordings(SAMPLE)
    classes = [[r for r in collection.recordings if r.label == c] for c in collection.classes]
    learned = [recording for each in classes for recording in each[:-2]]
    data = glassnet.from_arrays([r.readings for r in learned], [r.label for r in learned])
    return glassnet.train(data), [recording for each in classes for recording in each[-2:]]


@functools.cache
def poses():
    """A model of two poses, a shake, and a gesture that is a mere turn."""
    rng, turn = np.random.default_rng(0), np.linspace(-2, 2, 50).clip(-1, 1)[:, None] / 2 + 0.5
    flat, left, back = np.array([[0, 0, -1.0], [-1, 0, 0], [0, 1, 0]])
    tip = flat * np.cos(turn * np.pi / 2) + back * np.sin(turn * np.pi / 2)
    shapes = {"flat": np.tile(flat, (50, 1)), "left": np.tile(left, (50, 1)), "tip": tip}
    classes = {n: [x + rng.normal(0, 0.01, x.shape) for _ in range(4)] for n, x in shapes.items()}
    classes["shake"] = made_up()["shake"]
    x, y = zip(*((x, name) for name, xs in classes.items() for x in xs), strict=True)
    return glassnet.train(glassnet.from_arrays(list(x), list(y))), classes


def unfamiliar_movement():
    """A wide swing, which the wand's network alone takes for a spell."""
    return 3 * (swinging(1, 50, 1) + np.array([0, 0, 1]))[:, [2, 0, 1]] - [0, 0, 1]
