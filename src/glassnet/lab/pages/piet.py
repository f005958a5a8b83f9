"""The Piet page: compile or upload a picture, run it, and translate it both ways."""

import base64
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated

from pydantic import Field

from glassnet.data.codels import Codels, load_codels, to_png
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Download, Json, for_page
from glassnet.lab.state.project import Part, Project
from glassnet.piet.answers import UnreadableError, neural_answer
from glassnet.piet.brainfuck.parser import parse
from glassnet.piet.compiler import compile_brainfuck
from glassnet.piet.exact.recovery import recover
from glassnet.piet.exact.translation import translate
from glassnet.piet.graph import Graph, LazyGraph
from glassnet.piet.neural.reading import Reader
from glassnet.piet.replay import record

MAX_COMMANDS = 700
MAX_SIDE = 30_000  # codels
MAX_CODELS = 2_000_000
MAX_MOVES = 100_000
SHOWN_CHARACTERS = 5_000  # of an exact translation
_SHOWN_DIGITS = 12
_SAVED_CODEL_SIZE = 4
_reader = cache(Reader)

Given = Annotated[str, Field(max_length=10_000)]


@dataclass(eq=False)
class _Picture:
    name: str
    codels: Codels
    notes: tuple[str, ...]

    @cached_property
    def graph(self) -> Graph:
        return LazyGraph(self.codels, MAX_MOVES).whole()


@dataclass(eq=False, kw_only=True)
class Piet(Part):
    source: str = "++++++++[>+++++++++<-]>.+."
    marked: bool = False
    uploaded: bool = False
    picture: _Picture | None = None


def current(project: Project) -> Json:
    piet = project.part(Piet, "piet")
    shown = {"source": piet.source, "marked": piet.marked, "uploaded": piet.uploaded}
    return shown | {"picture": piet.picture and _describe(piet.picture)}


def compile_source(
    project: Project,
    source: Annotated[str, Field(max_length=100_000)],
    marked: bool = False,
    replaces: bool = False,
) -> Json:
    """A program that is refused is kept, and has no picture."""
    piet = project.part(Piet, "piet")
    if replaces or piet.uploaded:
        project.undoable("replace the program", piet.name)
    elif marked != piet.marked:
        project.undoable("change the marks", piet.name)
    elif source != piet.source:
        project.undoable("type in the program", piet.name, burst="typing")
    piet.source, piet.marked, piet.uploaded, piet.picture = source, marked, False, None
    commands = parse(source)
    if len(commands) > MAX_COMMANDS:
        raise _too_large(f"That is {len(commands):,} commands", f"{MAX_COMMANDS:,}")
    piet.picture = _checked("program.png", compile_brainfuck(commands, marked).codels)
    return current(project)


def upload(file: InMemoryFile, project: Project) -> Json:
    """The editor gets the source that the picture was compiled from, if there is one."""
    picture, piet = _checked(file.name, *load_codels(file)), project.part(Piet, "piet")
    recovery = recover(picture.graph)
    project.undoable(f"upload {file.name}", piet.name)
    piet.source, piet.uploaded, piet.picture = recovery.source if recovery else "", True, picture
    return current(project)


def run(project: Project, given: Given = "") -> Json:
    graph = _picture(project).graph
    replay = record(graph, given.encode(errors="replace"))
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


def read(project: Project) -> Json:
    picture = _picture(project)
    reading = _reader().read(picture.codels)
    try:
        answer = neural_answer(reading, picture.graph)
    except UnreadableError as error:
        return {"verdict": "unreadable", "symbols": [], "notes": [error.reason]}
    return {
        "verdict": "verified" if answer.verified else "unverified",
        "symbols": [symbol._asdict() for symbol in reading.symbols],
        "confidence": answer.confidence,
        "notes": [*map(for_page, answer.notes[:1])],
    }


def exact(project: Project, bits: int | None = None, given: Given = "") -> Json:
    answer = translate(graph := _picture(project).graph, bits)
    needed = record(graph, given.encode(errors="replace")).bits if answer.bits else 0
    return {
        "bitsNeeded": needed if needed > (answer.bits or 0) else None,
        "way": answer.way,
        "start": answer.brainfuck[:SHOWN_CHARACTERS],
        "length": len(answer.brainfuck),
        "notes": [*map(for_page, answer.notes)],
    }


def save_translation(project: Project, bits: int | None = None) -> Download:
    picture = _picture(project)
    text = translate(picture.graph, bits).brainfuck + "\n"
    return Download(f"{Path(picture.name).stem}.bf", text.encode())


def save_picture(project: Project) -> Download:
    picture = _picture(project)
    return Download(f"{Path(picture.name).stem}.png", to_png(picture.codels, _SAVED_CODEL_SIZE))


def _checked(name: str, codels: Codels, notes: tuple[str, ...] = ()) -> _Picture:
    height, width = codels.shape
    if max(height, width) > MAX_SIDE or codels.size > MAX_CODELS:
        limit = f"{MAX_SIDE:,} a side and {MAX_CODELS:,} in all"
        raise _too_large(f"The picture is {width:,} by {height:,} codels", limit)
    picture = _Picture(name, codels, tuple(map(for_page, notes)))
    assert picture.graph  # which refuses a picture of too many moves
    return picture


def _picture(project: Project) -> _Picture:
    if picture := project.part(Piet, "piet").picture:
        return picture
    raise GlassnetError("No picture is open. Type a program or upload a picture.")


def _describe(picture: _Picture) -> Json:
    height, width = picture.codels.shape
    address = f"data:image/png;base64,{base64.b64encode(to_png(picture.codels, 1)).decode()}"
    return {
        "name": picture.name,
        "width": width,
        "height": height,
        "address": address,
        "notes": [*map(for_page, picture.notes)],
    }


def _shortened(value: int) -> str:
    """As text, since JavaScript rounds large numbers."""
    if abs(value) < 10**_SHOWN_DIGITS:
        return str(value)
    return f"{'-' * (value < 0)}{value.bit_length()} bits"


def _too_large(fact: str, limit: str) -> GlassnetError:
    return GlassnetError(f"{fact}, and the lab's limit is {limit}. `glassnet piet` takes more.")
