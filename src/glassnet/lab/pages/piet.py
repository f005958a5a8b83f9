"""The Piet page: compile or upload a picture, run it, and translate it both ways."""

import base64
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from glassnet.data.codels import Codels, read_codels, to_png
from glassnet.errors import GlassnetError
from glassnet.lab.tabs import CurrentTab, Tab
from glassnet.lab.transfer import Uploaded, attachment
from glassnet.piet.brainfuck.parser import parse

if TYPE_CHECKING:  # SciPy comes with these, so the routes import them when first called
    from glassnet.piet.graph import Graph
    from glassnet.piet.neural.reading import Reader

MAX_COMMANDS = 700
MAX_SIDE = 30_000  # codels
MAX_CODELS = 2_000_000
MAX_MOVES = 100_000
SHOWN_CHARACTERS = 5_000  # of an exact translation
_SHOWN_DIGITS = 12
_SAVED_CODEL_SIZE = 4

router = APIRouter(prefix="/piet")


@dataclass(frozen=True)
class _Picture:
    name: str
    codels: Codels
    graph: "Graph"


class _Easel:
    """The picture that a tab has open."""

    picture: _Picture | None = None


class Program(BaseModel):
    source: str = Field(max_length=100_000)
    marked: bool = False


class Given(BaseModel):
    input: str = Field("", max_length=10_000)


@router.post("/compile")
def compile_source(program: Program, tab: CurrentTab) -> dict[str, Any]:
    from glassnet.piet.compiler import compile_brainfuck

    commands = parse(program.source)
    if len(commands) > MAX_COMMANDS:
        raise _too_large(f"That is {len(commands):,} commands", f"{MAX_COMMANDS:,}")
    return _open(tab, "program.png", compile_brainfuck(commands, program.marked).codels)


@router.post("/upload")
def upload(file: Uploaded, tab: CurrentTab) -> dict[str, Any]:
    return _open(tab, file.name, read_codels(file))


@router.get("/picture")
def current_picture(tab: CurrentTab) -> dict[str, Any] | None:
    picture = tab.state(_Easel).picture
    return _describe(picture) if picture else None


@router.post("/run")
def run(given: Given, tab: CurrentTab) -> dict[str, Any]:
    from glassnet.piet.replay import record

    graph = _picture(tab).graph
    replay = record(graph, given.input.encode(errors="replace"))
    moves = {number: graph.nodes[number] for number in set(replay.path)}
    return {
        "path": replay.path,
        "moves": {
            number: {"command": node.command.name.lower(), "value": node.value, "route": node.route}
            for number, node in moves.items()
        },
        "frames": [(f.written, f.height, [*map(_shortened, f.top)]) for f in replay.frames],
        "output": list(replay.output),
        "steps": replay.steps,
        "fault": replay.fault,
    }


@router.post("/read")
def read(tab: CurrentTab) -> dict[str, Any]:
    from glassnet.piet.answers import UnreadableError, neural_answer

    picture = _picture(tab)
    reading = _reader().read(picture.codels)
    try:
        answer = neural_answer(reading, picture.graph)
    except UnreadableError as error:
        return {"verdict": "unreadable", "symbols": [], "notes": [error.reason]}
    return {
        "verdict": "verified" if answer.verified else "unverified",
        "symbols": [symbol._asdict() for symbol in reading.symbols],
        "confidence": answer.confidence,
        "notes": answer.notes[:1],
    }


@router.post("/exact")
def exact(tab: CurrentTab) -> dict[str, Any]:
    from glassnet.piet.answers import exact_answer

    answer = exact_answer(_picture(tab).graph)
    return {
        "way": answer.way,
        "start": answer.brainfuck[:SHOWN_CHARACTERS],
        "length": len(answer.brainfuck),
        "notes": answer.notes,
    }


@router.post("/save-translation")
def save_translation(tab: CurrentTab) -> Response:
    from glassnet.piet.answers import exact_answer

    picture = _picture(tab)
    return attachment(f"{Path(picture.name).stem}.bf", exact_answer(picture.graph).brainfuck + "\n")


@router.post("/save-picture")
def save_picture(tab: CurrentTab) -> Response:
    picture = _picture(tab)
    return attachment(f"{Path(picture.name).stem}.png", to_png(picture.codels, _SAVED_CODEL_SIZE))


def _open(tab: Tab, name: str, codels: Codels) -> dict[str, Any]:
    from glassnet.piet.graph import LazyGraph

    height, width = codels.shape
    if max(height, width) > MAX_SIDE or codels.size > MAX_CODELS:
        limit = f"{MAX_SIDE:,} a side and {MAX_CODELS:,} in all"
        raise _too_large(f"The picture is {width:,} by {height:,} codels", limit)
    picture = _Picture(name, codels, LazyGraph(codels, MAX_MOVES).whole())
    tab.state(_Easel).picture = picture
    return _describe(picture)


def _picture(tab: Tab) -> _Picture:
    if picture := tab.state(_Easel).picture:
        return picture
    raise GlassnetError("No picture is open. Type a program or upload a picture.")


def _describe(picture: _Picture) -> dict[str, Any]:
    height, width = picture.codels.shape
    address = f"data:image/png;base64,{base64.b64encode(to_png(picture.codels, 1)).decode()}"
    return {"name": picture.name, "width": width, "height": height, "address": address}


def _shortened(value: int) -> str:
    """As text, since JavaScript rounds large numbers."""
    if abs(value) < 10**_SHOWN_DIGITS:
        return str(value)
    return f"{'-' * (value < 0)}{value.bit_length()} bits"


def _too_large(fact: str, limit: str) -> GlassnetError:
    return GlassnetError(f"{fact}, and the lab's limit is {limit}. `glassnet piet` takes more.")


@cache
def _reader() -> "Reader":
    from glassnet.piet.neural.reading import Reader

    return Reader()
