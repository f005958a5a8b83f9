"""The training control, which is the same on every page. A change answers with the new state."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import NonNegativeFloat, NonNegativeInt

from glassnet.lab import reports
from glassnet.lab.benches import CurrentBench
from glassnet.lab.run import Pace
from glassnet.lab.subject import Settings
from glassnet.lab.transfer import attachment
from glassnet.lab.wire import Json, Message

router = APIRouter(prefix="/bench/{page}")

_LONGEST_WAIT_SECONDS = 1


class PaceChoice(Message):
    pace: Pace


class FrameChoice(Message):
    number: NonNegativeInt


class FormatChoice(Message):
    format: Literal["safetensors", "onnx", "c"]


@router.get("/state")
def state(bench: CurrentBench) -> Json:
    return reports.state(bench)


@router.get("/wait")
def wait(ms: NonNegativeFloat, bench: CurrentBench) -> None:
    """Targets after that long, or as soon as the run rests."""
    bench.run.wait(min(ms / 1000, _LONGEST_WAIT_SECONDS))


@router.post("/train")
def train(bench: CurrentBench) -> Json:
    bench.train()
    return reports.state(bench)


@router.post("/pause")
def pause(bench: CurrentBench) -> Json:
    bench.pause()
    return reports.state(bench)


@router.post("/reset")
def reset(bench: CurrentBench) -> Json:
    bench.reset()
    return reports.state(bench)


@router.post("/swap")
def swap(bench: CurrentBench) -> Json:
    bench.swap()
    return reports.state(bench)


@router.post("/settings")
def configure(settings: Settings, bench: CurrentBench) -> Json:
    bench.configure(settings)
    return reports.state(bench)


@router.post("/pace")
def set_pace(choice: PaceChoice, bench: CurrentBench) -> Json:
    bench.set_pace(choice.pace)
    return reports.state(bench)


@router.post("/frame")
def scrub(choice: FrameChoice, bench: CurrentBench) -> Json:
    bench.scrub(choice.number)
    return reports.state(bench)


@router.post("/download")
def download(choice: FormatChoice, bench: CurrentBench) -> Response:
    from glassnet.export.formats import SUFFIXES, export

    model, name = bench.model_to_keep(), bench.subject.name
    if choice.format == "safetensors":
        return attachment(f"{name}.safetensors", model.to_bytes())
    return attachment(name + SUFFIXES[choice.format], export(model, choice.format, name=name))
