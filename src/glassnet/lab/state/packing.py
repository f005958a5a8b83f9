"""A part's fields as JSON and back. Nothing in the JSON names a class or runs as code."""

import base64
import io
import json
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, TypeAdapter

from glassnet.files import InMemoryFile
from glassnet.lab.messages import Json, for_page
from glassnet.lab.state.store import Store
from glassnet.model import Model
from glassnet.model.model import from_file
from glassnet.model.own_parts import Parts
from glassnet.nn import AnyLayer, Network
from glassnet.nn.limits import checked_shapes

T = TypeVar("T")
Memo = dict[int, tuple[object, Json]]  # large values that are packed already, by their identity

_INLINE_BYTES = 4_000  # of a network, since a run has hundreds. Examples are written only once
_adapter: Any = cache(TypeAdapter)


def pack(part: object, store: Store, memo: Memo) -> str:
    """Afterwards, `memo` holds this part's large values and no others."""
    before = memo.copy()
    memo.clear()

    def plain(value: Any) -> Any:
        if isinstance(value, bytes | np.ndarray | InMemoryFile | Network | Model):
            memo[id(value)] = before.get(id(value)) or (value, _pack_large(value, store))
            return memo[id(value)][1]
        if is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in fields(value)}
        if isinstance(value, BaseModel):
            return dict(value)
        return value.item() if isinstance(value, np.generic) else sorted(value)

    return json.dumps(part, default=plain)


def unpack(kind: type[T], text: str, store: Store, memo: Memo) -> T:
    def restored(found: Json) -> Any:
        if "packed as" not in found:
            return found
        value = _unpack_large(found, store)
        memo[id(value)] = (value, found)
        return value

    part: T = _adapter(kind).validate_python(json.loads(text, object_hook=restored))
    return part


def _pack_large(value: Any, store: Store) -> Json:
    about: Json = {"packed as": "bytes"}
    if isinstance(value, np.ndarray):
        np.save(file := io.BytesIO(), value, allow_pickle=False)
        about, value = {"packed as": "array"}, file.getvalue()
    elif isinstance(value, InMemoryFile):
        about, value = {"packed as": "file", "name": value.name}, value.content
    elif isinstance(value, Model):
        apart: Json = {}
        about = {"packed as": "model", "notes": [*map(for_page, value.notes)], "apart": apart}
        value = value.to_bytes(apart=apart)
    elif isinstance(value, Network):
        layers = [vars(layer) | {"kind": layer.kind} for layer in value.layers]
        about = {"packed as": "network", "shape": value.input_shape, "layers": layers}
        value = b"".join(each.astype("<f4").tobytes() for each in value.weights + value.biases)
    if len(value) < (_INLINE_BYTES if "layers" in about else 200):
        return about | {"base64": base64.b64encode(value).decode()}
    return about | {"blob": store.add_blob(value)}


def _unpack_large(about: Json, store: Store) -> Any:
    content = store.read(about["blob"]) if "blob" in about else base64.b64decode(about["base64"])
    match about["packed as"]:
        case "array":
            return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
        case "file":
            return InMemoryFile(about["name"], content)
        case "model":
            model = from_file(InMemoryFile("A model", content), Parts(()), about.get("apart", {}))
            return replace(model, notes=tuple(about["notes"]))
        case "network":
            layers = _adapter(tuple[AnyLayer, ...]).validate_python(about["layers"])
            inputs = checked_shapes(tuple(about["shape"]), layers)
            shapes = [layer.weight_shape(x) for layer, x in zip(layers, inputs, strict=False)]
            shapes += [shape[-1:] for shape in shapes]
            ends = np.cumsum([np.prod(shape) for shape in shapes])[:-1]
            flat = np.split(np.frombuffer(content, "<f4").copy(), ends)
            arrays = [each.reshape(shape) for each, shape in zip(flat, shapes, strict=True)]
            return Network(inputs[0], layers, arrays[: len(layers)], arrays[len(layers) :])
    return content
