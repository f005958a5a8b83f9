"""The Counter page has three machines. Each starts untrained, and keeps a bench of its own."""

from typing import Literal

from fastapi import APIRouter

from glassnet.lab import built_in, reports
from glassnet.lab.bench import Bench
from glassnet.lab.benches import Benches
from glassnet.lab.run import Run
from glassnet.lab.tabs import CurrentTab
from glassnet.lab.wire import Json, Message
from glassnet.tasks import logic

router = APIRouter(prefix="/counter")

Machine = Literal["counter", "hexadecimal", "register"]


class Choice(Message):
    machine: Machine


@router.post("/open")
def open_machine(choice: Choice, tab: CurrentTab) -> Json:
    def make() -> Bench:
        return Bench(_untrained(choice.machine), tab.setup.folder)

    return reports.state(tab.state(Benches).get_or_make(choice.machine, make))


def _untrained(machine: Machine) -> Run:
    boxes = 9 if machine == "counter" else logic.MAX_BOXES
    return Run.untrained(built_in.register() if machine == "register" else built_in.counter(boxes))
