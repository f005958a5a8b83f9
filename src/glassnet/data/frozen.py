"""The base of everything that is described in a model file."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Validators are built on first use, since most commands need only a few of them.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
