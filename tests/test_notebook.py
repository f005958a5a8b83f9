"""What Python and Jupyter show."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure

import glassnet
from glassnet import Activation, Dense, GlassnetError, Recipe
from tests.manual import ROOT

X = np.random.default_rng(0).normal(size=(60, 2))
QUICK = Recipe(layers=[Dense(3, Activation("sine", np.sin, np.cos))], epochs=2, engine="reference")


def test_the_example_notebook_runs(tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=600)
    shown = [
        out.data for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out
    ]
    rich = " ".join(data["text/plain"] for data in shown if "text/html" in data)
    assert all(name in rich for name in ("<Dataset", "<Model", "<History", "<Evaluation"))
    assert "3 epochs in" in shown[1]["text/html"]  # where the bar was
    assert any("image/png" in data for data in shown)
    assert "look first at: layer 1" in shown[-1]["text/plain"]
    assert (tmp_path / "digits.js").exists()


@pytest.mark.parametrize("y", [np.where(X[:, 0] > 0, "<i>", "b"), X[:, 0], X, X > 0])
def test_results_are_short_as_text_and_keep_names_as_text_in_html(y):
    table = {"<i>": X[:, 0], "other": X[:, 1]}
    data = glassnet.from_arrays(table, y, x_test=table, y_test=y)
    model = glassnet.train(data, QUICK)
    for result in (data, model, model.history, model.evaluation):
        assert len(repr(result)) < 100 and str(result) == repr(result)
        assert "<i>" not in result._repr_html_()
    assert "&lt;i&gt;" in data._repr_html_()


def test_progress_goes_to_stderr_only_where_it_is_wanted(capsys):
    data = glassnet.from_arrays(X, X[:, 0] > 0)
    quiet = glassnet.train(data, QUICK)
    assert capsys.readouterr() == ("", "")
    assert np.array_equal(
        glassnet.train(data, QUICK, progress=True).predict_proba(X), quiet.predict_proba(X)
    )
    assert "2 epochs in" in capsys.readouterr().err


def test_progress_names_tuning_and_then_the_epochs_that_it_chose(capsys, monkeypatch):
    monkeypatch.setattr("glassnet.notebook.progress._SECONDS_BETWEEN", 0)
    rows = np.random.default_rng(0).normal(size=(60, 2))
    model = glassnet.train(glassnet.from_arrays(rows, rows[:, 0] > 0), progress=True)
    shown = capsys.readouterr().err
    assert "tuning" in shown and "nan" not in shown
    assert set(re.findall(r"epoch \d+ of (\d+)", shown)) == {str(model.recipe.epochs)}


def test_a_model_with_an_own_part_has_figures():
    data = glassnet.from_arrays(X, X[:, 0] > 0)
    figures = glassnet.inspect(glassnet.train(data, QUICK), data)
    assert isinstance(figures["confusion-matrix"], Figure)
    with pytest.raises(GlassnetError, match="there are: layers"):
        figures["nothing"]
