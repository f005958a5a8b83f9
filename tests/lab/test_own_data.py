"""What the My data page's routes do with users' files, and how their models are kept."""

import io
import zipfile

import pytest
from PIL import ImageOps

import glassnet
from glassnet.data.pictures import folders
from glassnet.lab.inputs import Drawing
from glassnet.lab.tabs import Setup
from glassnet.model import SHIPPED_MODELS
from tests.lab.asking import configure, ok, refusal, state_when, trained, upload
from tests.lab.browsing import client, serving
from tests.lab.samples import BIKES, ONE, RING, drawing_of, photo_of, shapes_zip


def bring(api, name, content):
    ok(upload(api, "data/file", name, content))
    return ok(api.get("data/summary"))


def test_a_typed_row_gets_the_saved_models_answer(api):
    bring(api, "bikes.csv", BIKES.read_bytes())
    ok(api.post("data/reading", json={"target": "price", "ignore": ["gears"]}))
    ok(configure(api, "data", epochs=20))
    state = trained(api, "data")
    assert state["heldOut"]["score"] > 0.5

    row = {
        "frame": "carbon",
        "weight_kg": "",
        "tyre_mm": "25",
        "age_years": "1.125",
        "kind": "road",
    }
    assert [field["name"] for field in state["form"]] == list(row)
    look = ok(api.post("bench/data/values", json={"values": list(row.values())}))
    wanted = glassnet.load(state["saved"]).predict(row | {"age_years": 1.125})[0]
    assert float(look["answer"]) == pytest.approx(wanted, rel=1e-3)
    assert ok(api.get("bench/data/backprop", params={"rate": 0.01}))["isNearest"]

    row["tyre_mm"] = "wide"
    assert "wide" in refusal(api.post("bench/data/values", json={"values": list(row.values())}))


def test_a_table_as_a_german_spreadsheet_saves_it(api):
    clean = bring(api, "bikes.csv", BIKES.read_bytes())
    text = BIKES.read_text(encoding="utf-8").replace(",", ";").replace(".", ",")
    other = bring(api, "BIKES.CSV", f"Räder\r\n\r\n{text}".encode("cp1252"))
    assert other["table"]["columns"] == clean["table"]["columns"]


def test_doubt_is_put_to_the_user_in_the_pages_terms(api):
    rows = [f"0{1 + n % 9}/0{1 + n % 7}/2024,{n % 5},{'ab'[n % 2]}" for n in range(40)]
    summary = bring(api, "days.csv", "\n".join(["day,size,kind", *rows]).encode())
    assert "“Dates: day-first”" in summary["problem"]
    assert summary["state"] is None
    assert ok(api.post("data/reading", json={"dates": "day-first"}))["state"]["examples"] == 40


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cat.jpg", photo_of(RING), "cat.jpg is one picture"),
        ("pets.zip", b"not a zip", "pets.zip is not a zip"),
        ("old.safetensors", b"not a model", "old.safetensors"),
        ("sales.csv", b"", "sales.csv is empty"),
        ("bikes.onnx", b"\x08\x07", "bikes.onnx is an export"),
        ("bikes.npz", b"PK", "bikes.npz holds arrays"),
    ],
    ids=["picture", "zip", "model", "table", "export", "arrays"],
)
def test_a_bad_file_leaves_the_work_as_it_was(name, content, message, api):
    bring(api, "bikes.csv", BIKES.read_bytes())
    error = refusal(upload(api, "data/file", name, content))
    assert error.startswith(message)
    assert ok(api.get("data/summary"))["state"]["name"] == "bikes"


def test_a_saved_model_goes_to_its_own_page(api):
    ok(api.post("digits/open"))
    cnn = (SHIPPED_MODELS / "cnn.safetensors").read_bytes()
    assert ok(upload(api, "data/file", "mine.safetensors", cnn))["bench"] == "digits"
    state = ok(api.post("digits/open"))
    assert state["run"]["filters"]
    assert state["previous"]["settings"]["sizes"] == [16, 16]


def test_a_zip_past_the_limit(api, monkeypatch):
    monkeypatch.setattr(folders, "MAX_UNZIPPED_BYTES", 1000)
    assert "unzips past the limit" in refusal(upload(api, "data/file", "big.zip", shapes_zip()))


def test_drawings_can_be_renamed_removed_and_saved(api):
    assert "no drawings" in refusal(api.post("data/drawings/learn"))
    for label, stroke in [("a", RING), ("b", ONE), ("a", RING)]:
        ok(api.post("data/drawings", json={"label": label, **drawing_of(stroke)}))
    assert "too few" in refusal(api.post("data/drawings/learn"))
    ok(api.post("data/drawings/remove", json={"number": 0}))
    ok(api.post("data/drawings/rename", json={"old": "a", "label": "../ring"}))
    saved = zipfile.ZipFile(io.BytesIO(api.post("data/drawings/zip").content))
    assert saved.namelist() == ["b/1.png", "ring/2.png"]


def test_a_drawings_dots_count_in_the_lab_and_in_its_saved_model(api, cli, tmp_path):
    signs = {"minus": [], "divide": [(0.5, 0.25), (0.5, 0.75)]}
    for label, dots in signs.items():
        for tilt in (-0.06, -0.03, 0.02, 0.04, 0.06):
            drawing = drawing_of([(0.2, 0.5 - tilt), (0.8, 0.5 + tilt)], dots)
            ok(api.post("data/drawings", json={"label": label, **drawing}))
    ok(api.post("data/drawings/learn"))
    ok(configure(api, "data", epochs=30))
    saved = trained(api, "data")["saved"]
    for label, dots in signs.items():
        drawing = drawing_of([(0.2, 0.5), (0.8, 0.5)], dots)
        assert ok(api.post("bench/data/drawing", json=drawing))["answer"] == label
        ImageOps.invert(Drawing(**drawing).picture()).save(tmp_path / "sign.png")
        assert label in cli("predict", saved, tmp_path / "sign.png").stdout


def test_stopping_the_server_keeps_a_model_that_was_still_training(tmp_path):
    earlier = tmp_path / "bikes.safetensors"
    earlier.write_bytes(b"the user's own")
    with serving(Setup(tmp_path)) as address, client(address) as api:
        bring(api, "../bikes.csv", BIKES.read_bytes())
        ok(configure(api, "data", epochs=5000))
        ok(api.post("bench/data/pace", json={"pace": "slow"}))
        ok(api.post("bench/data/train"))
        state_when(api, "data", lambda state: state["epochs"] > 0)
    assert glassnet.load(tmp_path / "bikes-2.safetensors").decoder.size == 3
    assert earlier.read_bytes() == b"the user's own"


def test_a_model_that_cannot_be_saved_says_so(tmp_path):
    (tmp_path / "taken").write_bytes(b"")
    with serving(Setup(tmp_path / "taken")) as address, client(address) as api:
        bring(api, "bikes.csv", BIKES.read_bytes())
        ok(configure(api, "data", epochs=1))
        assert "Download it to keep it" in trained(api, "data")["problem"]
