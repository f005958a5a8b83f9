"""What the My data page's routes do with users' files, and how their models are kept."""

import io
import zipfile

import pytest
from PIL import Image

import glassnet
from glassnet.data.pictures import folders
from glassnet.lab.state.inputs import Drawing
from glassnet.model import SHIPPED_MODELS
from tests.lab.samples import BIKES, ONE, RING, drawing_of, photo_of, shapes_zip


def test_a_typed_row_gets_the_saved_models_answer(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab("data/read_again", options={"target": "price", "ignore": ["gears"]})
    lab.configure(epochs=20)
    state = lab.trained()
    assert state["heldOut"]["score"] > 0.5

    row = {
        "frame": "carbon",
        "weight_kg": "",
        "tyre_mm": "25",
        "age_years": "1.125",
        "kind": "road",
    }
    assert [field["name"] for field in state["form"]] == list(row)
    look = lab("looking/try_values", values=list(row.values()))
    wanted = glassnet.load(state["details"]["saved"]).predict(row | {"age_years": 1.125})[0]
    assert float(look["answer"]) == pytest.approx(wanted, rel=1e-3)
    assert lab("looking/lesson", rate=0.01)["isNearest"]

    row["tyre_mm"] = "wide"
    assert "wide" in lab.refusal("looking/try_values", values=list(row.values()))


def test_a_table_as_a_german_spreadsheet_saves_it(lab):
    clean = lab.bring("bikes.csv", BIKES.read_bytes())
    text = BIKES.read_text(encoding="utf-8").replace(",", ";").replace(".", ",")
    other = lab.bring("BIKES.CSV", f"Räder\r\n\r\n{text}".encode("cp1252"))
    assert other["table"]["columns"] == clean["table"]["columns"]


def test_doubt_is_put_to_the_user_in_the_pages_terms(lab):
    rows = [f"0{1 + n % 9}/0{1 + n % 7}/2024,{n % 5},{'ab'[n % 2]}" for n in range(40)]
    summary = lab.bring("days.csv", "\n".join(["day,size,kind", *rows]).encode())
    assert "“Dates: day-first”" in summary["problem"]
    assert summary["state"] is None
    assert lab("data/read_again", options={"dates": "day-first"})["state"]["examples"] == 40


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cat.jpg", photo_of(RING), "cat.jpg is one picture"),
        ("pets.zip", b"not a zip", "pets.zip is not a zip"),
        ("old.safetensors", b"not a model", "old.safetensors"),
        ("sales.csv", b"", "sales.csv is empty"),
        ("bikes.onnx", b"\x08\x07", "bikes.onnx is an export"),
        ("bikes.npz", b"PK", "bikes.npz is damaged"),
    ],
    ids=["picture", "zip", "model", "table", "export", "arrays"],
)
def test_a_bad_file_leaves_the_work_as_it_was(name, content, message, lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    error = lab.refusal("data/bring", file=(name, content))
    assert error.startswith(message)
    assert lab("data/summary")["state"]["name"] == "bikes"


def test_a_saved_model_goes_to_its_own_page(lab):
    cnn = (SHIPPED_MODELS / "cnn.safetensors").read_bytes()
    assert lab("data/bring", file=("mine.safetensors", cnn)) == "digits"
    state = lab("start/enter", name="digits/textbook", resume=True)
    assert state["run"]["filters"]
    assert len(state["earlier"]) == 1


def test_a_zip_past_the_limit(lab, monkeypatch):
    monkeypatch.setattr(folders, "MAX_UNZIPPED_BYTES", 1000)
    assert "unzips past the limit" in lab.refusal("data/bring", file=("big.zip", shapes_zip()))


def test_drawings_can_be_renamed_removed_and_saved(lab):
    assert "two classes" in lab.refusal("data/learn_drawings")
    for label, stroke in [("a", RING), ("b", ONE), ("a", RING)]:
        lab("drawings/add", label=label, drawing=drawing_of(stroke))
    assert "too few" in lab.refusal("data/learn_drawings")
    lab("drawings/remove", number=0)
    lab("drawings/rename", old="a", name="../ring")
    saved = zipfile.ZipFile(io.BytesIO(lab("drawings/save_zip")))
    assert saved.namelist() == ["b/1.png", "．.／ring/2.png"]  # noqa: RUF001


def test_a_drawings_dots_count_in_the_lab_and_in_its_saved_model(lab, cli, tmp_path):
    signs = {"minus": [], "divide": [(0.5, 0.25), (0.5, 0.75)]}
    for label, dots in signs.items():
        for tilt in (-0.06, -0.03, 0.02, 0.04, 0.06):
            drawing = drawing_of([(0.2, 0.5 - tilt), (0.8, 0.5 + tilt)], dots)
            lab("drawings/add", label=label, drawing=drawing)
    lab("data/learn_drawings")
    lab.configure(epochs=30)
    saved = lab.trained()["details"]["saved"]
    for label, dots in signs.items():
        drawing = drawing_of([(0.2, 0.5), (0.8, 0.5)], dots)
        assert lab("looking/try_drawing", drawing=drawing)["answer"] == label
        Image.fromarray(255 - Drawing(**drawing).pixels()).save(tmp_path / "sign.png")
        assert label in cli("predict", saved, tmp_path / "sign.png").stdout


def test_closing_the_lab_keeps_a_model_that_was_still_training(lab, tmp_path):
    earlier = tmp_path / "models" / "bikes.safetensors"
    earlier.parent.mkdir()
    earlier.write_bytes(b"the user's own")
    lab.bring("../bikes.csv", BIKES.read_bytes())
    lab("training/train")
    lab.work(slices=2)
    lab.logic.close()
    assert glassnet.load(earlier.with_stem("bikes-2")).decoder.size == 3
    assert earlier.read_bytes() == b"the user's own"


def test_a_model_that_cannot_be_saved_says_so(lab, tmp_path):
    (tmp_path / "models").write_bytes(b"")
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab.configure(epochs=1)
    assert "Download it to keep it" in lab.trained()["problem"]
