"""Shortcuts, also called residual or skip connections."""

from dataclasses import dataclass, field
from typing import Literal

from glassnet.errors import check_count
from glassnet.nn.activations import activation_named
from glassnet.nn.layer import Identity
from glassnet.wording import counted


@dataclass(frozen=True)
class Add(Identity):
    """Adds the input of the layer `back` places earlier, so the layers between learn a correction.

    Only the `Network` holds that earlier input, so it does the adding.
    """

    back: int
    activation: str = "linear"
    kind: Literal["add"] = field(default="add", repr=False)
    label = "add"

    def __post_init__(self) -> None:
        check_count("The number of layers that a shortcut goes back", self.back)
        activation_named(self.activation)

    def describe(self) -> str:
        then = "" if self.activation == "linear" else f", then {self.activation}"
        return f"a shortcut around {counted(self.back, 'layer')}{then}"
