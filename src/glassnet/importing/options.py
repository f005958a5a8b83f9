"""What a user can tell glassnet that their weights do not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, Self, get_args

import numpy as np

from glassnet.errors import GlassnetError, check_choice
from glassnet.nn.activations import activation_named
from glassnet.notes import Option

Layout = Literal["inputs-first", "neurons-first"]
Task = Literal["classification", "regression", "bits"]

_OTHER_NAMES = {"logistic": "sigmoid", "identity": "linear", "none": "linear"}
_OTHER_NAMES |= dict.fromkeys(("leaky_relu", "leakyrelu"), "leaky-relu")


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """Named as on the command line. Whatever is None is taken from the file, or worked out."""

    activation: str | Sequence[str] | None = None  # of all hidden layers, or of each
    output_activation: str | None = None
    task: Task | None = None
    classes: Sequence[Any] | None = None
    layout: Layout | None = None
    order: Sequence[str] | None = None  # the names of the matrices, first layer first
    no_biases: bool | None = None  # whether the network truly has none
    picture: str | None = None  # "digit", "none", or a size such as "8x8"
    pixels: str | None = None  # what the network was given for black and white, such as "0..1"
    mean: float | Sequence[float] | None = None  # then taken from the pixels,
    std: float | Sequence[float] | None = None  # which were then divided by this

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        for name in given:
            check_choice("option", name, [field.name for field in fields(cls)])
        return cls(**given)

    def __post_init__(self) -> None:
        for name, choices in (("layout", Layout), ("task", Task)):
            if (value := getattr(self, name)) is not None:
                check_choice(name, value, get_args(choices))

    def or_else(self, **said: Any) -> Self:
        """With what a file says, wherever the user has said nothing."""
        return type(self)(**said | {k: v for k, v in vars(self).items() if v is not None})

    def refuse(self, reason: str, *names: str) -> None:
        """An option that would do nothing is a misunderstanding."""
        for name in names:
            if getattr(self, name) is not None:
                raise GlassnetError(Option(name), f" does not apply: {reason}. Leave it out.")


def activation_of(name: Any) -> str:
    """glassnet's name for an activation, as other tools spell it too."""
    if isinstance(name, str) and not hasattr(name, "definition"):
        name = str(name).strip().lower()
        name = _OTHER_NAMES.get(name, name)
    activation_named(name)
    return name  # type: ignore[no-any-return]


def as_list(value: Any) -> list[Any]:
    """From several values, from one, or from a text with commas between them."""
    if type(value) is str:
        return [part.strip() for part in value.split(",")]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [item.item() if isinstance(item, np.generic) else item for item in value]
    return [] if value is None else [value]
