"""Any kinds of column, with any options, give a model or a clear message."""

import datetime

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

import glassnet
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.tasks.catalog import examples_for
from tests.data.tables.samples import text_of

RNG, N = np.random.default_rng(0), 320
COLUMNS = {
    "size": RNG.normal(size=N).round(2),
    "drift": RNG.normal(size=N).cumsum().round(2),
    "rating": RNG.integers(1, 6, N),
    "gappy": np.where(RNG.random(N) < 0.4, "", RNG.integers(0, 99, N).astype(str)),
    "coded": np.where(RNG.random(N) < 0.1, -999, RNG.integers(0, 50, N)),
    "share": [f"{n}%" for n in RNG.integers(0, 100, N)],
    "lap": [f"{n // 60}:{n % 60:02}" for n in RNG.integers(60, 900, N)],
    "price": [f"${n}" if n % 20 else "Ask" for n in RNG.integers(1, 900, N)],
    "date": [datetime.date(2023, 1, 1) + datetime.timedelta(i) for i in range(N)],
    "time": np.arange(N) / 10,
    "year": 1990 + np.arange(N) // 8,
    "colour": RNG.choice(["red", "green", "blue", ""], N),
    "phase": np.arange(N) // 9 % 3,
    "patient_id": np.arange(N) // 4,
    "who": RNG.choice([f"Ann Lee{letter}" for letter in "abcdefghijkl"], N),
    "remark": [f"it came on day {i} in a wet box" for i in range(N)],
    "same": [7] * N,
    "late": [""] * (N - 6) + [1.5, 2, 3, 4, 5, 6],
}
_PLACE = st.sampled_from(["1", "2", "3"])
_OPTIONS = {
    "ignore": _PLACE,
    "keep": _PLACE,
    "group": _PLACE,
    "task": st.sampled_from(["classification", "regression"]),
    "split": st.sampled_from(["random", "group", "time"]),
}


@settings(max_examples=120)
@example(["size", "drift", "who"], 60, "1,2", [], {})
@given(
    st.lists(st.sampled_from([*COLUMNS]), min_size=3, max_size=6, unique=True),
    st.sampled_from([11, 60, N]),
    st.sampled_from(["1", "1", "2", "1,2"]),
    st.lists(st.sampled_from([*_OPTIONS]), max_size=2),
    st.fixed_dictionaries(_OPTIONS),
)
def test_a_model_or_a_message(names, rows, target, chosen, options):
    cells = zip(*(COLUMNS[name][-rows:] for name in names), strict=True)
    file = InMemoryFile("t.csv", text_of([names, *cells]).encode())
    try:
        dataset = glassnet.read_data(file, target=target, **{k: options[k] for k in chosen})
    except GlassnetError as error:
        assert str(error).endswith((".", "?"))
        return
    trained = glassnet.train(dataset, epochs=1, layers="4", engine="reference")
    model = glassnet.load(InMemoryFile("m", trained.to_bytes()))
    examples, _ = examples_for(model, file)
    assert len(examples) == len(dataset.train) and np.isfinite(model.evaluation.score)
    np.testing.assert_allclose(examples.targets, dataset.train.targets, atol=1e-5)
