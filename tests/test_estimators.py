import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_task_stream
from sklearn.datasets import load_diabetes, load_iris, make_classification
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import glassnet
from glassnet.estimators import GlassClassifier, GlassRegressor

IRIS = load_iris(return_X_y=True)
GRID = {"hidden_layer_sizes": [(1,), (16,)], "epochs": [1, 60]}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [GlassClassifier(), GlassRegressor()], ids=repr)
def test_check_estimator_passes_with_the_defaults(estimator):
    results = check_estimator(estimator)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_layers_of_ones_own_get_the_inputs_that_train_gives_them():
    assert GlassClassifier(hidden_layer_sizes=8, epochs=1).fit(*IRIS).model_.encoder.shape == (4,)


def test_the_defaults_are_those_of_any_table():
    dataset = glassnet.from_arrays(*IRIS)
    model = glassnet.train(dataset)
    fitted = GlassClassifier().fit(*IRIS)
    assert fitted.model_.recipe == model.recipe
    np.testing.assert_allclose(
        fitted.predict_proba(IRIS[0]), model.predict_proba(IRIS[0]), atol=1e-5
    )


def test_a_grid_search_over_a_pipeline_finds_the_setting_that_learns():
    pipeline = make_pipeline(PCA(3), GlassClassifier())
    grid = {f"glassclassifier__{name}": values for name, values in GRID.items()}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(*IRIS)
    assert list(search.best_params_.values()) == [60, (16,)]
    assert search.best_score_ > 0.9


def test_a_search_on_a_dask_cluster_gives_the_same_scores():
    def scores():
        search = GridSearchCV(GlassClassifier(), GRID, cv=2, n_jobs=-1, error_score="raise")
        return search.fit(*IRIS).cv_results_["mean_test_score"]

    with joblib.parallel_config(backend="sequential"):
        alone = scores()
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster), get_task_stream() as tasks, joblib.parallel_config("dask"):
        together = scores()
    assert any("fit_and_score" in str(task["key"]) for task in tasks.data)
    np.testing.assert_array_equal(together, alone)


def test_the_regressor_needs_no_scaling():
    x, y = load_diabetes(return_X_y=True)
    score = cross_val_score(GlassRegressor(), x * 1e6 + 1e9, y * 1e3, cv=3).mean()
    assert score > cross_val_score(Ridge(0.1), x, y, cv=3).mean() - 0.1


def test_the_fitted_model_saves_with_its_column_and_class_names(tmp_path):
    iris = load_iris(as_frame=True)
    x, y = iris.data.copy(), pd.Series(iris.target_names[iris.target], dtype=object)
    x.iloc[::7, 1] = np.nan
    fitted = GlassClassifier(16).fit(x, y)
    fitted.model_.save(tmp_path / "iris.safetensors")
    reordered = x[x.columns[::-1]]
    answers = glassnet.load(tmp_path / "iris.safetensors").predict(reordered)
    assert answers.tolist() == fitted.predict(x).tolist()
    assert fitted.score(x, y) > 0.9


def test_class_weights_favour_the_rare_class():
    x, y = make_classification(2000, weights=[0.95], class_sep=0.3, flip_y=0.05, random_state=0)
    plain, balanced = (
        GlassClassifier(4, epochs=5, class_weight=weight).fit(x, y).predict(x).mean()
        for weight in (None, "balanced")
    )
    assert balanced > plain + 0.1


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"activation": "logistic"}, "no activation 'logistic'"),
        ({"hidden_layer_sizes": (8, 0)}, "whole number"),
        ({"learning_rate": -1}, "above 0"),
        ({"learning_rate": "adaptive"}, "learning_rate"),
        ({"optimizer": "lbfgs"}, "no optimizer 'lbfgs'"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(ValueError, match=message):
        GlassClassifier(**setting).fit(*IRIS)


def test_without_scikit_learn_the_import_says_what_to_install():
    code = "import sys; sys.modules['sklearn'] = None; import glassnet.estimators"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install "scikit-learn' in result.stderr
