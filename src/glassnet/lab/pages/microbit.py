"""The micro:bit page: a network on virtual boards, and the same files to take to real ones."""

import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeVar

from fastapi import APIRouter, Response
from pydantic import Field

from glassnet.errors import GlassnetError
from glassnet.lab.benches import Benches
from glassnet.lab.tabs import CurrentTab, Tab
from glassnet.lab.transfer import attachment
from glassnet.lab.wire import Json, Message
from glassnet.microbit.kit import Kit, Mode, short_name
from glassnet.microbit.layers import dense_layers, layer_sizes, switches
from glassnet.model import SHIPPED_MODELS, Model, load
from glassnet.tasks import logic
from glassnet.tasks.recipes.defaults import train

if TYPE_CHECKING:  # The routes import the board tools when first called.
    from glassnet.microbit.simulator.live import LiveBoards

MAX_FILES = 200  # in one download, which is made in memory
_READY_MADE = {
    "xor": "XOR",
    "learning": "XOR, learned by the boards",
    "nine": "Counter",
    "textbook": "Digits, 784-16-16-10",
}

router = APIRouter(prefix="/microbit")
Result = TypeVar("Result")


class Choice(Message):
    network: str = Field(max_length=40)
    mode: Mode


class Order(Choice):
    teams: int = Field(1, ge=1)


class Turn(Message):
    milliseconds: float = Field(ge=0, le=2000)
    loss: float = Field(ge=0, le=1)


class Press(Message):
    board: str = Field(max_length=40)
    button: Literal["a", "b"]


class Plug(Message):
    board: str = Field(max_length=40)
    plugged: bool


class _Desk:
    """A tab's boards. Their programs are greenlets, so one thread does everything with them."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._boards: LiveBoards | None = None

    def set_up(self, make: "Callable[[], LiveBoards]") -> None:
        self._thread.submit(self._replace, make).result()

    def use(self, action: "Callable[[LiveBoards], Result]") -> Result:
        def act() -> Result:
            if self._boards is None:
                raise GlassnetError("No boards are set up. Reload the page.")
            return action(self._boards)

        return self._thread.submit(act).result()

    def close(self) -> None:
        self._thread.submit(self._replace, lambda: None)
        self._thread.shutdown()

    def _replace(self, make: "Callable[[], LiveBoards | None]") -> None:
        if self._boards is not None:
            self._boards.close()
        self._boards = make()


@router.get("/networks")
def networks(tab: CurrentTab) -> list[tuple[str, str]]:
    own = [(page, f"Trained here: {page}") for page in tab.state(Benches).models()]
    return [*_READY_MADE.items(), *own]


@router.post("/open")
def open_boards(choice: Choice, tab: CurrentTab) -> Json:
    from glassnet.microbit.neurons import board_names
    from glassnet.microbit.sheet import steps_for_use
    from glassnet.microbit.simulator.live import LiveBoards

    model, (kit,) = _build(tab, choice, teams=None)
    layers, meanings = [["board"]], {}
    if kit.program == "neurons":
        layers = board_names(layer_sizes(dense_layers(model)))
        meanings = dict(zip(layers[0], (switch.name for switch in switches(model)), strict=True))
        meanings |= zip(layers[-1], model.decoder.output_names(), strict=True)
    forward = [wire for pair in itertools.pairwise(layers) for wire in itertools.product(*pair)]
    back = [(b, a) for a, b in forward if kit.learns and b in layers[-1]]
    tab.state(_Desk).set_up(lambda: LiveBoards(kit, model, forward + back))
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
    }


@router.post("/run")
def run(turn: Turn, tab: CurrentTab) -> Json:
    return tab.state(_Desk).use(lambda boards: boards.run(turn.milliseconds, turn.loss))


@router.post("/press")
def press(press: Press, tab: CurrentTab) -> None:
    tab.state(_Desk).use(lambda boards: boards.press(press.board, press.button))


@router.post("/plug")
def plug(plug: Plug, tab: CurrentTab) -> None:
    tab.state(_Desk).use(lambda boards: boards.plug(plug.board, plug.plugged))


@router.post("/example")
def example(tab: CurrentTab) -> str:
    return tab.state(_Desk).use(lambda boards: boards.send_example())


@router.post("/save")
def save(order: Order, tab: CurrentTab) -> Response:
    from glassnet.microbit.folder import zip_kits

    _, kits = _build(tab, order, order.teams if order.teams > 1 else None)
    files = sum(len(kit.boards) for kit in kits)
    if files > MAX_FILES:
        raise GlassnetError(
            f"That is {files} boards, and the lab's limit is {MAX_FILES}."
            " `glassnet microbit build` makes more."
        )
    return attachment(f"microbit-{order.network}.zip", zip_kits(kits))


def _build(tab: Tab, choice: Choice, teams: int | None) -> tuple[Model, list[Kit]]:
    from glassnet.microbit.building import build_kits

    name, own = choice.network, tab.state(Benches).models()
    if name not in own and name not in _READY_MADE:
        raise GlassnetError("That network is no longer trained. Choose another.")
    model = own[name] if name in own else _ready_made("xor" if name == "learning" else name)
    return model, build_kits(model, choice.mode, learn=name == "learning", teams=teams)


@cache
def _ready_made(name: str) -> Model:
    if name == "xor":
        return train(logic.xor())
    if name == "nine":
        return train(logic.counter())
    return load(SHIPPED_MODELS / "textbook.safetensors")
