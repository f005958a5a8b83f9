"""A transformer, as in GPT, put together from the other layers."""

from collections.abc import Sequence

from glassnet.errors import GlassnetError
from glassnet.nn.layer import Layer
from glassnet.nn.layers.attention import Attention
from glassnet.nn.layers.convolution import Conv
from glassnet.nn.layers.dropout import Dropout
from glassnet.nn.layers.embedding import Embedding
from glassnet.nn.layers.normalisation import RMSNorm
from glassnet.nn.layers.shortcut import Add
from glassnet.nn.network import Network

Part = RMSNorm | Conv | Attention | Dropout | Add


def transformer(
    embedding: Embedding, blocks: int, activation: str = "relu", dropout: float = 0
) -> tuple[Embedding | Part, ...]:
    """All but the output layer."""
    return (embedding, *block(embedding.width, 4, activation, dropout) * blocks, RMSNorm())


def block(width: int, heads: int = 4, activation: str = "relu", dropout: float = 0) -> list[Part]:
    """Places first gather from each other, and then each thinks by itself. Both add to the text."""
    gathering: list[Part] = [Conv(3 * width, 1, "linear"), Attention(heads)]
    thinking: list[Part] = [Conv(3 * width, 1, activation)]
    layers: list[Part] = []
    for middle in (gathering, thinking):
        branch = [RMSNorm(), *middle, Conv(width, 1, "linear")]
        branch += [Dropout(dropout)] if dropout else []
        layers += [*branch, Add(back=len(branch))]
    return layers


def start_at_zero(network: Network) -> Network:
    """Every branch begins by adding nothing, and all tokens as equally likely. It learns sooner."""
    ends = [i for i, layer in enumerate(network.layers) if isinstance(layer, Add)]
    for end in (*ends, len(network.layers)):
        last = max(i for i in network.weighted if i < end)
        if isinstance(network.layers[last], Conv) and network.layers[last].activation != "relu":
            network.weights[last][:] = 0
    return network


def check_causal(layers: Sequence[Layer], tokens: int) -> None:
    """A layer that saw later places would read the answer, and its score would mean nothing."""
    if not layers or not isinstance(layers[0], Embedding) or layers[0].tokens != tokens:
        raise GlassnetError(f"The first layer for this text must be Embedding({tokens}, width).")
    for layer in layers[1:]:
        is_wide = isinstance(layer, Conv) and layer.window() != Conv(1, 1).window()
        if is_wide or not isinstance(layer, Part):
            raise GlassnetError(
                f"{layer!r} could see the letter that it is to guess. After its Embedding, a"
                " network for text takes Conv(n, 1), Attention, RMSNorm, Add and Dropout."
            )
