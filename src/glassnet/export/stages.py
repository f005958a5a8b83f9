"""A network as a small chip runs it: one stage at a time, from one buffer into another."""

from dataclasses import dataclass, replace

from glassnet.export.lowering import Operation, lower
from glassnet.export.quantise import Int8Layer, Int8Network
from glassnet.nn import Array, Network, Shape
from glassnet.nn.quantised import Grid
from glassnet.nn.window import Pair


@dataclass(frozen=True, eq=False)
class Stage:
    """A layer, with the pooling after it. Done together, they never hold the unpooled picture."""

    step: Operation
    output_shape: Shape
    pool: Pair = (1, 1)
    sees_pixels: bool = False  # whether its input, pooled or not, runs from 0 to 255
    takes_bytes: bool = False
    gives_bytes: bool = False
    rounded: Int8Layer | None = None
    next_grid: Grid | None = None  # on which an 8-bit layer stores its output, unless it is last

    @property
    def input_type(self) -> str:
        return "uint8_t" if self.takes_bytes else "float"

    @property
    def output_type(self) -> str:
        return "uint8_t" if self.gives_bytes else "float"

    @property
    def arrays(self) -> dict[str, Array]:
        """What the stage keeps in flash. Each neuron's weights are one row."""
        if self.step.kind == "pool":
            return {}
        biases, rounded = self.step.biases, self.rounded
        if rounded is None:
            return {"weights": self.step.weights.reshape(-1, len(biases)).T, "biases": biases}
        return {"weights": rounded.weights.rows(), "biases": biases, "scales": rounded.sum_scales}


def stages_of(
    network: Network, int8: Int8Network | None, takes_pixels: bool, back_end: str
) -> list[Stage]:
    rounded = int8.layers if int8 else {}
    in_bytes = int8 is not None and int8.rounds_activations
    stages: list[Stage] = []
    for step in lower(network, back_end):
        i, pool = step.position, step.window.size if step.kind == "pool" else (1, 1)
        last = stages[-1] if stages else None
        # Pooling the sums gives the same as pooling the activations only if these never fall.
        if step.kind == "pool" and last and network.layers[last.step.position].f.never_falls:
            pool = (last.pool[0] * pool[0], last.pool[1] * pool[1])
            stages[-1] = replace(last, pool=pool, output_shape=step.output_shape)
            continue
        stage = Stage(
            step,
            step.output_shape,
            pool,
            sees_pixels=takes_pixels and i <= network.weighted[0],
            takes_bytes=in_bytes or (takes_pixels and not last),
            gives_bytes=in_bytes and i < network.weighted[-1],
            rounded=rounded.get(i),
            next_grid=next((layer.grid for at, layer in rounded.items() if at > i), None),
        )
        stages.append(stage)
    return stages
