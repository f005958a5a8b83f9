"""The micro:bit page: a network on virtual boards, and the same files to take to real ones."""

import random
import secrets
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from glassnet.errors import GlassnetError
from glassnet.kinds.numbers import logic
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.lab.messages import Download, Json, for_page
from glassnet.lab.pages import all_workspaces, workspace_named
from glassnet.lab.state.inputs import Drawing, from_drawing
from glassnet.lab.state.project import Part, Project
from glassnet.lab.views.pictures import pictures
from glassnet.microbit.building import build_kits
from glassnet.microbit.kit import Files, Kit, Mode, short_name
from glassnet.microbit.layers import dense_layers, layer_sizes, switches
from glassnet.microbit.neurons import board_names, wires
from glassnet.microbit.sheet import steps_for_use
from glassnet.microbit.simulator.live import LiveBoards
from glassnet.model import Model, shipped
from glassnet.nn.arrays import as_floats
from glassnet.tasks.recipes.defaults import train
from glassnet.wording import quoted

MAX_FILES = 200  # in one download, which is made in memory
_READY_MADE = {
    "xor": "XOR",
    "learning": "XOR, learned by the boards",
    "nine": "Counter of nine boxes",
    "textbook": "Digits, 784-16-16-10",
}
# The Playground's problems are about the signs of x and y, so a switch stands for -1 or 1.
_SIGNS = NumbersEncoder(names=("x > 0", "y > 0"), centre=0.5, scale=0.5, switches=True)
_SIGNS_NOTE = "An input board's 0 stands for -1 on the Playground's square, and its 1 for 1."


@dataclass(eq=False, kw_only=True)
class Classroom(Part):
    """Boards keep what they learn in their own files, as real ones do without power."""

    seeds: dict[str, int] = field(default_factory=dict)  # for each mode, of the boards that learn
    learned: dict[str, dict[str, Files]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.boards: LiveBoards | None = None
        self.network, self.mode = "", ""
        self.model: Model | None = None
        self.layout: Json = {}

    def close(self, project: Project) -> None:
        if self.boards:
            self.boards.close()


def networks(project: Project) -> list[Json]:
    """Each with the modes that it fits, and why it does not fit one board, if it does not."""
    found = []
    for name, title in _titles(project).items():
        modes, problem = [], ""
        for mode in ("neurons", "single"):
            try:
                if name not in _READY_MADE:
                    _build(project, name, mode)
                modes += [mode] * ((name, mode) != ("textbook", "neurons"))
            except GlassnetError as error:
                problem = for_page(error.note)
        found.append({"name": name, "title": title, "modes": modes, "problem": problem})
    return found


def set_up(project: Project, network: str, mode: Mode, forget: bool = False) -> Json:
    """Boards that are set up already go on as they were."""
    room, own = project.part(Classroom, "microbit"), _model(project, network)
    if (room.network, room.mode, room.model) == (network, mode, own) and not forget:
        return room.layout
    if forget:
        project.undoable("make the boards forget", room.name)
        room.seeds[mode], room.learned[mode] = secrets.randbits(30), {}
    seed = room.seeds.setdefault(mode, secrets.randbits(30))
    model, (kit,) = _build(project, network, mode, seed=seed)
    layers, meanings, forward = [["board"]], {}, []
    if kit.program == "neurons":
        dense = dense_layers(model)
        layers, forward = board_names(layer_sizes(dense)), wires(dense)
        meanings = dict(zip(layers[0], (switch.name for switch in switches(model)), strict=True))
        meanings |= zip(layers[-1], model.decoder.output_names(), strict=True)
    back = [(b, a) for a, b in forward if kit.learns and b in layers[-1]]
    room.close(project)
    saved = room.learned.get(mode, {}) if kit.learns else {}
    room.boards = LiveBoards(kit, model, forward + back, saved)
    room.network, room.mode, room.model = network, mode, own
    room.layout = {
        "program": kit.program,
        "layers": [
            [{"name": n, "label": short_name(n), "meaning": meanings.get(n, "")} for n in names]
            for names in layers
        ],
        "wires": forward,
        "learns": kit.learns,
        "seven_segment": model.decoder.kind == "bits" and model.decoder.seven_segment,
        "columns": [column.name for column in model.encoder.fields],
        "drawable": model.encoder.is_drawable,
        "steps": steps_for_use(kit, model),
        "notes": [*map(for_page, kit.notes), *[_SIGNS_NOTE] * (model.encoder is _SIGNS)],
    }
    return room.layout


def run(
    project: Project,
    milliseconds: Annotated[float, Field(ge=0, le=2000)],
    loss: Annotated[float, Field(ge=0, le=1)],
) -> Json | None:
    """None if no boards are set up, as after a restart."""
    room = project.part(Classroom, "microbit")
    if not (boards := room.boards):
        return None
    moment = boards.run(milliseconds, loss)
    if room.layout["learns"]:
        room.learned[room.mode] = boards.written_files()
    return moment


def press(project: Project, board: str, button: Literal["a", "b"]) -> None:
    _boards(project).press(board, button)


def plug(project: Project, board: str, plugged: bool) -> None:
    _boards(project).plug(board, plugged)


def send_row(project: Project, row: Annotated[str, Field(max_length=2000)] | None = None) -> str:
    """A board has no room for good messages, and would answer a bad number with Python's own."""
    boards, model = _boards(project), project.part(Classroom, "microbit").model
    fields = model.encoder.fields if model and row else ()
    cells = (row or "").split("\t" if "\t" in (row or "") or len(fields) == 1 else ",")
    for column, cell in zip(fields, cells, strict=True) if len(cells) == len(fields) else ():
        try:
            if column.kind != "category" and cell.strip().lower() not in ("", "na"):
                float(cell)
        except ValueError:
            problem = f"A board takes a plain number for {column.name}, not {quoted(cell.strip())}."
            raise GlassnetError(problem) from None
    return boards.send_row(row)


def send_picture(project: Project, drawing: Drawing | None = None) -> Json:
    """Without a drawing, one of the network's own examples."""
    boards, room = _boards(project), project.part(Classroom, "microbit")
    model, chosen = _model(project, room.network), None
    if drawing:
        chosen = "your drawing", from_drawing(model.encoder, drawing)
        if not chosen[1].any():
            raise GlassnetError("Draw something on the pad first.")
    elif room.network not in _READY_MADE:
        examples: Any = workspace_named(project, room.network).examples
        if examples:
            row = random.randrange(len(examples))
            label = model.decoder.show_target(examples.targets[row])
            chosen = f"an example of {label}", np.rint(255 * as_floats(examples.inputs[row]))
    label, pixels = boards.send_picture(chosen)
    return {"label": label, "picture": pictures(pixels.reshape(1, *model.encoder.shape) / 255)}


def save(project: Project, network: str, mode: Mode, teams: int = 1) -> Download:
    from glassnet.microbit.folder import zip_kits

    _, kits = _build(project, network, mode, None if teams == 1 else teams)
    files = sum(len(kit.boards) for kit in kits)
    if files > MAX_FILES:
        raise GlassnetError(
            f"That is {files} boards, and the lab's limit is {MAX_FILES}."
            " `glassnet microbit build` makes more."
        )
    name = network if network in _READY_MADE else workspace_named(project, network).title
    return Download(f"microbit-{name}.zip", zip_kits(kits))


def _boards(project: Project) -> LiveBoards:
    if boards := project.part(Classroom, "microbit").boards:
        return boards
    raise GlassnetError("No boards are set up yet.")


def _titles(project: Project) -> dict[str, str]:
    """The networks that are ready-made, and those that have finished training here."""
    return _READY_MADE | {
        each.name: each.caption
        for each in all_workspaces(project)
        if each.run.status == "finished" and not each.is_stale
        # A virtual board cannot be waved about. The Gestures page gives its own .hex.
        if each.run.model.encoder.entry.control in ("form", "picture")
    }


def _model(project: Project, name: str) -> Model:
    if name in _READY_MADE:
        return _ready_made(name)
    if not project.peek(name, "runs") or workspace_named(project, name).run.status != "finished":
        raise GlassnetError("That network is no longer trained. Choose another.")
    return workspace_named(project, name).finished_model()


def _build(
    project: Project, name: str, mode: Mode, teams: int | None = None, seed: int | None = None
) -> tuple[Model, list[Kit]]:
    model = _model(project, name)
    is_plane = name.startswith("playground/") and [*model.encoder.input_names()] == ["x", "y"]
    if is_plane and mode == "neurons":
        model = replace(model, encoder=_SIGNS, ranges=())
    return model, build_kits(model, mode, learn=name == "learning", teams=teams, seed=seed)


@cache
def _ready_made(name: str) -> Model:
    if name in ("xor", "learning"):
        return train(logic.xor())
    if name == "nine":
        return train(logic.counter())
    return shipped("textbook")
