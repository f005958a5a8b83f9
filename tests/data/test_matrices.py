"""The compiled shortcut for a matrix encodes it as the columns do, one at a time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassnet.data.columns import NumberColumn
from glassnet.data.curves import Curve
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.encoder import TableEncoder


def random_column(rng, name):
    curves = []
    for points in rng.integers(2, 7, rng.integers(1, 4)):
        xs = np.sort(rng.choice(np.arange(-5.0, 6), points, replace=False))
        curves.append(Curve(xs=tuple(xs), ys=tuple(rng.normal(size=points)), empty=rng.normal()))
    missing = rng.choice([None, -2.0])
    return NumberColumn(name=name, fill=0, centre=0, scale=1, missing=missing, curves=curves)


@given(st.integers(0, 2**16), st.sampled_from([np.float32, np.float64]), st.sampled_from("CF"))
def test_it_equals_each_columns_own_encoding(seed, dtype, order):
    rng = np.random.default_rng(seed)
    columns = [random_column(rng, f"c{i}") for i in range(rng.integers(1, 6))]
    x = (rng.integers(-28, 28, (rng.integers(0, 300), len(columns))) / 4).astype(dtype, order)
    x[rng.random(x.shape) < 0.1] = np.nan
    wanted = np.hstack([column.encode(values) for column, values in zip(columns, x.T, strict=True)])
    np.testing.assert_allclose(TableEncoder(columns=columns).encode(x), wanted, atol=1e-6)


@pytest.fixture
def encoder():
    curves = [Curve(xs=(0, 10), ys=(0, 1))]
    return TableEncoder(columns=[NumberColumn(name="a", fill=0, centre=0, scale=1, curves=curves)])


def test_a_far_value_gets_its_note_and_infinity_its_error(encoder, caplog):
    encoder.encode(np.array([[5.0], [10.1]]))
    assert not caplog.text
    encoder.encode(np.array([[5.0], [50.0]]))
    assert "row 2" in caplog.text
    with pytest.raises(GlassnetError, match="Row 2, column 1"):
        encoder.encode(np.array([[5.0], [np.inf]]))


def test_a_changed_copy_uses_its_own_columns(encoder):
    unused, x = encoder.model_copy(deep=True), np.array([[5.0]])
    assert encoder.encode(x) == 0.5
    assert encoder.model_dump() == unused.model_dump()
    assert encoder == unused
    steeper = encoder.columns[0].model_copy(update={"curves": (Curve(xs=(0, 10), ys=(0, 4)),)})
    assert encoder.model_copy(update={"columns": (steeper,)}).encode(x) == 2
