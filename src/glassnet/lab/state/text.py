"""A text, and the small transformer that learns it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Literal, cast

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.kinds.text.corpus import Corpus
from glassnet.kinds.text.encoder import TextEncoder
from glassnet.kinds.text.generation import Reader, starting_tokens, write
from glassnet.kinds.text.looking import Copies, Head, without_heads
from glassnet.kinds.text.reader import read_dataset
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import Pace, Run, Snapshot
from glassnet.lab.state.workspace import Workspace
from glassnet.model import shipped
from glassnet.nn import Array
from glassnet.tasks.catalog import read_data
from glassnet.tasks.options import DataOptions
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import recipe_for
from glassnet.tasks.source import DataSource

MAX_BYTES = 5_000_000
BUILT_IN = {"alice": "Alice in Wonderland", "names": "First names"}
_STAGES = (0.3, 0.55, 0.7, 0.87)  # of the way from guessing to counting, where it writes a sample
_SAMPLE_LETTERS, _SAMPLE_TEMPERATURE, _SAMPLE_SECONDS = 110, 0.7, 0.006

ReadAs = Literal["text", "list"]


@dataclass(eq=False, kw_only=True)
class TextWorkspace(Workspace):
    """It is "words/alice", "words/names" or "words/own". A lesson's own has a further "/"."""

    file: InMemoryFile | None = None  # the user's text, unless all that they gave is a model
    read_as: ReadAs | None = None
    about: str = ""
    pace: Pace = "full"

    def __post_init__(self) -> None:
        self._samples: dict[Snapshot, tuple[list[int], Iterator[Array]]] = {}
        self._reading: tuple[object, list[int], Reader, Array] | None = None
        super().__post_init__()

    @property
    def built_in(self) -> str | None:
        return name if (name := self.variant.partition("/")[0]) in BUILT_IN else None

    @property
    def title(self) -> str:
        return self.built_in or Path(self.about).stem

    @property
    def save_delay(self) -> float:
        """Saving snapshots takes long enough for a typist to notice."""
        return 15 if self.run.is_busy else super().save_delay

    @property
    def encoder(self) -> TextEncoder:
        return cast(TextEncoder, self.run.model.encoder)

    @property
    def corpus(self) -> Corpus | None:
        return cast(Corpus | None, self.dataset)

    @cached_property
    def text(self) -> str:
        """The part that is learned."""
        return self.encoder.text(self.corpus.learned) if self.corpus else ""

    @cached_property
    def copies(self) -> Copies:
        return Copies(self.text, self.encoder)

    def read_dataset(self) -> Dataset | None:
        if not self.file:
            return read_data(self.built_in) if self.built_in else None
        if len(self.file.content) > MAX_BYTES:
            limit = f"{MAX_BYTES // 10**6} MB"
            raise GlassnetError(
                f"The lab takes up to {limit} of text. `glassnet train` takes more."
            )
        return read_dataset(DataSource(self.file, DataOptions.of({"read_as": self.read_as})))

    def first_run(self) -> Run:
        if self.variant.endswith("/ready"):
            return Run(shipped(self.title))
        dataset = self.known_dataset
        return Run.untrained(dataset, recipe_for(dataset, Choices(preset="quick")))

    def changing(self, action: str) -> Workspace:
        """A lesson's network is no work to keep, and the Words page does not show it."""
        return self if "/" in self.variant else super().changing(action)

    def on_rest(self, run: Run, project: Project) -> None:
        self.frame = None
        self.stages()

    def stages(self) -> list[Snapshot]:
        """The snapshots that show how it has come on. At rest, the last is among them.

        The others are dropped, as each is large enough for a typist to notice it being saved.
        """
        guessing, snapshots = np.log(len(self.encoder.alphabet)), self.run.snapshots
        losses = np.array([each.loss or guessing for each in snapshots])
        ends = (guessing, self.corpus.baseline if self.corpus else 0)
        due = {0, *(int(np.argmax(losses < loss)) for loss in np.interp(_STAGES, (0, 1), ends))}
        snapshots[:] = [snapshots[number] for number in sorted(due | {len(snapshots) - 1})]
        return snapshots[: len(due)] if self.run.is_busy else snapshots

    def sample(self, snapshot: Snapshot) -> tuple[str, bool]:
        """What it has written so far, and whether that is all. Each call adds a few letters."""
        if snapshot not in self._samples:
            self._samples = {k: v for k, v in self._samples.items() if k in self.run.snapshots}
            start, rng = starting_tokens(self.encoder, ""), np.random.default_rng(1)
            writing = write(snapshot.network, start, _SAMPLE_TEMPERATURE, 1, rng)
            self._samples[snapshot] = ([], islice(writing, _SAMPLE_LETTERS))
        (written, writing), end = self._samples[snapshot], monotonic() + _SAMPLE_SECONDS
        while monotonic() < end and (token := next(writing, None)) is not None:
            written.append(token[0])
        text, is_all = self.encoder.text(np.array(written)), len(written) == _SAMPLE_LETTERS
        return text.rpartition("\n")[0] or text if self.encoder.is_list else text, is_all

    def read(self, tokens: Array, off: frozenset[Head]) -> tuple[Reader, Array]:
        """The chances of the next token. What was read last time is not read again."""
        key, wanted = (self.snapshot, off), tokens.tolist()
        if self._reading and self._reading[:2] == (key, wanted[: len(self._reading[1])]):
            _, known, reader, found = self._reading
        else:
            known, reader = [], Reader(without_heads(self.snapshot.network, off))
        if len(wanted) > len(known):
            found = reader.read(tokens[None, len(known) :])[0]
        self._reading = (key, wanted, reader, found)
        return reader, found
