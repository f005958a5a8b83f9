"""One board for each neuron: who listens to whom, and with what weights."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glassnet.microbit import learning
from glassnet.microbit.kit import Files, short_name
from glassnet.microbit.layers import DenseLayer, layer_sizes, switches
from glassnet.microbit.sources import Setting, answer_settings, program_files, settings_file, source
from glassnet.model import Model
from glassnet.nn.activations import ACTIVATIONS

MAX_BOARDS = 64  # so that a pattern of inputs fits the 64 bits of a packet's tag

_RANGES = {"sigmoid": (0, 1), "tanh": (-1, 1)}


def board_names(sizes: tuple[int, ...]) -> list[list[str]]:
    """The names in each layer, from the inputs to the outputs."""
    roles = ["input", *(f"hidden-{layer}" for layer in range(len(sizes) - 2)), "output"]
    return [[f"{role}-{i}" for i in range(size)] for role, size in zip(roles, sizes, strict=True)]


def _weights_by_source(layers: list[DenseLayer]) -> list[dict[int, float]]:
    """For each board, the numbers of those whose values it adds up, with their weights."""
    starts = [*itertools.accumulate(layer_sizes(layers), initial=0)]
    boards: list[dict[int, float]] = [{} for _ in range(starts[1])]
    for before, layer in zip(starts, layers, strict=False):
        for place, weights in enumerate(layer.weights.T):
            if layer.earlier is None:
                boards.append(dict(enumerate(weights, before)))
            else:
                boards.append({**Counter([starts[layer.earlier] + place, before + place])})
    return boards


@dataclass
class Wiring:
    """Boards are numbered straight through. Layer 0 is the input boards."""

    model: Model
    layers: list[DenseLayer]
    learns: bool
    channel: int
    network: int

    def boards(self) -> dict[str, Files]:
        return {
            name: self._files(name, layer, place)
            for layer, names in enumerate(board_names(self._sizes))
            for place, name in enumerate(names)
        }

    @cached_property
    def _sizes(self) -> tuple[int, ...]:
        return layer_sizes(self.layers)

    @cached_property
    def _numbers(self) -> list[range]:
        ends = itertools.accumulate(self._sizes, initial=0)
        return [range(start, end) for start, end in itertools.pairwise(ends)]

    @cached_property
    def _inputs(self) -> list[dict[int, float]]:
        return _weights_by_source(self.layers)

    @property
    def _has_classes(self) -> bool:
        return self.model.decoder.kind == "class"

    def _files(self, name: str, layer: int, place: int) -> Files:
        role = name.partition("-")[0]
        program = "class_output" if role == "output" and self._has_classes else role
        program = f"learning_{role}" if self.learns else program
        modules = ["link", program, "screen", "neuron", "watch"]
        modules += ["memory", "lessons"] if self.learns else []
        files = program_files("neurons/main", *(f"neurons/{module}" for module in modules))
        if role != "input":
            modules.append("activation")
            files["activation.py"] = source(f"activations/{self.layers[layer - 1].activation}")
        settings = [
            Setting("NAME", short_name(name)),
            Setting("ROLE", program, "the file that this board runs"),
            Setting("MODULES", tuple(modules)),
            *self._neuron_settings(layer, place),
            *self._role_settings(role, layer, place),
            *self._radio_settings(role, layer, place),
        ]
        heading = f"The settings of {name}. Boards are numbered from input-0 to the last output."
        return files | settings_file(heading, settings)

    def _neuron_settings(self, layer: int, place: int) -> list[Setting]:
        me = Setting("ME", self._numbers[layer][place], "this board's number")
        if layer == 0:
            return [me, Setting("SOURCES", ()), Setting("WEIGHTS", [])]
        _, biases, activation, _ = self.layers[layer - 1]
        weights = self._inputs[self._numbers[layer][place]]
        return [
            me,
            Setting("SOURCES", _compact([*weights]), "the boards whose values it adds up"),
            Setting("WEIGHTS", [*weights.values(), biases[place]], "one for each, then the bias"),
            Setting("ACTIVATION", activation),
        ]

    def _role_settings(self, role: str, layer: int, place: int) -> list[Setting]:
        if self.learns:
            teacher = Setting("TEACHER", self._numbers[-1][0], "the board that calls the lessons")
            own = {
                "input": [teacher],
                "hidden": [teacher, Setting("DIMMEST", _RANGES[self.layers[0].activation][0])],
                "output": learning.STOP_SETTINGS,
            }
            hidden = Setting("HIDDEN", self._sizes[1], "the number of hidden neurons")
            return [hidden, *learning.STEP_SETTINGS, *own[role]]
        if role == "input":
            levels = switches(self.model)[place][1:]
            return [Setting("LEVELS", levels, "what the network sees for 0 and for 1")]
        if role == "hidden":
            dimmest, brightest = self._glow_ranges[layer - 1]
            return [Setting("DIMMEST", dimmest), Setting("BRIGHTEST", brightest)]
        if self._has_classes:
            return [Setting("RIVALS", self._numbers[-1], "the boards of all the classes")]
        amounts = self.model.decoder.quantities
        return answer_settings(amounts[place] if amounts else self.model.decoder)

    def _hears(self, role: str, layer: int, place: int) -> Sequence[int]:
        if self.learns:
            return range(sum(self._sizes))
        own = self._numbers[layer]
        hears_own = role == "input" or (role == "output" and self._has_classes)
        return _compact([*self._inputs[own[place]], *(own if hears_own else ())])

    def _radio_settings(self, role: str, layer: int, place: int) -> list[Setting]:
        names = [short_name(name) for names in board_names(self._sizes) for name in names]
        # When learning, a packet has a slot for each hidden neuron's share of the error.
        slots = self._sizes[1] if self.learns else 1
        slot = place if self.learns and role == "hidden" else 0
        return [
            Setting("NAMES", "".join(name.ljust(6) for name in names), "six letters each"),
            Setting("HEARS", self._hears(role, layer, place), "the boards that it listens to"),
            Setting("CHANNEL", self.channel),
            Setting("NETWORK", self.network, "packets with any other number are not ours"),
            Setting("PACKET", f"<BIBq{slots}f", "sender, network, blame, tag, values"),
            Setting("SLOT", slot, "which of a packet's values is meant for this board"),
            # The more boards share the air, the less often each may speak.
            Setting("GAP", 12 + 3 * max(self._sizes), "milliseconds between repeats, at first"),
            Setting("HEARTBEAT", max(100, 4 * len(names)), "and in the end"),
        ]

    @cached_property
    def _glow_ranges(self) -> list[tuple[float, float]]:
        """Each layer's activations for the dimmest and the brightest LEDs."""
        off, on = np.array([switch[1:] for switch in switches(self.model)]).T
        values = [off + (on - off) * np.random.default_rng(0).integers(0, 2, (256, len(on)))]
        ranges: list[tuple[float, float]] = []
        for weights, biases, activation, earlier in self.layers:
            z = values[-1] @ weights + (biases if earlier is None else values[earlier])
            values.append(a := ACTIVATIONS[activation].function(z))
            seen = (round(float(a.min()), 2), round(float(a.max()) + 0.02, 2))
            ranges.append(_RANGES.get(activation, seen))
        return ranges


def _compact(boards: list[int]) -> Sequence[int]:
    """A range takes less of a V1's heap."""
    span = range(boards[0], boards[-1] + 1)
    return span if len(span) == len(boards) else tuple(boards)


def wires(layers: list[DenseLayer]) -> list[tuple[str, str]]:
    """From each board to each that adds up its value."""
    names = [*itertools.chain(*board_names(layer_sizes(layers)))]
    boards = enumerate(_weights_by_source(layers))
    pairs = ((source, me) for me, sources in boards for source in sources)
    return [(names[source], names[me]) for source, me in sorted(pairs)]
