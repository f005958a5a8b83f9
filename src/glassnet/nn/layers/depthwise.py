"""Depthwise convolution, which makes networks for phones small."""

from dataclasses import dataclass, field
from typing import Literal

from glassnet.nn.arrays import Array, Shape
from glassnet.nn.layer import Gradient
from glassnet.nn.layers.convolution import Conv
from glassnet.nn.layers.window import Sliding, Window


@dataclass(frozen=True)
class Depthwise(Sliding):
    """One filter for each channel, which sees that channel alone. A 1x1 Conv then mixes them.

    Its weights are (kernel height, kernel width, channels). The picture is padded all round.
    """

    kernel: int = 3
    activation: str = "relu"
    stride: int = 1
    kind: Literal["depthwise"] = field(default="depthwise", repr=False)

    def window(self) -> Window:
        return Conv(1, self.kernel, self.activation, self.stride, "same").window()

    def weight_shape(self, input_shape: Shape) -> Shape:
        return (self.kernel, self.kernel, input_shape[-1])

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        patches = self.window().patches(x)  # (n, down, across, taps, channels)
        z: Array = (patches * w.reshape(-1, len(b))).sum(axis=3) + b
        return z

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        window, at_each_tap = self.window(), delta[:, :, :, None]
        return Gradient(
            x=window.add_up(at_each_tap * w.reshape(-1, w.shape[-1]), x),
            w=(window.patches(x) * at_each_tap).sum(axis=(0, 1, 2)).reshape(w.shape),
            b=delta.sum(axis=(0, 1, 2)),
        )
