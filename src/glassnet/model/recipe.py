"""A recipe is everything about a training run except the data."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile
from numbers import Real
from typing import Literal, get_args

from glassnet.data.augmentation import Augmentation
from glassnet.data.pictures.parts import PARTS
from glassnet.data.targets.decoders import Decoder
from glassnet.engine import Engine
from glassnet.errors import GlassnetError, check_choice, check_count, check_range
from glassnet.nn import BUILT_IN_LAYERS, Add, AnyLayer, Conv, Dense, Flatten, Network, Shape
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layer import Layer
from glassnet.nn.losses import LOSSES
from glassnet.nn.own import Loss, try_out
from glassnet.nn.strokes import start_with_strokes
from glassnet.wording import counted

Schedule = Literal["constant", "cosine", "one-cycle", "trapezoid"]

MAX_EPOCHS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Recipe(Hyperparameters):
    """`layers` are the hidden ones. The output layer follows from the data and the loss."""

    layers: tuple[AnyLayer, ...] = (Dense(64, "relu"),)
    frozen: int = 0  # this many of them, from the first on, keep the weights that they start with
    loss: str | None = None  # None is the natural one for the data
    learning_rate: float = 0.003
    schedule: Schedule = "cosine"
    epochs: int = 10
    epoch_size: int | None = None  # examples in an epoch, if not all of them
    class_weights: Literal["balanced"] | tuple[float, ...] | None = None
    augmentation: Augmentation | None = None
    typos: float = 0.0  # the share of a text's letters that are swapped for others as it is read
    made_up: float = 0.0  # the share of what is read that counting has made up from the text
    weight_bits: int | None = None  # learn weights that are rounded to this many bits
    parts: tuple[str, ...] = ()  # what the second hidden layer's first neurons are hinted to find
    validation: float = 0.0  # the fraction of the training examples to set aside
    patience: int | None = None  # stop after this many epochs with no better validation score
    tune: bool = False  # whether held-out examples choose fewer epochs, and other L1 and decay
    linear_start: bool = False  # whether a few neurons start as a straight line through the data
    tolerance: float | None = None  # stop once every output is this close to its target
    restarts: int = 0  # the fresh starts allowed, if the epochs run out before that
    engine: Engine = "compiled"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.layers, Iterable):
            raise GlassnetError("The layers are a list, such as [Dense(16), Dense(8)].")
        object.__setattr__(self, "layers", tuple(self.layers))
        for layer in self.layers:
            if not isinstance(layer, Layer):
                raise GlassnetError(f"{layer!r} is not a layer, as Dense(16) is.")
        check_count("The number of frozen layers", self.frozen, least=0)
        object.__setattr__(self, "parts", tuple(self.parts))
        for part in self.parts:
            check_choice("part", part, PARTS)
        if self.parts and (len(self.sizes) < 2 or self.sizes[1] < len(self.parts)):
            raise GlassnetError("Parts need a second hidden layer, with a neuron for each.")
        check_choice("schedule", self.schedule, get_args(Schedule))
        check_choice("engine", self.engine, get_args(Engine))
        check_count("The number of epochs", self.epochs)
        check_count("The size of an epoch", 1 if self.epoch_size is None else self.epoch_size)
        check_count("The number of restarts", self.restarts, least=0)
        check_range("The share of typos", self.typos, below=1)
        check_range("The share of made-up text", self.made_up, below=1)
        check_range("The validation fraction", self.validation, below=1)
        if not isinstance(self.augmentation, Augmentation | None):
            raise GlassnetError(
                "The augmentation is an Augmentation, such as Augmentation(shift=2)."
            )
        if not isinstance(self.learning_rate, Real) or not 0 < self.learning_rate < float("inf"):
            raise GlassnetError(f"The learning rate must be above 0, not {self.learning_rate!r}.")
        if self.epochs > MAX_EPOCHS:
            raise GlassnetError(f"The limit is {MAX_EPOCHS:,} epochs, not {self.epochs:,}.")
        if isinstance(self.class_weights, str):
            check_choice("class weighting", self.class_weights, ["balanced"])
        if self.tolerance is not None:
            check_range("The tolerance", self.tolerance)
        if self.weight_bits not in (None, *range(2, 9)):
            raise GlassnetError(f"A weight can take 2 to 8 bits, not {self.weight_bits}.")
        if self.patience is not None:
            check_count("Patience", self.patience)
            if not self.validation:
                raise GlassnetError("Early stopping needs a validation fraction, such as 0.1.")

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(layer.neurons for layer in self.layers if isinstance(layer, Dense))

    @property
    def filters(self) -> tuple[int, ...]:
        return tuple(layer.filters for layer in self.layers if isinstance(layer, Conv))

    @property
    def activation(self) -> str | None:
        """Of the first hidden layer."""
        return next((x.activation for x in self.layers if isinstance(x, Dense | Conv)), None)

    def with_sizes(self, sizes: tuple[int, ...]) -> "Recipe":
        """Other dense layers, after the same convolutions."""
        front = takewhile(lambda layer: not isinstance(layer, Dense | Flatten), self.layers)
        return replace(self, layers=(*front, *map(Dense, sizes)))

    def loss_for(self, decoder: Decoder) -> str:
        if self.loss is None:
            return decoder.losses[0]
        if isinstance(self.loss, Loss) and "ctc" not in decoder.losses:
            return self.loss
        if not isinstance(self.loss, str) or self.loss not in LOSSES:
            raise GlassnetError(
                f"There is no loss {self.loss!r}. Use {' or '.join(decoder.losses)}. Your own"
                " is a glassnet.Loss, which a saved model needs again: load(path, parts=[...])."
            )
        if self.loss not in decoder.losses:
            fitting = " or ".join(decoder.losses)
            raise GlassnetError(f"The loss {self.loss} does not suit this data. Use {fitting}.")
        return self.loss

    def untrained(self, input_shape: Shape, decoder: Decoder, seed: int) -> Network:
        network = decoder.untrained(input_shape, self.all_layers(input_shape, decoder), seed)
        for layer, shape in zip(network.layers, network.shapes, strict=False):
            if type(layer) not in BUILT_IN_LAYERS:
                try_out(layer, shape)
        if self.strokes:
            start_with_strokes(network, seed)
        return network

    def all_layers(self, input_shape: Shape, decoder: Decoder) -> tuple[AnyLayer, ...]:
        """The hidden layers and the output layer."""
        return _flattened(input_shape, (*self.layers, self._output_layer(decoder)))

    def frozen_layers(self, input_shape: Shape) -> tuple[AnyLayer, ...]:
        if self.frozen > len(self.layers):
            hidden = counted(len(self.layers), "hidden layer")
            raise GlassnetError(f"The network has {hidden}, so {self.frozen} cannot be frozen.")
        return _flattened(input_shape, self.layers[: self.frozen])

    def _output_layer(self, decoder: Decoder) -> AnyLayer:
        loss = self.loss_for(decoder)
        loss = decoder.losses[0] if isinstance(loss, Loss) else loss
        if decoder.has_places:
            return Conv(decoder.size, 1, "softmax")
        if loss == "squared-error":
            return Dense(decoder.size, "linear" if decoder.quantities else "sigmoid")
        return Dense(decoder.size, LOSSES[loss].activations[0])


def _flattened(input_shape: Shape, layers: tuple[AnyLayer, ...]) -> tuple[AnyLayer, ...]:
    """With Flatten where a picture meets a Dense."""
    at = next((i for i, x in enumerate(layers) if isinstance(x, Dense | Flatten)), len(layers))
    if len(input_shape) == 1 or at == len(layers) or isinstance(layers[at], Flatten):
        return layers
    for i, layer in enumerate(layers[at:]):
        if isinstance(layer, Add) and layer.back > i:
            raise GlassnetError(
                f"Add(back={layer.back}) goes back past the first Dense layer, where the picture"
                f" becomes one row. It can go back {i}, or further to a Flatten() of yours."
            )
    return (*layers[:at], Flatten(), *layers[at:])
