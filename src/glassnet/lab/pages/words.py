"""The Words page: a small transformer learns a text, and shows how it chooses each letter."""

import re
import zlib
from collections import Counter
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeInt

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile, suffix_of
from glassnet.kinds.text.corpus import loss_on
from glassnet.kinds.text.encoder import tidied
from glassnet.kinds.text.generation import starting_tokens
from glassnet.kinds.text.looking import without_heads
from glassnet.lab.messages import Json, for_page
from glassnet.lab.opening import open_model
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import Run, Snapshot
from glassnet.lab.state.text import BUILT_IN, ReadAs, TextWorkspace
from glassnet.lab.views import letters
from glassnet.model import load, shipped
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import recipe_for

WORKSPACE = TextWorkspace
_SCORED_WINDOWS, _FINDS_SHOWN, _AROUND = 64, 6, 40

Typed = Annotated[str, Field(max_length=5_000)]
Heads = frozenset[tuple[NonNegativeInt, NonNegativeInt]]


def state(workspace: TextWorkspace) -> Json:
    run, evaluation, corpus = workspace.run, workspace.run.model.evaluation, workspace.corpus
    encoder, epochs = workspace.encoder, run.model.recipe.epochs
    return {
        "workspace": workspace.name,
        "title": BUILT_IN.get(workspace.built_in or "", workspace.title),
        "isList": encoder.is_list,
        "letters": len(workspace.text),
        "opening": workspace.text[:300],
        "copiedFrom": workspace.copies.least,
        "hasReadyMade": bool(workspace.built_in),
        "status": run.status,
        "problem": run.problem,
        "notes": [*map(for_page, run.model.notes)],
        "done": run.epochs_done / epochs,
        "network": _id(workspace.snapshot),
        "frame": workspace.frame,
        "stages": [
            {"frame": number, "id": _id(each), "done": each.epochs / epochs, "loss": each.loss}
            for number, each in enumerate(workspace.stages())
        ],
        "guessing": float(np.log(len(encoder.alphabet))),
        "loss": evaluation and evaluation.score,
        "baseline": corpus.baseline if corpus else evaluation and evaluation.baseline,
        "parameters": run.model.network.parameters,
    }


def enter(project: Project, text: Literal["alice", "names", "own"] | None = None) -> Json:
    """That text, or else the one that the page showed last."""
    shown = project.places.shown
    name = f"words/{text}" if text else shown.get("words", "")
    shown["words"] = name if name in project.names() or text in BUILT_IN else "words/alice"
    workspace = project.part(TextWorkspace, shown["words"])
    return state(workspace) | {"hasOwn": "words/own" in project.names()}


def bring(project: Project, file: InMemoryFile, read_as: ReadAs | None = None) -> Json:
    """A text, or a saved model."""
    if suffix_of(file) != ".safetensors":
        project.undoable(f"open {file.name}", "words/own")
        project.add(TextWorkspace(name="words/own", file=file, about=file.name, read_as=read_as))
    elif load(file).encoder.entry.page == "words":
        open_model(project, file)
    else:
        raise GlassnetError(f"{file} is no model that writes. Open it on the My data page.")
    return enter(project, "own")


def read_again(workspace: TextWorkspace, read_as: ReadAs) -> Json:
    if not workspace.file:
        raise GlassnetError("There is no text of yours to read.")
    return bring(workspace.project, workspace.file, read_as)


def train(workspace: TextWorkspace, longer: bool = False) -> Json:
    run = workspace.changing("train the network").run
    if run.status != "paused" and not run.is_busy:
        recipe = recipe_for(workspace.known_dataset, Choices(preset=None if longer else "quick"))
        workspace.start_over(replace(recipe, seed=run.model.recipe.seed + run.has_learned))
        del workspace.runs[:-1]
    workspace.train()
    return state(workspace)


def pause(workspace: TextWorkspace) -> Json:
    workspace.run.pause()
    return state(workspace)


def ready_made(workspace: TextWorkspace) -> Json:
    if not workspace.built_in:
        raise GlassnetError("No network has been trained on this text for you.")
    workspace.project.undoable("take the ready-made network", workspace.name)
    workspace.runs, workspace.frame = [Run(shipped(workspace.built_in))], None
    return state(workspace)


def go_back(workspace: TextWorkspace, frame: NonNegativeInt) -> Json:
    workspace.frame = frame if frame < len(workspace.run.snapshots) - 1 else None
    return state(workspace)


def sample(workspace: TextWorkspace, frame: NonNegativeInt) -> Json:
    text, is_all = workspace.sample(snapshot := workspace.run.snapshots[: frame + 1][-1])
    return {"id": _id(snapshot), "parts": workspace.copies.parts(text), "isAll": is_all}


def look(
    workspace: TextWorkspace,
    text: Typed,
    temperature: Annotated[float, Field(ge=0, le=5)] = 1,
    off: Heads = frozenset(),
    head: tuple[NonNegativeInt, NonNegativeInt] = (0, 0),
) -> Json:
    """All that the page shows of the letter after this text."""
    encoder, corpus = workspace.encoder, workspace.corpus
    tokens = starting_tokens(encoder, text.rpartition("\n")[2] if encoder.is_list else text)
    reader, found = workspace.read(tokens, off)
    counted = corpus.counting.next_letter(tokens[not text :]) if corpus else None
    return {
        "network": letters.guess(found, encoder.alphabet, temperature),
        "counting": None
        if counted is None
        else letters.guess(counted, encoder.alphabet, temperature),
        "attention": letters.attention(reader, encoder.text(tokens), head),
        "parts": workspace.copies.parts(text),
        "notes": encoder.notes_on(text),
    }


def loss(workspace: TextWorkspace, off: Heads = frozenset()) -> float | None:
    """On some of the text that was held back, which is enough to see what a head is worth."""
    if not workspace.corpus or not (test := workspace.examples):
        return None
    some = test.take(np.unique(np.linspace(0, len(test) - 1, _SCORED_WINDOWS).astype(int)))
    return loss_on(without_heads(workspace.snapshot.network, off), workspace.encoder, some)


def letter_map(workspace: TextWorkspace) -> list[Json]:
    """Of the commonest letters. A saved model tells which those are by its biases."""
    network, corpus = workspace.snapshot.network, workspace.corpus
    counts = np.bincount(corpus.learned[:200_000]) if corpus else network.biases[-1]
    common = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= 5) or None]
    return letters.letter_map(network, workspace.encoder, common)


def followers(workspace: TextWorkspace, text: Typed) -> Json:
    """Counting, as it would be done by hand: what comes after these very letters, and where."""
    book, text = _as_typed(workspace.text), _as_typed(tidied(text))
    finds = [found.start() for found in re.finditer(f"(?={re.escape(text)}.)", book) if text]
    return {
        "counts": Counter(book[at + len(text)] for at in finds).most_common(),
        "finds": [
            (book[max(at - _AROUND, 0) : at], text, book[at + len(text) :][:_AROUND])
            for at in finds[:: len(finds) // _FINDS_SHOWN + 1]
        ],
        "strangers": sorted({*re.findall(r"\w+", text)} - {*re.findall(r"\w+", book)}),
    }


def _as_typed(text: str) -> str:
    return re.sub(r"\s+", " ", text).lower().replace("\u2019", "'")


def _id(snapshot: Snapshot) -> str:
    return f"{snapshot.epochs:g} {zlib.crc32(snapshot.network.weights[0].tobytes())}"
