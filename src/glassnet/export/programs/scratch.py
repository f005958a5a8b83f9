"""A model as a Scratch project: one sprite for the network, and one for an example."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from string import Template
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from glassnet.errors import GlassnetError, entry_for
from glassnet.export.lowering import lower
from glassnet.export.programs import assembly
from glassnet.export.programs.assembly import Program, portable
from glassnet.export.programs.scratch_blocks import Json, Scripts, id_of
from glassnet.files import zipped
from glassnet.model import Model
from glassnet.nn.activations import ACTIVATIONS
from glassnet.notes import Option

_LONGEST_LIST = 200_000  # Scratch's limit
_LARGEST_JSON = 5_000_000  # bytes, that Scratch's site will save
_SHARED = {"answer", "confidence", "input", "outputs"}  # These belong to all sprites.


class ScratchInput(NamedTuple):
    """A kind's part of a project."""

    reading: str  # scripts that define "read the input", which fills `values` or sets `problem`
    example: str  # the scripts of the other sprite
    takes: str  # what the list `input` holds
    lists: Mapping[str, Sequence[Any]] = {}  # what those lists hold that do not start empty
    costume: str = portable(__file__, "example.svg")
    backdrop: str = portable(__file__, "stage.svg")


def scratch_project(model: Model, inputs: ScratchInput, name: str) -> Program:
    assembly.check_fits(model, "Scratch", _LONGEST_LIST)
    usage = [
        'In Scratch, choose File and "Load from your computer". The green flag starts an example.',
        f'Fill the list "input" with {inputs.takes}, and broadcast "predict" and wait.',
        'Then read "answer" and "confidence". Export the sprite "Network" to use it elsewhere.',
    ]
    weights = np.concatenate([*map(assembly.packed_weights, lower(model.network))])
    lists = {"weights": [*map(float, weights.astype(str))], "classes": model.decoder.output_names()}
    own = Template(portable(__file__, "network.scratch"))
    thinking = own.substitute(layers=_layers(model), answer=_answer(model))
    scripts = Scripts(f"{thinking}\n{inputs.reading}"), Scripts(inputs.example)
    pictures = inputs.backdrop, portable(__file__, "network.svg"), inputs.costume
    stage = _target("Stage", pictures[0])
    network = _sprite("Network", pictures[1], scripts[0], {**lists, **inputs.lists})
    example = _sprite("Example", pictures[2], scripts[1], inputs.lists)
    stage["variables"] = {id_of(v): [v, ""] for v in ("answer", "confidence")}
    stage["lists"] = {id_of(v): [v, []] for v in ("input", "outputs")}
    stage["broadcasts"] = {id_of(m): m for own in scripts for m in sorted(own.names["BROADCAST"])}
    network |= {"x": 160, "y": -70, "layerOrder": 1}
    example |= {"x": -140, "y": -20, "layerOrder": 2}
    monitors = [_monitor("answer", 30), _monitor("confidence", 62)]
    project = {"targets": [stage, network, example], "monitors": monitors, "extensions": []}
    text = json.dumps(project | {"meta": {"semver": "3.0.0"}}, separators=(",", ":"))
    if len(text) > _LARGEST_JSON:
        problem = "This project would pass Scratch's limit of 5 MB. Train on fewer columns, or use "
        raise GlassnetError(problem, Option("to", "js"), ".")
    files = {"project.json": text} | {f"{_md5(picture)}.svg": picture for picture in pictures}
    return Program(zipped({file: text.encode() for file, text in files.items()}), usage)


def _layers(model: Model) -> str:
    lines, starts = [], [1, 1 + int(np.prod(model.encoder.shape))]  # of each value, in the list
    for operation in lower(model.network):
        first, *shortcut = (starts[value.number] for value in operation.inputs)
        size, activation = int(np.prod(operation.output.shape)), operation.layer.activation
        entry_for(ACTIVATIONS, activation, "Scratch")
        starts.append(starts[-1] + size)
        lines.append(
            f"add ({size}) values from ({first}) to those from ({shortcut[0]})"
            if shortcut
            else f"add ({size}) neurons that watch ({len(operation.weights)}) values from ({first})"
        )
        lines += [f"{activation} ({size})"] * (activation != "linear")
    return "\n".join(lines)


def _answer(model: Model) -> str:
    decoder, amount = model.decoder, "give an amount times ({}) plus ({}) between ({}) and ({})"
    if decoder.quantities:
        return "\n".join(amount.format(*row) for row in assembly.amount_figures(model).tolist())
    words = "choose among ({}) classes" if decoder.kind == "class" else "give ({}) bits"
    return words.format(decoder.size)


def _target(name: str, picture: str) -> Json:
    width, height = (int(ElementTree.fromstring(picture).attrib[s]) for s in ("width", "height"))
    costume = {"name": name, "assetId": _md5(picture), "md5ext": f"{_md5(picture)}.svg"}
    centre = {"rotationCenterX": width / 2, "rotationCenterY": height / 2}
    looks = {"costumes": [costume | centre | {"dataFormat": "svg"}], "sounds": []}
    return {"isStage": name == "Stage", "name": name, "blocks": {}, **looks}


def _sprite(name: str, picture: str, scripts: Scripts, lists: Mapping[str, Any]) -> Json:
    return _target(name, picture) | {
        "variables": {id_of(v): [v, 0] for v in sorted(scripts.names["VARIABLE"] - _SHARED)},
        "lists": {id_of(v): [v, lists.get(v, [])] for v in sorted(scripts.names["LIST"] - _SHARED)},
        "blocks": scripts.blocks,
        "comments": scripts.comments,
    }


def _monitor(variable: str, y: int) -> Json:
    shown = {"mode": "default", "spriteName": None, "value": "", "x": 330, "y": y, "visible": True}
    block = {"opcode": "data_variable", "params": {"VARIABLE": variable}}
    return {"id": id_of(variable), **block, **shown}


def _md5(picture: str) -> str:
    return hashlib.md5(picture.encode(), usedforsecurity=False).hexdigest()
