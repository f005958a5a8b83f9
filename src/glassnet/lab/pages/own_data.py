"""The My data page: a table, a zip of picture folders, drawings, or a saved model."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import StringConstraints

from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.lab import reports
from glassnet.lab.bench import Bench
from glassnet.lab.benches import Benches
from glassnet.lab.built_in import open_model
from glassnet.lab.inputs import Drawing
from glassnet.lab.own_data import OwnData, Reading, open_table
from glassnet.lab.run import Run
from glassnet.lab.tabs import CurrentTab, Tab
from glassnet.lab.transfer import Upload, Uploaded, attachment
from glassnet.lab.wire import Json
from glassnet.model import load

router = APIRouter(prefix="/data")


class Labelled(Drawing):
    label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


class Removal(Frozen):
    number: int


@router.get("/summary")
def summary(tab: CurrentTab) -> Json:
    bench = tab.state(Benches).get("data")
    return {**tab.state(OwnData).report(), "state": bench and reports.state(bench)}


@router.post("/file")
def take_file(file: Uploaded, tab: CurrentTab) -> Json:
    """Answers with the bench that has it: a saved model may belong on another page."""
    from glassnet.data.albums import is_picture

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
            case ".zip":
                _set_run(tab, own.read_zip(file))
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
    own = tab.state(OwnData)
    own.add_drawing(drawing.label, drawing)
    return own.report()


@router.post("/drawings/remove")
def remove_drawing(removal: Removal, tab: CurrentTab) -> Json:
    own = tab.state(OwnData)
    own.drawings = [kept for number, kept in enumerate(own.drawings) if number != removal.number]
    return own.report()


@router.post("/drawings/learn")
def learn_drawings(tab: CurrentTab) -> Json:
    _set_run(tab, tab.state(OwnData).read_drawings())
    return summary(tab)


@router.post("/predictions")
def predict_rows(file: Uploaded, tab: CurrentTab) -> Response:
    from glassnet.recipes.own_data import expected_names
    from glassnet.recipes.predictions import predict_table

    bench = tab.state(Benches).get("data")
    if bench is None:
        raise GlassnetError("There is no model to answer yet. Train one first.")
    model = bench.model_to_keep()
    table = open_table(file, Reading(), expected_names(model))
    name = f"{Path(file.name).stem}-predictions.csv"
    return attachment(name, predict_table(model, table).to_csv())


def _open_saved(tab: Tab, file: Upload) -> str:
    with file.as_file() as path:
        page, run = open_model(load(path), path.stem)
    if page == "data":
        tab.state(OwnData).forget()
    tab.state(Benches).put(page, Bench(run, tab.setup.folder))
    return page


def _set_run(tab: Tab, run: Run | None) -> None:
    if run is None:
        tab.state(Benches).remove("data")
    else:
        tab.state(Benches).put("data", Bench(run, tab.setup.folder))
