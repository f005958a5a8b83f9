"""The My data page: a table, a zip of picture folders, drawings, or a saved model."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import NonNegativeInt, StringConstraints

from glassnet.data.pictures.folders import is_picture
from glassnet.errors import GlassnetError
from glassnet.lab import reports
from glassnet.lab.bench import Bench
from glassnet.lab.benches import Benches
from glassnet.lab.built_in import open_model
from glassnet.lab.drawings import Drawings
from glassnet.lab.inputs import Drawing
from glassnet.lab.own_data import OwnData, Reading
from glassnet.lab.run import Run
from glassnet.lab.tabs import CurrentTab, Tab
from glassnet.lab.transfer import Upload, Uploaded, attachment
from glassnet.lab.wire import Json, Message, for_page
from glassnet.model import load
from glassnet.tasks.catalog import read_data

router = APIRouter(prefix="/data")

Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


class Labelled(Drawing):
    label: Label


class Renaming(Message):
    old: Label
    label: Label


class Removal(Message):
    number: NonNegativeInt


@router.get("/summary")
def summary(tab: CurrentTab) -> Json:
    bench = tab.state(Benches).get("data")
    return {
        **tab.state(OwnData).report(),
        "drawings": tab.state(Drawings).report(),
        "state": bench and reports.state(bench),
    }


@router.post("/file")
def take_file(file: Uploaded, tab: CurrentTab) -> Json:
    """Answers with the bench that has it: a saved model may belong on another page."""
    own, path = tab.state(OwnData), Path(file.name)
    if is_picture(path):
        raise GlassnetError(
            f"{file.name} is one picture. To learn from pictures, put each class in a folder of"
            " its own, and zip the folders."
        )
    with own.lock:
        match path.suffix.lower():
            case ".safetensors":
                return {"bench": _open_saved(tab, file)}
            case ".onnx" | ".c":
                raise GlassnetError(f"{file.name} is an export. Open the .safetensors file.")
            case ".npz" | ".npy":
                raise GlassnetError(
                    f"{file.name} holds arrays, and the lab takes tables and pictures. Learn from"
                    " an .npz with `glassnet train`, and open the model here."
                )
            case ".zip":
                _set_run(tab, own.read_pictures(read_data(file), "zip", file.name))
            case _:
                _set_run(tab, own.read_table(file, Reading()))
    return {"bench": "data"}


@router.post("/reading")
def read_again(reading: Reading, tab: CurrentTab) -> Json:
    own = tab.state(OwnData)
    with own.lock:
        if own.file is None:
            raise GlassnetError("There is no table to read. Drop one first.")
        _set_run(tab, own.read_table(own.file, reading))
    return summary(tab)


@router.post("/close")
def close(tab: CurrentTab) -> Json:
    tab.state(OwnData).forget()
    _set_run(tab, None)
    return summary(tab)


@router.post("/drawings")
def add_drawing(drawing: Labelled, tab: CurrentTab) -> Json:
    tab.state(Drawings).add(drawing.label, drawing)
    return summary(tab)


@router.post("/drawings/remove")
def remove_drawing(removal: Removal, tab: CurrentTab) -> Json:
    tab.state(Drawings).remove(removal.number)
    return summary(tab)


@router.post("/drawings/rename")
def rename_class(renaming: Renaming, tab: CurrentTab) -> Json:
    tab.state(Drawings).rename(renaming.old, renaming.label)
    return summary(tab)


@router.post("/drawings/zip")
def download_drawings(tab: CurrentTab) -> Response:
    return attachment("drawings.zip", tab.state(Drawings).to_zip())


@router.post("/drawings/learn")
def learn_drawings(tab: CurrentTab) -> Json:
    _set_run(
        tab,
        tab.state(OwnData).read_pictures(
            tab.state(Drawings).dataset(), "drawings", "Your drawings"
        ),
    )
    return summary(tab)


@router.post("/predictions")
def predict_rows(file: Uploaded, tab: CurrentTab) -> Response:
    from glassnet.tasks.predictions import predict_table
    from glassnet.tasks.tables import open_table

    own, bench = tab.state(OwnData), tab.state(Benches).get("data")
    if bench is None:
        raise GlassnetError("There is no model to answer yet. Train one first.")
    model = bench.model_to_keep()
    reading = Reading(decimal=own.reading.decimal, dates=own.reading.dates)
    predictions = predict_table(
        model, open_table(file, reading.options(), model.encoder.expected_names)
    )
    own.notes_on_answers = [for_page(note) for note in predictions.notes]
    return attachment(f"{Path(file.name).stem}-predictions.csv", predictions.to_csv())


@router.get("/predictions/notes")
def notes_on_answers(tab: CurrentTab) -> list[str]:
    return tab.state(OwnData).notes_on_answers


def _open_saved(tab: Tab, file: Upload) -> str:
    with file.as_file() as path:
        page, run = open_model(load(path), path.stem)
    if page == "data":
        tab.state(OwnData).forget()
    bench = tab.state(Benches).get(page)
    if bench and bench.subject is run.subject:
        bench.replace_run(run)  # what was there becomes the run before
    else:
        tab.state(Benches).put(page, Bench(run, tab.setup.folder))
    return page


def _set_run(tab: Tab, run: Run | None) -> None:
    if run is None:
        tab.state(Benches).remove("data")
    else:
        tab.state(Benches).put("data", Bench(run, tab.setup.folder))
