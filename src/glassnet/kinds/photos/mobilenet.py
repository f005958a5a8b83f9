"""MobileNetV4-conv-small, as timm trained it on ImageNet. The NOTICE beside this gives credit."""

import hashlib
import io
import logging
import sys
from functools import cache
from pathlib import Path

import numpy as np

from glassnet.data.frozen import Tensor
from glassnet.errors import GlassnetError
from glassnet.kinds.photos.base import Base, Stage
from glassnet.model.safetensors import unpack_tensors
from glassnet.nn import Add, Array, AvgPool, Conv, Depthwise
from glassnet.notes import Note, Option

NAME = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
FILE = "model.safetensors"
ON_SITE = Path(__file__).with_name("mobilenet.bin")  # `glassnet site` puts its weights there
USE_A_COPY = Note("To use a copy, name its folder with ", Option("base"), ".")
_REVISION = "331fb803779522b685cf942e15f914fb6741c1eb"
_SHA256 = "7a7102ec18f62bbfb555b6fe829bbb5af749516b84174926c29ffdfdfc03aec4"
_MEAN, _DEVIATION = 255 * np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])  # ImageNet's
_EPSILON = 1e-5  # of batch normalisation

_Layer = Conv | Depthwise | AvgPool | Add
_Named = list[tuple[str, _Layer]]  # with timm's names


class NoBaseError(GlassnetError):
    """It is not in the cache, and the hub cannot be reached."""


def _block(name: str, first: int, wide: int, middle: int, filters: int, stride: int = 1) -> _Named:
    """An inverted bottleneck. `first` and `middle` are its depthwise kernels, or 0 for none."""
    parts: list[tuple[str, _Layer | None]] = [
        ("dw_start", Depthwise(first, "linear") if first else None),
        ("pw_exp", Conv(wide, 1)),
        ("dw_mid", Depthwise(middle, "relu", stride) if middle else None),
        ("pw_proj", Conv(filters, 1, "linear")),
    ]
    layers = [(f"blocks.{name}.{part}.conv", layer) for part, layer in parts if layer]
    return [*layers, ("", Add(len(layers)))] if stride == 1 else layers


_LAYERS: _Named = [
    ("conv_stem", Conv(32, 3, stride=2, padding=1)),
    ("blocks.0.0.conv", Conv(32, 3, stride=2, padding=1)),
    ("blocks.0.1.conv", Conv(32, 1)),
    ("blocks.1.0.conv", Conv(96, 3, stride=2, padding=1)),
    ("blocks.1.1.conv", Conv(64, 1)),
    *_block("2.0", 5, 192, 5, 96, stride=2),
    *(layer for number in range(1, 5) for layer in _block(f"2.{number}", 0, 192, 3, 96)),
    *_block("2.5", 3, 384, 0, 96),
    *_block("3.0", 3, 576, 3, 128, stride=2),
    *_block("3.1", 5, 512, 5, 128),
    *_block("3.2", 0, 512, 5, 128),
    *_block("3.3", 0, 384, 5, 128),
    *_block("3.4", 0, 512, 3, 128),
    *_block("3.5", 0, 512, 3, 128),
    ("blocks.4.0.conv", Conv(960, 1)),
    ("", AvgPool(7)),
    ("conv_head", Conv(1280, 1)),
]


def with_values(values: Array) -> Base:
    """The last stages say best what a thing is. The quarters of an earlier one keep its shape.

    That one's features differ little from photo to photo, so they are made longer.
    """
    names, layers = zip(*_LAYERS, strict=True)
    middle = names.index("blocks.3.0.pw_proj.conv")
    stages = (
        Stage(layers=layers[:middle], cells=2, length=10),
        Stage(layers=layers[middle:-3], paired=32, length=2.3),
        Stage(layers=layers[-3:-2], length=2),
        Stage(layers=layers[-2:], length=3.6),
    )
    return Base(name=NAME, side=224, mean=_MEAN.tolist(), stages=stages, values=Tensor(values))


def named(option: str | None) -> Base:
    """As a user names it: by a folder with a copy, or else as "mobilenet"."""
    if option is None or (option == "mobilenet" and not Path(option).exists()):
        return pretrained()
    return pretrained(Path(option).resolve())


@cache
def pretrained(folder: Path | None = None) -> Base:
    """From that copy, or from the hub or its cache. Half precision halves a model's size."""
    if sys.platform != "emscripten":
        return with_values(folded(weights_file(folder)).astype("<f2"))
    if not ON_SITE.exists():
        raise NoBaseError("This site was built without the pretrained base.")
    return with_values(np.frombuffer(ON_SITE.read_bytes(), "<f2"))


def weights_file(folder: Path | None = None) -> bytes:
    path = folder / FILE if folder and folder.is_dir() else folder or _from_hub()
    if not path.is_file():
        raise GlassnetError(f"{path} does not exist. The base is the file {FILE} of {NAME}.")
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != _SHA256:
            raise GlassnetError(
                f"{path.resolve()} is not the base {NAME}, or is damaged: its hash is wrong."
                + ("" if folder else " Delete that file, and it will be fetched again.")
            )
    return path.read_bytes()


def _from_hub() -> Path:
    import huggingface_hub as hub

    if isinstance(found := hub.try_to_load_from_cache(NAME, FILE, revision=_REVISION), str):
        return Path(found)
    logging.getLogger("glassnet").info("Fetching the base, %s. It is kept for next time.", NAME)
    try:
        return Path(hub.hf_hub_download(NAME, FILE, revision=_REVISION, token=False))
    except Exception as error:  # the hub's client passes on those of whichever library it uses
        raise NoBaseError(
            f"The pretrained base, {NAME}, could not be fetched from huggingface.co."
        ) from error


def folded(content: bytes) -> Array:
    """Each batch normalisation only scales and shifts, so the convolution before it can do that."""
    tensors, _ = unpack_tensors(io.BytesIO(content))
    values = []
    for name in (name for name, _ in _LAYERS if name):
        norm = {"conv_stem": "bn1", "conv_head": "norm_head"}.get(name)
        norm = norm or name.removesuffix("conv") + ("bn" if "w_" in name else "bn1")
        scales = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + _EPSILON)
        w = tensors[f"{name}.weight"].transpose(2, 3, 1, 0) * scales
        w = w / _DEVIATION[:, None] if name == "conv_stem" else w
        values += [w.ravel(), tensors[f"{norm}.bias"] - tensors[f"{norm}.running_mean"] * scales]
    return np.concatenate(values, dtype=np.float32)
