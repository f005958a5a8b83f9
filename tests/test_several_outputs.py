"""Regression with several outputs, whose units differ by a factor of a million."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score

import glassnet
from glassnet.estimators import GlassRegressor
from glassnet.explain.findings import examine
from glassnet.explain.report import pages

X = np.random.default_rng(0).normal(size=(300, 3))
Y = np.c_[1e4 * X[:, 0] + 5e4, 0.01 * abs(X[:, 1])]
NAMED = pd.DataFrame(Y, columns=["price", "gap"])


def test_from_a_frame_to_a_file_and_back(tmp_path):
    reordered = NAMED[200:][["gap", "price"]]
    data = glassnet.from_arrays(X[:200], NAMED[:200], x_test=X[200:], y_test=reordered)
    glassnet.train(data).save(tmp_path / "model")
    model = glassnet.load(tmp_path / "model")
    each = r2_score(Y[200:], model.predict(X[200:]), multioutput="raw_values")
    assert each.min() > 0.95
    assert model.evaluation.output_scores == pytest.approx({"price": each[0], "gap": each[1]})
    assert model.evaluation.score == pytest.approx(each.mean())
    [page] = [page for page in pages(examine(model, data.test)) if page.name == "predictions"]
    assert [axes.get_xlabel() for axes in page.figure.axes] == ["actual price", "actual gap"]


def test_from_an_npz_file(cli, tmp_path):
    np.savez(tmp_path / "two.npz", x=X, y=Y)
    trained = json.loads(cli("train", "two.npz", "--json").stdout)
    assert trained["task"] == "regression" and min(trained["output_scores"].values()) > 0.95
    [answer] = json.loads(cli("predict", "two.safetensors", "1,-1,0", "--json").stdout)
    assert answer["amounts"] == pytest.approx({"y1": 6e4, "y2": 0.01}, rel=0.1)


def test_from_a_table(cli, tmp_path):
    table = pd.DataFrame(X, columns=[*"abc"]).join(NAMED)
    table.loc[3, "gap"] = None
    table.to_csv(tmp_path / "two.csv", index=False)
    model = glassnet.train(glassnet.read_data(tmp_path / "two.csv", target="gap,price"))
    assert [field.name for field in model.encoder.fields] == [*"abc"]
    model.save(tmp_path / "m")
    scored = json.loads(cli("evaluate", "m", "two.csv", "--json").stdout)
    assert scored["examples"] == 299 and min(scored["output_scores"].values()) > 0.95
    cli("predict", "m", "two.csv", "-o", "out.csv")
    assert r2_score(Y[:, 0], pd.read_csv(tmp_path / "out.csv")["predicted price"]) > 0.95

    table.assign(gap=np.where(X[:, 0] > 0, "wide", "thin")).to_csv(tmp_path / "two.csv")
    with pytest.raises(glassnet.GlassnetError, match="must all be amounts"):
        glassnet.read_data(tmp_path / "two.csv", target="gap,price")


def test_the_estimator():
    fitted = GlassRegressor().fit(X[:200], NAMED[:200])
    assert fitted.score(X[200:], Y[200:]) > 0.95
    assert fitted.model_.decoder.output_names() == ["price", "gap"]
