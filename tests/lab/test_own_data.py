"""What the My data page's routes do with users' files, and how their models are kept."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

import glassnet
from glassnet.data import folders
from glassnet.files import InMemoryFile
from glassnet.lab.messages import for_page
from glassnet.lab.state.inputs import Drawing
from glassnet.model import SHIPPED_MODELS
from glassnet.tasks.options import DataOptions
from glassnet.tasks.predictions import predict_files
from glassnet.training.verdict import describe_result
from tests.lab.asking import Asker, thumbnails
from tests.lab.samples import BIKES, NEW_BIKES, ONE, RING, drawing_of, photo_of, shapes_zip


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


def test_categories_have_their_names_on_the_screen_and_not_in_the_model(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab.configure(epochs=1)
    state = lab.trained()
    assert "carbon" in state["form"][0]["categories"]
    assert "frame = carbon" in state["diagram"]["columns"][0]["names"]
    assert b"carbon" not in Path(state["details"]["saved"]).read_bytes()


def test_pause_does_not_wait_for_tuning(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab("training/train")
    lab.work(slices=3)
    lab("training/pause")
    state = lab.work(slices=1)
    assert (state["status"], state["epochs"]) == ("paused", 0)
    assert lab.trained()["heldOut"]["score"] > 0.9


@pytest.mark.parametrize(("piece", "count"), [(b"[", 200_000), (b"[],", 7_000_000)])
def test_a_projects_json_is_limited_in_depth_and_size(lab, piece, count):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("format", "glassnet project 1")
        archive.writestr("piet.json", piece * count)
    assert "past the limit" in lab.refusal(
        "project/open_file", file=("a.glassnet", file.getvalue())
    )


def test_a_note_on_a_typed_value_reaches_the_page(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    values = lab("training/state")["look"]["values"]
    look = lab("looking/try_values", values=["titanium", *values[1:]])
    assert "titanium" in look["notes"][0]


@pytest.mark.parametrize("name", ["bikes.csv", "shapes.zip"])
def test_every_closer_look_answers_for_a_table_and_for_pictures(name, lab):
    state = lab.bring(name, BIKES.read_bytes() if name == "bikes.csv" else shapes_zip())["state"]
    neuron = [state["diagram"]["columns"][1]["layer"], 0]
    assert lab("looking/portrait", neuron=neuron)["favourites"]["items"]
    assert lab("looking/sums", neuron=neuron)["terms"]
    assert lab("looking/mistakes")["examples"]["items"]
    assert lab("looking/lesson", rate=0.001)["layers"]
    assert lab("looking/evidence", output=1)["output"] == 1


def test_small_layers_give_the_model_of_the_command_and_the_run_before_still_answers(lab):
    content = table([("x", "y"), *((n, abs(n % 200 - 100)) for n in range(600))])
    lab.bring("wave.csv", content)
    lab.configure(epochs=2)
    wide = lab.trained()
    lab("looking/try_values", values=["3"])
    lab.configure(sizes=[4])
    small = lab.trained()
    assert small["diagram"]["columns"][0]["size"] < wide["diagram"]["columns"][0]["size"]
    dataset = glassnet.read_data(InMemoryFile("wave.csv", content), target="y")
    assert (
        small["heldOut"]["score"] == glassnet.train(dataset, layers="4", epochs=2).evaluation.score
    )
    assert lab("training/bring_back")["look"] == wide["look"]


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
        ("bikes.h", b"//", "bikes.h is an export"),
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


def test_an_imported_network_of_784_inputs_gets_the_drawing_pad(lab):
    network = glassnet.load(SHIPPED_MODELS / "textbook.safetensors").network
    model = glassnet.from_weights(network.weights[1:], network.biases[1:], activation="sigmoid")
    lab.bring("mine.safetensors", model.to_bytes())
    assert lab("looking/try_drawing", drawing=drawing_of(ONE))["answer"] == "1"


def test_a_zip_past_the_limit(lab, monkeypatch):
    monkeypatch.setattr(folders, "MAX_UNZIPPED_BYTES", 1000)
    assert "unzips past the limit" in lab.refusal("data/bring", file=("big.zip", shapes_zip()))


def test_saved_drawings_come_back_and_train_as_drawings(lab, tmp_path):
    names = ["+", "=", "÷", "*", "a/b", "..", "🐈", "किताब", "a", "A"]
    lopsided = [(0.2, 0.1), (0.2, 0.9), (0.9, 0.9)]
    for number, name in enumerate(names * 2):
        drawing = drawing_of([(0.22, 0.1 + number / 100), *lopsided], dots=[(0.8, 0.2)])
        lab.draw(name, drawing)
    saved = lab("drawings/save_zip", classes="data")
    folders = {name.split("/")[0] for name in zipfile.ZipFile(io.BytesIO(saved)).namelist()}
    assert len(folders) == len(names)
    assert not any(set(folder) & set('*?<>:|"\\') or folder[0] == "." for folder in folders)

    other = Asker()
    for _ in range(2):
        other.bring("drawings.zip", saved)
    assert thumbnails(other, "data") | {"circle": [], "cross": []} == thumbnails(lab, "data")
    dataset = glassnet.read_data(InMemoryFile("drawings.zip", saved))
    assert (dataset.encoder.style, dataset.decoder.size) == ("drawing", len(names))


def test_a_trained_model_stays_when_the_data_changes(lab):
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab.configure(sizes=[5], epochs=2)
    trained = lab.trained()
    unticked = lab("data/read_again", options={"target": "kind", "ignore": ["gears"]})
    assert unticked["state"]["run"]["settings"]["sizes"] == [5]
    [(name, about)] = unticked["earlier"]
    assert about.startswith("bikes.csv, kind from frame")
    assert lab("data/read_again", options={"ignore": []})["state"]["diagram"] == trained["diagram"]
    lab.bring("new.csv", BIKES.read_bytes())
    assert lab("data/show")["earlier"] == [[name, about]]
    assert not lab("data/remove", name=name)["earlier"]
    lab("project/undo", page="data")
    assert lab("data/show", name=name)["state"]["diagram"] == trained["diagram"]


def table(rows, separator=",", encoding="utf-8"):
    return "\n".join(separator.join(map(str, row)) for row in rows).encode(encoding)


@pytest.mark.parametrize(
    ("learned", "options", "asked"),
    [
        (
            table([("height", "yield"), *((f"{n % 9},{n + 100}", n % 9) for n in range(40))], ";"),
            {"decimal": "comma"},
            b"height,note\n2.500,a\n7.25,b\n",
        ),
        (
            table(
                [("身長", "種類"), *((n, "犬猫"[n > 20]) for n in range(40))], encoding="shift_jis"
            ),
            {"encoding": "shift_jis"},
            table([("身長",), (30,)], encoding="shift_jis"),
        ),
        (BIKES.read_bytes(), {}, NEW_BIKES.read_bytes()),
    ],
    ids=["decimal", "encoding", "unknown category"],
)
def test_a_table_is_answered_as_predict_answers_it(learned, options, asked, lab, tmp_path):
    lab.bring("learned.csv", learned)
    lab("data/read_again", options=options)
    lab.configure(epochs=2)
    saved = lab.trained()["details"]["saved"]
    (tmp_path / "new.csv").write_bytes(asked)
    given = {"encoding": options.get("encoding")}
    wanted = predict_files(glassnet.load(saved), [tmp_path / "new.csv"], DataOptions(**given))
    message = {"file": ("new.csv", asked), "options": {}}
    assert lab("data/answer", workspace=lab.workspace, **message) == wanted.to_csv()
    assert len(lab.reply["result"]["notes"]) == len(wanted.notes)

    opened = Asker()
    opened.bring("model.safetensors", Path(saved).read_bytes())
    message["options"] = given
    assert opened("data/answer", workspace=opened.workspace, **message) == wanted.to_csv()


def test_choices_of_columns_do_not_follow_to_another_sheet(lab):
    book = openpyxl.Workbook()
    for title, header in {"One": ("a", "b", "y"), "Two": ("c", "d", "z")}.items():
        sheet = book.create_sheet(title)
        for row in [header, *((n, n * n % 7, n % 2) for n in range(30))]:
            sheet.append(row)
    book.save(file := io.BytesIO())
    assert lab.bring("two.xlsx", file.getvalue())["table"]["sheets"][-2:] == ["One", "Two"]
    options = {"sheet": "Two", "target": "y", "ignore": ["a"], "group": "b"}
    summary = lab("data/read_again", options=options)
    assert (summary["problem"], summary["table"]["options"]["target"]) == ("", "z")


def test_a_first_row_that_may_be_a_person_is_asked_about(lab):
    rows = [(f"Name{chr(97 + n % 26)}", "ab"[n % 2], "xy"[n % 3 > 0]) for n in range(30)]
    rows[0] = ("Ann", "c", "z")
    assert "“First row: Data”" in lab.bring("people.csv", table(rows))["problem"]
    assert not lab("data/read_again", options={"header": "false", "target": "2"})["problem"]


@pytest.mark.parametrize("options", [{}, {"split": "random"}, {"group": "patient"}], ids=str)
def test_the_split_and_score_are_the_librarys(options, lab):
    rows = [(f"P{n // 6:03}", n // 6 * 37 % 11, n % 6, "ab"[n // 6 % 2]) for n in range(120)]
    content = table([("patient", "height", "visit", "y"), *rows])
    lab.bring("visits.csv", content)
    lab("data/read_again", options=options)
    lab.configure(epochs=3)
    state = lab.trained()
    dataset = glassnet.read_data(InMemoryFile("visits.csv", content), target="y", **options)
    assert state["verdict"] == describe_result(
        glassnet.train(dataset, epochs=3).evaluation, dataset
    )
    assert state["split"] == for_page(dataset.split.reason)


def test_a_drawings_dots_count_in_the_lab_and_in_its_saved_model(lab, cli, tmp_path):
    signs = {"minus": [], "divide": [(0.5, 0.25), (0.5, 0.75)]}
    for label, dots in signs.items():
        for tilt in (-0.06, -0.03, 0.02, 0.04, 0.06):
            drawing = drawing_of([(0.2, 0.5 - tilt), (0.8, 0.5 + tilt)], dots)
            lab.draw(label, drawing)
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
    while lab("training/status") == "starting":  # it is tuning, and has learned nothing yet
        lab.work(slices=1)
    lab.logic.close()
    assert glassnet.load(earlier.with_stem("bikes-2")).decoder.size == 3
    assert earlier.read_bytes() == b"the user's own"


def test_a_model_that_cannot_be_saved_says_so(lab, tmp_path):
    (tmp_path / "models").write_bytes(b"")
    lab.bring("bikes.csv", BIKES.read_bytes())
    lab.configure(epochs=1)
    assert "Download it to keep it" in lab.trained()["problem"]


def test_a_saved_counter_of_five_boxes_has_a_place_of_its_own(lab):
    model = glassnet.train(glassnet.read_data("counter", boxes=5), epochs=1)
    lab("data/bring", file=("five.safetensors", model.to_bytes()))
    assert len(lab("start/enter", name="counter/9", resume=True)["form"]) == 5
    nine = lab.enter("counter/9")
    assert (len(nine["form"]), nine["variants"]) == (9, ["counter/5", "counter/9"])
