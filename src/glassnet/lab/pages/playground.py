"""The Playground page: a problem with two inputs, whose points the user may change."""

from typing import Annotated, Literal, get_args

import numpy as np
from fastapi import APIRouter
from pydantic import Field

from glassnet.errors import GlassnetError
from glassnet.lab import points, reports, wire
from glassnet.lab.bench import Bench
from glassnet.lab.benches import Benches
from glassnet.lab.points import MAX_POINTS, REACH, Problem
from glassnet.lab.run import Run
from glassnet.lab.tabs import CurrentTab, Tab
from glassnet.lab.wire import Json, Message

router = APIRouter(prefix="/playground")

Coordinate = Annotated[float, Field(ge=-REACH, le=REACH)]


class Choice(Message):
    problem: Problem


class Placed(Message):
    points: list[tuple[Coordinate, Coordinate, Literal[0, 1]]]


@router.post("/open")
def open_page(tab: CurrentTab) -> Json:
    return reports.state(_bench(tab))


@router.get("/problems")
def problems() -> Json:
    """Some points of each, for its button."""
    return {name: wire.numbers(points.points_for(name)[:120]) for name in get_args(Problem)}


@router.post("/problem")
def choose_problem(choice: Choice, tab: CurrentTab) -> Json:
    bench = _bench(tab)
    bench.change_subject(_untrained(choice.problem))
    return reports.state(bench)


@router.post("/points")
def place_points(placed: Placed, tab: CurrentTab) -> Json:
    if len(placed.points) > MAX_POINTS:
        raise GlassnetError(f"The playground holds up to {MAX_POINTS:,} points.")
    bench = _bench(tab)
    subject = points.subject_for("own", np.array(placed.points).reshape(-1, 3))
    bench.change_subject(Run.untrained(subject, bench.run.model.recipe))
    return reports.state(bench)


def _bench(tab: Tab) -> Bench:
    return tab.state(Benches).get_or_make(
        "playground", lambda: Bench(_untrained("xor"), tab.setup.folder)
    )


def _untrained(problem: Problem) -> Run:
    subject = points.subject_for(problem, points.points_for(problem))
    return Run.untrained(subject)
