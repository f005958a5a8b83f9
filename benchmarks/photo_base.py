"""The pretrained base against timm, for its values, and against onnxruntime, for its speed.

python benchmarks/photo_base.py
"""

import os
import sys
import timeit
from unittest import mock

import numpy as np
import onnxruntime

from glassnet.data.frozen import Tensor
from glassnet.export.onnx_graph import Graph
from glassnet.kinds.photos import exports, mobilenet
from glassnet.kinds.photos.encoder import PhotoEncoder


def as_onnx(base):
    graph = Graph(())
    encoder = PhotoEncoder(base=base, centre=Tensor(np.zeros(base.size)))
    graph.add_output("features", exports.onnx_input(encoder, graph, True), "f4", [base.size])
    return graph.finish("base", {}).SerializeToString()


def from_timm(pixels):
    import torch

    # timm imports torchvision, which does not load beside every PyTorch. Its models do not use it.
    for name in ("", ".transforms", ".transforms.functional", ".ops", ".ops.misc", ".datasets"):
        sys.modules.setdefault(f"torchvision{name}", mock.MagicMock(FrozenBatchNorm2d=type))
    import timm

    model = timm.create_model(f"hf_hub:{mobilenet.NAME}", pretrained=True, num_classes=0).eval()
    x = (pixels / 255 - model.pretrained_cfg["mean"]) / model.pretrained_cfg["std"]
    with torch.no_grad():
        return model(torch.from_numpy(x).float().permute(0, 3, 1, 2)).numpy()


def compare_values():
    down, across, colour = np.indices((224, 224, 3))
    card = (down * (colour + 1) + across**2 // 50) % 256
    pixels = np.uint8([card, *np.random.default_rng(0).integers(0, 256, (3, 224, 224, 3))])
    unrounded, wanted = (
        mobilenet.with_values(mobilenet.folded(mobilenet.weights_file())),
        from_timm(pixels),
    )
    print(f"Furthest from timm: {abs(unrounded.maps(pixels)[-1][:, 0, 0] - wanted).max():.1e}")
    print("Its sums for the test card:", wanted[0].reshape(8, -1).sum(axis=1).round(4))


def compare_speed():
    base, options = mobilenet.pretrained(), onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("GLASSNET_THREADS", 0))
    options.add_session_config_entry("session.force_spinning_stop", "1")  # it would take our cores
    session = onnxruntime.InferenceSession(as_onnx(base), options)
    encoder = PhotoEncoder(base=base, centre=Tensor(np.zeros(base.size)))
    for count in (1, 100):
        pixels = np.random.default_rng(0).integers(0, 256, (count, 224, 224, 3), np.uint8)
        fed = {"pixels": pixels.astype(np.float32)}
        runs = (lambda x=pixels: encoder.encode(x), lambda x=fed: session.run(None, x))
        times = [[timeit.timeit(run, number=1) for run in runs] for _ in range(5 + 200 // count)]
        ours, theirs = 1000 * np.min(times, axis=0) / count
        print(f"{count:3}: {ours:.2f} ms a picture, onnxruntime {theirs:.2f}: {theirs / ours:.2f}x")


if __name__ == "__main__":
    compare_speed()
    if "--speed" not in sys.argv:
        compare_values()
