"""The settings that decide what one batch does to the weights. Both engines obey them."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from glassnet.errors import GlassnetError, check_choice, check_count, check_range
from glassnet.nn.arrays import Array
from glassnet.nn.network import Network
from glassnet.nn.optimizers import Optimizer, UpdateRule


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    optimizer: Optimizer = "adam"
    batch_size: int = 32
    momentum: float = 0.0  # for SGD
    weight_decay: float = 0.0  # shrinks weights apart from the gradient, which makes Adam AdamW
    l1: float = 0.0  # pulls the first layer's weights to zero, so that each neuron watches less
    label_smoothing: float = 0.0
    skip_within: float = 0.0  # an example teaches nothing once every output is this near its target
    strokes: bool = False  # whether each first-layer neuron's weights are held to one stroke
    hint_weights: tuple[float, ...] = ()  # for each hinted neuron, where the targets count 1
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("optimizer", self.optimizer, get_args(Optimizer))
        check_count("The batch size", self.batch_size)
        check_count("The seed", self.seed, least=0)
        check_range("Momentum", self.momentum, below=1)
        check_range("Label smoothing", self.label_smoothing, below=1)
        check_range("The distance within which to skip", self.skip_within)
        check_range("Weight decay", self.weight_decay)
        check_range("L1", self.l1)
        for weight in self.hint_weights:
            check_range("A hint's weight", weight)
        if self.strokes and self.l1:
            raise GlassnetError("L1 thins out a first layer's weights, which here are strokes.")
        if self.momentum and self.optimizer != "sgd":
            raise GlassnetError(
                "Momentum is a setting of the sgd optimizer. Others have their own."
            )

    @property
    def bias_rule(self) -> UpdateRule:
        return UpdateRule("sgd" if self.optimizer == "sgd" else "adam", 0, 0, self.momentum)

    def update_rules(self, network: Network, frozen: int) -> dict[int, UpdateRule]:
        """For the weights of each layer that learns. Muon leaves the first and last to Adam."""
        trained, rules = [i for i in network.weighted if i >= frozen], {}
        for i in trained:
            decays = network.layers[i].decays
            optimizer = (
                self.optimizer if decays and i in trained[1:-1] else self.bias_rule.optimizer
            )
            l1 = self.l1 * (i == trained[0])
            rules[i] = UpdateRule(optimizer, l1, self.weight_decay * decays, self.momentum)
        return rules

    def weights_of_hints(self, hinted: int) -> Array:
        """The weight of each of that many hints. One that is not listed counts 1."""
        return np.array([*self.hint_weights, *[1] * hinted][:hinted], np.float32)
