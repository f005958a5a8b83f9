"""`train`, `predict` and `evaluate` on a user's files, through the real command."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import glassnet

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BIKES, NEW_BIKES = EXAMPLES / "bikes.csv", EXAMPLES / "new-bikes.csv"
QUICKLY = ("--engine", "reference", "--epochs", 12, "--lr", 0.01)


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "kinds.safetensors"
    data = glassnet.read_data(BIKES, target="kind")
    glassnet.train(data, engine="reference", epochs=30, learning_rate=0.01).save(path)
    return path


def test_train_says_what_it_decided_and_how_it_compares_with_guessing(cli, tmp_path):
    result = cli("train", BIKES, "--target", "Kind", "--ignore", "price,gears", *QUICKLY)
    lines = {line.split()[0]: line for line in result.stderr.splitlines() if line}
    assert "identifier" in lines["advert_id"] and "as you asked" in lines["gears"]
    assert "9 empty cells" in lines["weight_kg"]
    assert "cross-validated" in result.stdout and "commonest" in result.stdout
    assert (tmp_path / "bikes.safetensors").exists()


def test_regression_from_training_to_evaluation(cli):
    report = json.loads(
        cli("train", BIKES, "--target", "price", "--json", "-o", "m", *QUICKLY).stdout
    )
    assert report["test_r2"] > 0.6 and (report["examples"], report["folds"]) == (240, 5)
    assert json.loads(cli("evaluate", "m", BIKES, "--json").stdout)["r2"] > 0.6


def test_predictions_sit_beside_the_users_rows_and_agree_with_python(cli, kinds, tmp_path):
    result = cli("predict", kinds, NEW_BIKES, "-o", "out.csv", "--json")
    wanted = ["road", "city", "mountain"]
    assert [answer["prediction"] for answer in json.loads(result.stdout)] == wanted
    assert glassnet.load(kinds).predict(pd.read_csv(NEW_BIKES)).tolist() == wanted
    given, written = (
        list(csv.reader(path.read_text("utf-8").splitlines()))
        for path in (NEW_BIKES, tmp_path / "out.csv")
    )
    assert [row[:-2] for row in written] == given
    assert [row[-2] for row in written] == ["prediction", *wanted]
    assert "titanium" in result.stderr


def test_typed_rows(cli, kinds):
    named = "price=950,tyre_mm=25,gears=22,weight_kg=,age_years=3,frame=carbon"
    lines = cli("predict", kinds, named, "steel,16,3,38,9,140").stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["road", "city"]


def test_the_users_data_is_never_written_over(cli, kinds, tmp_path):
    shutil.copy(BIKES, tmp_path)
    cli("predict", kinds, "bikes.csv", "-o", "bikes.csv", status=2)
    cli("train", "bikes.csv", "--target", "kind", "-o", "bikes.csv", status=2)
    assert (tmp_path / "bikes.csv").read_bytes() == BIKES.read_bytes()


def test_a_missing_column_is_named(cli, kinds, tmp_path):
    pd.read_csv(NEW_BIKES).drop(columns="gears").to_csv(tmp_path / "in.csv")
    assert "'gears'" in cli("predict", kinds, "in.csv", "-o", "out.csv", status=2).stderr
    assert not (tmp_path / "out.csv").exists()


def test_pictures_from_training_to_a_batch_with_one_bad_file(cli, tmp_path):
    rng = np.random.default_rng(0)
    for name, tint in (("leaf", (0, 150, 0)), ("berry", (150, 0, 0))):
        (tmp_path / "garden" / name).mkdir(parents=True)
        for number in range(6):
            pixels = (rng.integers(0, 100, (20 + number, 30, 3)) + tint).astype(np.uint8)
            Image.fromarray(pixels).save(tmp_path / "garden" / name / f"{number}.png")
    report = json.loads(cli("train", "garden", "--size", 8, "--json", *QUICKLY).stdout)
    assert report["test_accuracy"] > 0.9
    assert json.loads(cli("evaluate", report["model"], "garden", "--json").stdout)["accuracy"] == 1

    (tmp_path / "bad.png").write_bytes(b"not a picture")
    files = ["garden/leaf/0.png", "bad.png", "garden/berry/0.png"]
    result = cli("predict", report["model"], *files, "--json", status=2)
    assert [a["prediction"] for a in json.loads(result.stdout)] == ["leaf", None, "berry"]
    assert "bad.png is not a picture" in result.stderr


def test_a_dark_digit_in_a_corner_is_cut_out_and_read(cli, tmp_path):
    test = glassnet.mnist().test
    page = Image.new("L", (400, 300), 255)
    page.paste(Image.fromarray(255 - test.inputs[0, ..., 0]).resize((140, 140)), (20, 30))
    page.save(tmp_path / "digit.jpg")
    (answer,) = json.loads(cli("predict", "digits", "digit.jpg", "--json").stdout)
    assert answer["prediction"] == test.targets[0]


def test_a_truth_tables_columns_are_matched_by_name(cli, tmp_path):
    cli("train", "register", "--engine", "reference")
    (tmp_path / "in.csv").write_text("up,down,step,a,b,c,d,e,f,g\n1,0,first,1,1,1,1,1,1,0\n")
    (answer,) = json.loads(cli("predict", "register.safetensors", "in.csv", "--json").stdout)
    assert answer["display"] == "1"


def test_names_that_the_model_never_knew_are_said_to_go_by_order(cli, tmp_path):
    x = np.random.default_rng(0).normal(size=(20, 2))
    recipe = glassnet.Recipe(engine="reference")
    glassnet.train(glassnet.from_arrays(x, x[:, 0] > 0), recipe).save(tmp_path / "model")
    (tmp_path / "in.csv").write_text("width,height\n1,2\n")
    assert "taken in order" in cli("predict", "model", "in.csv").stderr


@pytest.mark.parametrize(
    ("name", "target", "advice"),
    [
        ("bikes.zip", "kind", "name that file itself, unzipped: bikes.csv"),
        ("digits.zip", None, "holds IDX files"),
        ("train-images-idx3-ubyte.gz", None, "Name the folder"),
        ("bikes.tar.gz", "kind", "Unpack it"),
        ("x.npy", None, "numpy.savez"),
    ],
)
def test_data_in_a_form_that_is_not_read_gets_the_way_forward(tmp_path, name, target, advice):
    path = tmp_path / name
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("bikes.csv" if target else "train-images.idx3-ubyte", "")
    with pytest.raises(glassnet.GlassnetError, match=advice):
        glassnet.read_data(path, target=target)
