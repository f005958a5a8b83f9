"""The Digits page opens with a network that is already trained."""

from functools import cache
from importlib import import_module
from typing import Literal

from fastapi import APIRouter

from glassnet.lab import built_in, reports
from glassnet.lab.bench import Bench
from glassnet.lab.benches import Benches
from glassnet.lab.run import Run
from glassnet.lab.tabs import CurrentTab, Tab
from glassnet.lab.wire import Json, Message
from glassnet.model import SHIPPED_MODELS, Model, load

router = APIRouter(prefix="/digits")


class Shipped(Message):
    name: Literal["textbook", "cnn", "digits"]


@router.post("/open")
def open_page(tab: CurrentTab) -> Json:
    import_module("glassnet.ink.drawing")  # or loading SciPy would delay the first stroke
    return reports.state(_bench(tab))


@router.post("/shipped")
def choose_shipped(choice: Shipped, tab: CurrentTab) -> Json:
    bench = _bench(tab)
    bench.replace_run(_shipped_run(choice.name))
    return reports.state(bench)


def _bench(tab: Tab) -> Bench:
    return tab.state(Benches).get_or_make(
        "digits", lambda: Bench(_shipped_run("textbook"), tab.setup.folder)
    )


def _shipped_run(name: str) -> Run:
    return Run(built_in.digits(), _shipped(name))


@cache
def _shipped(name: str) -> Model:
    return load(SHIPPED_MODELS / f"{name}.safetensors")
