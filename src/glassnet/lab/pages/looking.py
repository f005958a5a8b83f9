"""Trying inputs on a page's network and looking inside it, which is the same on every page."""

import random
from typing import Annotated

from fastapi import APIRouter, Query

from glassnet.data.pictures.files import open_picture
from glassnet.data.pictures.folders import ENOUGH_PIXELS
from glassnet.explain.neurons import Neuron
from glassnet.lab import backprop, inputs, inspection, reports
from glassnet.lab.bench import Bench
from glassnet.lab.benches import CurrentBench
from glassnet.lab.inputs import Drawing
from glassnet.lab.transfer import Uploaded
from glassnet.lab.wire import Json, Message
from glassnet.nn import Array

router = APIRouter(prefix="/bench/{page}")


class Values(Message):
    values: list[str | float]


class Row(Message):
    row: int | None = None  # None picks one at random


class Switch(Message):
    neurons: list[Neuron]  # all that are to be off


@router.post("/drawing")
def try_drawing(drawing: Drawing, bench: CurrentBench) -> Json:
    bench.run.give_way()
    return _tried(bench, inputs.from_drawing(bench.run.model.encoder, drawing))


@router.post("/picture")
def try_picture(file: Uploaded, bench: CurrentBench) -> Json:
    picture = open_picture(file.content, file.name, enough=ENOUGH_PIXELS)
    return _tried(bench, bench.run.model.encoder.from_picture(picture))


@router.post("/values")
def try_values(typed: Values, bench: CurrentBench) -> Json:
    return _tried(bench, inputs.from_values(bench.run.model.encoder, typed.values).inputs[0])


@router.post("/example")
def try_example(choice: Row, bench: CurrentBench) -> Json:
    count = len(bench.subject.examples or ())
    bench.try_example(random.randrange(max(count, 1)) if choice.row is None else choice.row)
    return reports.look(bench, bench.model())


@router.post("/off")
def switch_off(switch: Switch, bench: CurrentBench) -> Json:
    bench.switch_off(switch.neurons)
    return reports.state(bench)


@router.get("/portrait")
def portrait(layer: int, number: int, bench: CurrentBench) -> Json | None:
    neuron = Neuron(layer, number)
    return inspection.portrait(bench, neuron) if _is_there(bench, neuron) else None


@router.get("/sums")
def sums(layer: int, number: int, bench: CurrentBench) -> Json | None:
    neuron = Neuron(layer, number)
    return inspection.sums(bench, neuron) if _is_there(bench, neuron) else None


@router.get("/evidence")
def evidence(bench: CurrentBench, output: int | None = None) -> Json:
    return inspection.evidence(bench, output)


@router.get("/mistakes")
def mistakes(bench: CurrentBench, truth: str | None = None, answer: str = "") -> Json:
    return inspection.mistakes(bench, None if truth is None else (truth, answer))


@router.get("/backprop")
def lesson(
    bench: CurrentBench, rate: Annotated[float, Query(gt=0, le=100)], wanted: int | None = None
) -> Json:
    return backprop.lesson(bench, wanted, rate)


def _is_there(bench: Bench, neuron: Neuron) -> bool:
    """The layers may have changed while the question was on its way, which is no error."""
    network = bench.frame.network
    return neuron.layer in network.weighted and neuron.number < len(network.biases[neuron.layer])


def _tried(bench: Bench, x: Array) -> Json:
    model = bench.model()
    if x.ndim == 1:
        model.outputs(x[None])  # numbers that overflow are refused, and the input before stays
    bench.try_input(x)
    return reports.look(bench, model)
