"""What --int8 costs on MNIST's test digits, with each export run by onnxruntime.

Usage: python benchmarks/export.py MODEL...
"""

import sys
from pathlib import Path

import numpy as np
import onnxruntime

import glassnet
from glassnet.export.formats import export, export_with_facts

MOST_POINTS_LOST = 0.3


def probabilities(content: bytes, pixels: np.ndarray) -> np.ndarray:
    session = onnxruntime.InferenceSession(content)
    return np.concatenate(
        [session.run(None, {"pixels": part})[0] for part in np.split(pixels, 100)]
    )


def main(names: list[str]) -> int:
    test = glassnet.mnist().test
    pixels, losses = test.inputs[..., 0].astype(np.float32), []
    print("| Model | Floats | 8-bit | Same answer | Flash in C | RAM in C | Float ONNX error |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        model = glassnet.load(name)
        own = model.predict_proba(test.inputs)
        floats, int8 = (probabilities(export(model, "onnx", int8=q), pixels) for q in (False, True))
        before, after = (np.mean(p.argmax(axis=1) == test.targets) for p in (own, int8))
        same = np.mean(own.argmax(axis=1) == int8.argmax(axis=1))
        error = np.abs(floats - own).max()
        sizes = export_with_facts(model, "c", int8=True, strings=True, name="model").facts
        print(
            f"| {Path(name).stem} | {before:.2%} | {after:.2%} | {same:.2%} |"
            f" {sizes['flash_bytes']:,} | {sizes['ram_bytes']:,} | {error:.0e} |"
        )
        losses.append(100 * (before - after))
    return int(max(losses) > MOST_POINTS_LOST)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
