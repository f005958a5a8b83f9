"""The table of the kinds of input. Each has a folder here, and one entry below.

An entry names its parts as "module" or "module:name", from this folder down, and a part is imported
only when it is used. docs/develop/architecture.md says what each part must do.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

from glassnet.errors import UnsupportedError
from glassnet.notes import Note, Option

FOLDER = "/"  # the suffix of a folder
SOUND_SUFFIXES = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")


@dataclass(frozen=True, kw_only=True)
class Kind:
    noun: str  # what its examples are called
    encoder: str
    suffixes: tuple[str, ...] = ()  # of the files that may hold it. "*" is any file
    recognises: str = ""  # tells whether such a file does, where the suffix is not enough
    built_in: tuple[str, ...] = ()  # the names of its data that comes with glassnet
    reader: str = ""  # a module with `read_dataset`, `read_examples` and `read_inputs`
    tables: tuple[str, ...] = ()  # suffixes that its models take as tables, through the encoder
    arrays: str = ""  # takes it from arrays, in memory or in an .npz file
    command: str = ""  # which runs its models, if it has no reader
    # Options that only this kind reads, each with its type and its help.
    options: Mapping[str, tuple[type, str]] = field(default_factory=dict)
    recipe: str = ""
    presets: tuple[str, ...] = ()
    adapt: str = ""  # suits a dataset to the recipe, once the user has chosen
    layers: str = ""  # lays the user's choices over a recipe's layers, if not in the usual way
    trainer: str = ""  # a subclass of Trainer, where a run does more than shuffle fixed examples
    recode: str = ""  # suits a dataset to a trained model, where it has no raw examples to encode
    score: str = ""  # evaluates a model, where its outputs would be too many to hold
    writing: str = ""  # a module with `generate`, `next_letters` and `sample`
    control: Literal["form", "picture", "text", "file"] = "file"  # for trying a model in the lab
    has_columns: bool = False  # whether the lab offers the choices for reading a table
    page: str = ""  # of the lab, which takes its files, if not My data
    exports: Mapping[str, str] = field(default_factory=dict)  # its code in each format
    board: str = ""  # a module with `build`, for one micro:bit, and `play`, for the simulator
    on_switches: bool = False  # whether a board's button can stand for each input
    too_large: str = ""  # what to do instead, if it can fit no small chip

    def part(self, name: str) -> Any:
        """None if the entry does not name one."""
        return _imported(getattr(self, name)) if getattr(self, name) else None

    def code_for(self, to: str) -> Any:
        """What turns raw input into the network's, in that format."""
        if to in self.exports:
            return _imported(self.exports[to])
        others = [part for other in self.exports for part in (" or ", Option("to", other))][1:]
        raise UnsupportedError(
            f"A model of {self.noun} cannot be exported to {to}, which lacks the step that makes"
            " the network's inputs from them. Use ",
            *(others or [f"it with `glassnet {self.command or 'predict'}`"]),
            ", or build it for a micro:bit." if self.board else ".",
            self.too_large,
        )


def _imported(place: str) -> Any:
    module, _, name = place.partition(":")
    found = import_module(f"{__name__}.{module}")
    return getattr(found, name) if name else found


_OF_ROWS = {
    "onnx": "tables.to_onnx:onnx_input",
    "c": "tables.to_c:c_input",
    "js": "tables.to_js:JAVASCRIPT",
    "json": "tables.to_js:IN_WORDS",
    "python": "tables.to_programs:program_input",
    "makecode": "tables.to_programs:program_input",
    "scratch": "tables.to_programs:scratch_input",
}
_OF_SIGNALS = {
    "rate": (float, "Readings a second, for recordings. 8000 or 16000, for sounds."),
    "window": (float, "Cut long takes, or a labelled log, into windows of so many seconds."),
}

# By the name that model files have. A file goes to the first kind that recognises it.
KINDS = {
    "sound": Kind(
        noun="sounds",
        encoder="sounds.encoder:SoundEncoder",
        suffixes=(".zip", FOLDER, *SOUND_SUFFIXES),
        recognises="sounds.reader:recognises",
        built_in=("sample-sounds",),
        reader="sounds.reader",
        options=_OF_SIGNALS,
        recipe="sounds.learning:sound_recipe",
        page="sound",
        exports={
            "onnx": "sounds.to_onnx:onnx_input",
            "c": "sounds.exports:c_input",
            "js": "sounds.exports:javascript",
        },
    ),
    "recording": Kind(
        noun="recordings",
        encoder="recordings.encoder:RecordingEncoder",
        suffixes=(".json", ".hex", ".zip", ".csv", ".tsv", ".txt", FOLDER),
        recognises="recordings.reader:recognises",
        built_in=("sample-gestures",),
        reader="recordings.reader",
        arrays="recordings.reader:from_arrays",
        options=_OF_SIGNALS,
        recipe="recordings.learning:recording_recipe",
        page="gestures",
        exports={
            "c": "recordings.to_c:c_input",
            "python": "recordings.to_programs:program_input",
            "makecode": "recordings.to_programs:makecode_input",
            "js": "recordings.to_programs:javascript",
        },
        board="recordings.board",
    ),
    "photo": Kind(
        noun="photos",
        encoder="photos.encoder:PhotoEncoder",
        suffixes=(".zip", FOLDER),
        recognises="photos.reader:recognises",
        reader="photos.reader",
        tables=(".npz",),
        options={
            "base": (str, "For photos: a folder with a copy of the pretrained base, or none.")
        },
        recipe="photos.learning:photo_recipe",
        control="picture",
        exports={"onnx": "photos.exports:onnx_input", "js": "photos.exports:javascript"},
        too_large=Note(" Its base is too large: train it again with ", Option("base", "none"), "."),
    ),
    "pixels": Kind(
        noun="pictures",
        encoder="pictures.encoder:PixelsEncoder",
        suffixes=(".zip", FOLDER),
        recognises="pictures.reader:recognises",
        built_in=("mnist",),
        reader="pictures.reader",
        tables=(".npz", *TABLE_SUFFIXES),
        arrays="pictures.arrays:from_arrays",
        recipe="pictures.recipes:picture_recipe",
        presets=("strokes", "parts", "quick", "cnn", "best", "tiny"),
        control="picture",
        exports={
            "onnx": "pictures.exports:onnx_input",
            "c": "pictures.exports:c_input",
            "js": "pictures.exports:JAVASCRIPT",
            "json": "pictures.exports:IN_WORDS",
            "python": "pictures.to_programs:program_input",
            "makecode": "pictures.to_programs:program_input",
            "scratch": "pictures.to_programs:scratch_input",
        },
        board="pictures.board",
        on_switches=True,
    ),
    "numbers": Kind(
        noun="rows",
        encoder="numbers.encoder:NumbersEncoder",
        built_in=("xor", "counter", "register"),
        reader="numbers.logic",
        tables=("*",),
        options={"boxes": (int, "For the counter: 1 to 15 inputs.")},
        recipe="numbers.recipes:numbers_recipe",
        control="form",
        exports=_OF_ROWS,
        board="tables.board",
        on_switches=True,
    ),
    "piet": Kind(
        noun="Piet pictures",
        encoder="piet.encoder:PietEncoder",
        command="piet translate",
        recipe="piet.recipes:reading_recipe",
    ),
    "line": Kind(noun="lines of handwriting", encoder="lines.encoder:LineEncoder", command="read"),
    "text": Kind(
        noun="texts",
        encoder="text.encoder:TextEncoder",
        suffixes=("*",),
        recognises="text.files:recognises",
        built_in=("alice", "names"),
        reader="text.reader",
        options={
            "read_as": (str, "For a text: `text` to continue it, or `list` to invent items."),
            "context": (int, "For a text: how many letters the network can look back over."),
        },
        recipe="text.recipes:text_recipe",
        presets=("quick", "best"),
        layers="text.recipes:chosen_layers",
        trainer="text.training:TextTrainer",
        recode="text.corpus:for_model",
        score="text.corpus:evaluate",
        writing="text.generation",
        control="text",
        page="words",
        exports={"js": "text.exports:JAVASCRIPT", "onnx": "text.exports:onnx_input"},
    ),
    "table": Kind(
        noun="rows",
        encoder="tables.encoder:TableEncoder",
        suffixes=("*",),
        recognises="tables.reader:recognises",
        reader="tables.reader",
        tables=("*",),
        arrays="tables.arrays:from_arrays",
        recipe="tables.recipes:table_recipe",
        adapt="tables.recipes:without_detail",
        has_columns=True,
        control="form",
        exports=_OF_ROWS,
        board="tables.board",
        on_switches=True,
    ),
}


def own_options() -> dict[str, tuple[type, str]]:
    return {name: about for kind in KINDS.values() for name, about in kind.options.items()}
