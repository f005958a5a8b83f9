"""The micro:bit page: a network on virtual boards, and the same files to take to real ones."""

import itertools
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from glassnet.errors import GlassnetError
from glassnet.lab.messages import Download, Json, for_page, route
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.workspace import Workspace
from glassnet.microbit.building import build_kits
from glassnet.microbit.kit import Kit, Mode, short_name
from glassnet.microbit.layers import dense_layers, layer_sizes, switches
from glassnet.microbit.neurons import board_names
from glassnet.microbit.sheet import steps_for_use
from glassnet.microbit.simulator.live import LiveBoards
from glassnet.model import SHIPPED_MODELS, Model, load
from glassnet.tasks import logic
from glassnet.tasks.recipes.defaults import train

MAX_FILES = 200  # in one download, which is made in memory
_READY_MADE = {
    "xor": "XOR",
    "learning": "XOR, learned by the boards",
    "nine": "Counter",
    "textbook": "Digits, 784-16-16-10",
}


@dataclass(eq=False, kw_only=True)
class Classroom(Part):
    def __post_init__(self) -> None:
        self.boards: LiveBoards | None = None

    def close(self, project: Project) -> None:
        if self.boards:
            self.boards.close()


@route
def networks(project: Project) -> list[tuple[str, str]]:
    own = [(name, f"Trained here: {each.title}") for name, each in _trained(project).items()]
    return [*_READY_MADE.items(), *own]


@route
def set_up(project: Project, network: str, mode: Mode) -> Json:
    model, (kit,) = _build(project, network, mode, teams=None)
    layers, meanings = [["board"]], {}
    if kit.program == "neurons":
        layers = board_names(layer_sizes(dense_layers(model)))
        meanings = dict(zip(layers[0], (switch.name for switch in switches(model)), strict=True))
        meanings |= zip(layers[-1], model.decoder.output_names(), strict=True)
    forward = [wire for pair in itertools.pairwise(layers) for wire in itertools.product(*pair)]
    back = [(b, a) for a, b in forward if kit.learns and b in layers[-1]]
    project.remove("microbit")
    project.part(Classroom, "microbit").boards = LiveBoards(kit, model, forward + back)
    return {
        "program": kit.program,
        "layers": [
            [{"name": n, "label": short_name(n), "meaning": meanings.get(n, "")} for n in names]
            for names in layers
        ],
        "wires": forward,
        "learns": kit.learns,
        "seven_segment": model.decoder.kind == "bits" and model.decoder.seven_segment,
        "steps": steps_for_use(kit, model),
        "notes": [*map(for_page, kit.notes)],
    }


@route
def run(
    project: Project,
    milliseconds: Annotated[float, Field(ge=0, le=2000)],
    loss: Annotated[float, Field(ge=0, le=1)],
) -> Json:
    return _boards(project).run(milliseconds, loss)


@route
def press(project: Project, board: str, button: Literal["a", "b"]) -> None:
    _boards(project).press(board, button)


@route
def plug(project: Project, board: str, plugged: bool) -> None:
    _boards(project).plug(board, plugged)


@route
def example(project: Project) -> str:
    return _boards(project).send_example()


@route
def save(project: Project, network: str, mode: Mode, teams: int = 1) -> Download:
    from glassnet.microbit.folder import zip_kits

    _, kits = _build(project, network, mode, None if teams == 1 else teams)
    files = sum(len(kit.boards) for kit in kits)
    if files > MAX_FILES:
        raise GlassnetError(
            f"That is {files} boards, and the lab's limit is {MAX_FILES}."
            " `glassnet microbit build` makes more."
        )
    name = network if network in _READY_MADE else _trained(project)[network].title
    return Download(f"microbit-{name}.zip", zip_kits(kits))


def _boards(project: Project) -> LiveBoards:
    if boards := project.part(Classroom, "microbit").boards:
        return boards
    raise GlassnetError("No boards are set up. Reload the page.")


def _trained(project: Project) -> dict[str, Workspace]:
    return {each.name: each for each in project.loaded(Workspace) if each.run.status == "finished"}


def _build(project: Project, name: str, mode: Mode, teams: int | None) -> tuple[Model, list[Kit]]:
    own = _trained(project)
    if name not in own and name not in _READY_MADE:
        raise GlassnetError("That network is no longer trained. Choose another.")
    model = own[name].run.model if name in own else _ready_made(name)
    return model, build_kits(model, mode, learn=name == "learning", teams=teams)


@cache
def _ready_made(name: str) -> Model:
    if name in ("xor", "learning"):
        return train(logic.xor())
    if name == "nine":
        return train(logic.counter())
    return load(SHIPPED_MODELS / "textbook.safetensors")
