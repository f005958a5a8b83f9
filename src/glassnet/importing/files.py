"""Telling by its first bytes what kind of file some weights are in."""

import io
import zipfile
from os import PathLike
from pathlib import Path
from typing import Any

from glassnet.data.npz import load_arrays
from glassnet.errors import GlassnetError
from glassnet.files import File, InMemoryFile, suffix_of
from glassnet.importing.json_file import read_json
from glassnet.importing.options import ImportOptions
from glassnet.importing.sources import from_named
from glassnet.model import Model, load
from glassnet.model.file import MAX_FILE_BYTES
from glassnet.model.model import as_path
from glassnet.model.safetensors import unpack_tensors
from glassnet.nn import Array
from glassnet.notes import warn
from glassnet.wording import listed

Source = str | PathLike[str] | InMemoryFile

_PICKLE = (
    "It is a pickle, which can run any code when it is opened, so glassnet never opens one. Save"
    " the network as ONNX, or its weights with numpy.savez or as safetensors."
)
_KERAS = "It is in Keras's own format. Save it with model.export('model.onnx', format='onnx')."
_PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib", ".pt", ".pth", ".ckpt")


def import_model(path: Source, *more: Source, **options: Any) -> Model:
    """Open whatever `glassnet import` opens. The `options` are that command's."""
    files = [each if isinstance(each, InMemoryFile) else as_path(each) for each in (path, *more)]
    model = read_model(files[0], ImportOptions.of(options), *files[1:])
    warn(model.notes)
    return model


def read_model(first: File, options: ImportOptions, *more: File) -> Model:
    """Several files are .npz or safetensors, such as one of weights and one of biases."""
    files, named = (first, *more), dict[str, Array]()
    try:
        for file in files:
            if isinstance(file, Path) and file.stat().st_size > MAX_FILE_BYTES:
                raise GlassnetError(f"It is past the limit of {MAX_FILE_BYTES:,} bytes.")
            found = _read(file, file.read_bytes(), options, is_alone=not more)
            if isinstance(found, Model):
                return found
            if twice := sorted(named.keys() & found.keys()):
                raise GlassnetError(f"Two files have {listed(twice)}. Give each its own name.")
            named |= found
        return from_named(named, options)
    except OSError as error:
        raise GlassnetError(f"Cannot read {file}: {error.strerror or error}.") from error
    except GlassnetError as error:
        raise GlassnetError(
            f"Cannot import {' and '.join(map(str, files))}. ", error.note
        ) from error


def _read(
    file: File, content: bytes, options: ImportOptions, is_alone: bool
) -> Model | dict[str, Array]:
    if content.startswith(b"PK"):
        _check_zip(content)
        return load_arrays(file)
    is_safetensors = content[8:9] == b"{" and content[5:8] == bytes(3)  # after its header's length
    if is_safetensors:
        try:
            tensors, metadata = unpack_tensors(io.BytesIO(content))
        except GlassnetError as error:
            raise GlassnetError(f"It is damaged or cut short: {error}.") from None
        if "glassnet_format" not in metadata:
            return tensors
    if not is_alone:
        raise GlassnetError("Only .npz files and state dicts can be joined. Name one file.")
    if is_safetensors:
        options.refuse("it is a glassnet model already", *vars(options))
        return load(file)
    first = content[:64].strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if first in (b"{", b"[") or suffix_of(file) == ".json":
        return read_json(content, options)
    if content.startswith(b"\x80") or suffix_of(file) in _PICKLE_SUFFIXES:
        raise GlassnetError(_PICKLE)
    if content.startswith(b"\x89HDF"):
        raise GlassnetError(_KERAS)
    if content.startswith(b"\x93NUMPY"):
        raise GlassnetError(
            "It is one array, or a pickle of several. Save each layer's arrays by name, with"
            " numpy.savez(FILE, w1=w1, b1=b1, w2=w2, b2=b2)."
        )
    from glassnet.importing.onnx_file import read_onnx  # onnx is slow to import

    return read_onnx(file, content, options)


def _check_zip(content: bytes) -> None:
    try:
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise GlassnetError("It is a zip or .npz file that is damaged or cut short.") from None
    if any(name.endswith(".pkl") for name in names):  # as torch.save writes
        raise GlassnetError(_PICKLE)
    if "config.json" in names:
        raise GlassnetError(_KERAS)
