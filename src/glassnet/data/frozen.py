"""The base of everything that is described in a model file."""

import zlib
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict
from pydantic_core import core_schema

from glassnet.nn import Array


class Frozen(BaseModel):
    # Validators are built on first use, since most commands need only a few of them.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Tensor:
    """An array of floats as a field of a `Frozen`. It must not be changed.

    JSON has it as lists. Given a dict as pydantic's context, JSON has only its name in that dict,
    which is how a model file keeps it among the weights.
    """

    def __init__(self, array: Array) -> None:
        self.array = np.ascontiguousarray(array, None if array.dtype == np.float16 else np.float32)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tensor) and (self is other or self._key == other._key)

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def _key(self) -> object:
        return self.array.shape, zlib.crc32(self.array.data), zlib.adler32(self.array.data)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        writing = core_schema.plain_serializer_function_ser_schema(cls._written, info_arg=True)
        return core_schema.with_info_plain_validator_function(cls._read, serialization=writing)

    def _written(self, info: Any) -> Any:
        if info.context is None:
            return self.array.tolist()
        info.context[name := f"described.{len(info.context)}"] = self.array
        return name

    @classmethod
    def _read(cls, value: Any, info: Any) -> "Tensor":
        if isinstance(value, cls):
            return value
        array = np.asarray((info.context or {}).get(value) if isinstance(value, str) else value)
        if array.dtype.kind != "f" or not array.size or not np.isfinite(array).all():
            raise ValueError("it should be an array of finite numbers")
        return cls(array)
