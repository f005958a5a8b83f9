"""The settings that decide what one batch does to the weights. Both engines obey them."""

import math
from dataclasses import dataclass
from typing import get_args

from glassnet.errors import GlassnetError
from glassnet.nn.layer import check_count
from glassnet.nn.optimizers import Optimizer


@dataclass(frozen=True, kw_only=True)
class Rule:
    optimizer: Optimizer = "adam"
    batch_size: int = 32
    momentum: float = 0.0  # for SGD
    weight_decay: float = 0.0  # shrinks weights apart from the gradient, which makes Adam AdamW
    l1: float = 0.0  # pulls the first layer's weights to zero, so that each neuron watches less
    label_smoothing: float = 0.0
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("optimizer", self.optimizer, get_args(Optimizer))
        check_count("The batch size", self.batch_size)
        check_count("The seed", self.seed, least=0)
        check_range("Momentum", self.momentum, below=1)
        check_range("Label smoothing", self.label_smoothing, below=1)
        check_range("Weight decay", self.weight_decay)
        check_range("L1", self.l1)
        if self.momentum and self.optimizer != "sgd":
            raise GlassnetError("Momentum is a setting of the sgd optimizer. Adam has its own.")

    @property
    def first_key(self) -> int:
        """Dropout numbers the examples that it meets, starting from here."""
        return self.seed * 0x9E3779B9 % 2**32


def check_range(name: str, value: float, below: float = math.inf) -> None:
    if not 0 <= value < below:
        limit = "finite" if below == math.inf else f"under {below:g}"
        raise GlassnetError(f"{name} must be at least 0 and {limit}, not {value}.")


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise GlassnetError(f"There is no {name} {value!r}. Use one of: {', '.join(choices)}.")
