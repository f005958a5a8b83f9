"""The model file: safetensors weights, with a JSON description in the metadata. No pickle."""

import hashlib
import math
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field, ValidationError

from glassnet.data.encoder import StoredEncoder
from glassnet.data.frozen import Frozen
from glassnet.data.targets.decoders import Decoder
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.model.familiar import Familiar
from glassnet.model.history import Epoch, Evaluation
from glassnet.model.migrations import FORMAT_VERSION, migrated
from glassnet.model.own_parts import Parts, check_same_code, needed, probe
from glassnet.model.recipe import Recipe
from glassnet.model.safetensors import pack_tensors, unpack_tensors
from glassnet.model.sketch import Sketch
from glassnet.nn import AnyLayer, Array, Layer, Network
from glassnet.nn.arrays import aligned_copy
from glassnet.nn.limits import checked_shapes

MAX_FILE_BYTES = 500_000_000

# Large arrays that the caller keeps itself, such as a base that many of a project's models share.
Apart = dict[str, Array]


class Description(Frozen):
    encoder: StoredEncoder
    layers: tuple[Annotated[AnyLayer, Field(discriminator="kind")], ...]
    decoder: Annotated[Decoder, Field(discriminator="kind")]
    recipe: Recipe
    history: tuple[Epoch, ...] = ()
    ranges: tuple[tuple[float, float], ...] = ()
    evaluation: Evaluation | None = None
    built_in: str | None = None
    learned: str | None = None
    sketches: tuple[Sketch, ...] = ()
    familiar: Familiar | None = None
    probe: tuple[float, ...] = ()  # only with a user's own layers or activations


def pack(
    description: Description, network: Network, half_precision: bool, apart: Apart | None = None
) -> bytes:
    precision = np.float16 if half_precision else np.float32
    tensors = {}
    for i in network.weighted:
        tensors[f"{i}.weights"] = np.ascontiguousarray(network.weights[i], precision)
        tensors[f"{i}.biases"] = np.ascontiguousarray(network.biases[i], precision)
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise GlassnetError("The network has NaN or infinite weights, so it was not saved.")
    if needed(description.layers):
        stored = _network(description, network.layers, tensors)
        description = description.model_copy(update={"probe": probe(stored)})
    described = description.model_dump_json(context=tensors)  # its arrays join the weights
    if apart is not None:
        large = [n for n, t in tensors.items() if n.startswith("described") and t.nbytes > 1e6]
        apart |= {name: tensors.pop(name) for name in large}
    metadata = {
        "glassnet_format": str(FORMAT_VERSION),
        "description": described,
        "sha256": _checksum(described, tensors),
    }
    return pack_tensors(tensors, metadata)


def read_tensors(path: File, what: str) -> tuple[dict[str, Array], dict[str, str]]:
    """The tensors and metadata of any safetensors file. `what` says what it should be."""
    try:
        with path.open("rb") as stream:
            if stream.seek(0, 2) > MAX_FILE_BYTES:
                raise GlassnetError(f"it is past the limit of {MAX_FILE_BYTES:,} bytes for a model")
            return unpack_tensors(stream)
    except OSError as error:
        raise GlassnetError(f"Cannot read {path}: {error.strerror or error}.") from error
    except GlassnetError as error:
        raise GlassnetError(f"{path} is not {what}, or is damaged or cut short: {error}.") from None


def read(path: File, parts: Parts, apart: Apart) -> tuple[Description, Network]:
    if isinstance(path, Path) and not path.is_file():
        problem = "is a folder, not a model file" if path.is_dir() else "does not exist"
        raise GlassnetError(f"{path} {problem}. `glassnet train` makes model files.")
    tensors, metadata = read_tensors(path, "a glassnet model")
    version = _checked_version(path, metadata.get("glassnet_format", ""))
    described = metadata.get("description", "")
    if metadata.get("sha256") != _checksum(described, tensors):
        raise _damaged(path, "It has changed since it was saved.")
    tensors |= apart
    try:
        description = Description.model_validate_json(migrated(described, version), context=tensors)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "description"
        raise _damaged(path, f"In its {place}: {first['msg'].rstrip('.')}.") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise _damaged(path, f"Its description is not one of format {version}.") from error
    own = needed(description.layers)
    try:
        layers = parts.restore(description.layers)
        network = _network(description, layers, tensors)
        check_same_code(network, description.probe, own)
        return description.model_copy(update={"recipe": parts.recipe(description.recipe)}), network
    except GlassnetError as error:
        if own:
            raise GlassnetError(f"Cannot open {path}. {error}") from error
        raise _damaged(path, str(error)) from error


def _checked_version(path: File, version: str) -> int:
    if not (version.isdecimal() and len(version) < 10 and int(version)):
        raise GlassnetError(
            f"{path} is a safetensors file, but not a glassnet model."
            " `glassnet import` makes one of it."
        )
    if int(version) > FORMAT_VERSION:
        raise GlassnetError(
            f"{path} is from a newer glassnet: it has format version {version}, and this one"
            f" reads up to {FORMAT_VERSION}. Upgrade glassnet to open it."
        )
    return int(version)


def _network(
    description: Description, layers: tuple[Layer, ...], tensors: dict[str, Array]
) -> Network:
    shapes = checked_shapes(description.encoder.shape, layers)
    if layers[-1].weight_shape(shapes[-2])[-1] != description.decoder.size:
        raise GlassnetError("Its last layer does not fit its answers.")
    if (len(shapes[-1]) > 1) != description.decoder.has_places:
        raise GlassnetError("Its last layer is of the wrong kind for its answers.")
    if len(description.ranges) not in (0, len(shapes)):
        raise GlassnetError("Its activation ranges do not fit its layers.")
    if (known := description.familiar) and known.centres.array.shape[1:] != (math.prod(shapes[0]),):
        raise GlassnetError("The centres of its classes do not fit its inputs.")
    sizes = [layer.weight_shape(shape) for layer, shape in zip(layers, shapes, strict=False)]
    weights = [_tensor(tensors, f"{i}.weights", size) for i, size in enumerate(sizes)]
    biases = [_tensor(tensors, f"{i}.biases", size[-1:]) for i, size in enumerate(sizes)]
    return Network(shapes[0], layers, weights, biases)


def _tensor(tensors: dict[str, Array], name: str, shape: tuple[int, ...]) -> Array:
    if 0 in shape:
        return np.zeros(shape, np.float32)
    tensor = tensors.get(name)
    if tensor is None or tensor.shape != shape or tensor.dtype not in (np.float16, np.float32):
        raise GlassnetError(f"Its layers need a tensor {name} of floats, of shape {shape}.")
    if not np.isfinite(tensor).all():
        raise GlassnetError(f"Its tensor {name} holds NaN or infinity.")
    return aligned_copy(tensor.astype(np.float32, copy=False))


def _checksum(described: str, tensors: dict[str, Array]) -> str:
    digest = hashlib.sha256(described.encode(errors="replace"))
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()


def _damaged(path: File, problem: str) -> GlassnetError:
    return GlassnetError(f"{path} is damaged. {problem} Copy it again, or train it again.")
