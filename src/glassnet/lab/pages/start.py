"""What a tab asks when it opens, and again now and then to show that it is still there."""

from fastapi import APIRouter

from glassnet.lab.bench import Bench
from glassnet.lab.benches import Benches
from glassnet.lab.built_in import open_model
from glassnet.lab.safety import MAX_UPLOAD_BYTES
from glassnet.lab.tabs import CurrentTab
from glassnet.lab.wire import Json

router = APIRouter()


class Arrival:
    bench: str | None = None


@router.get("/start")
def start(tab: CurrentTab) -> Json:
    arrival, setup = tab.state(Arrival), tab.setup
    if arrival.bench is None and setup.model is not None:
        arrival.bench, run = open_model(setup.model, setup.model_name)
        tab.state(Benches).put(arrival.bench, Bench(run, setup.folder))
    return {"bench": arrival.bench or "digits", "max_upload_bytes": MAX_UPLOAD_BYTES}
