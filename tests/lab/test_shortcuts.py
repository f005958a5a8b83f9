"""A network with shortcuts in the lab: its columns, its inspector and its backpropagation."""

import numpy as np
import pytest
from playwright.sync_api import expect

from glassnet.explain.passes import sources
from tests.export.models import CASES, residual_case
from tests.lab.browsing import assert_accessible
from tests.lab.test_pages import choose, drop, press, see


@pytest.mark.parametrize("seed", range(12))
def test_every_column_has_its_sources_and_the_engines_numbers(seed, lab):
    model, _ = residual_case(seed)
    lab.bring("m.safetensors", model.to_bytes())
    state, lesson = lab("training/state"), lab("looking/lesson", rate=0.01, wanted=1)
    columns, feeding = state["diagram"]["columns"], sources(model.network)
    assert {c["layer"]: [columns[i]["layer"] for i in c["sources"]] for c in columns[1:]} == feeding
    for place, column in enumerate(columns[1:], start=1):
        sums = lab("looking/sums", neuron=[column["layer"], 0])
        listed = sum(term["product"] for term in sums["terms"]) + sums["rest"]
        assert listed + (sums["bias"] or 0) == pytest.approx(sums["z"], abs=1e-4)
        assert len(lesson["layers"][place - 1]["deltas"]) == column["shown"]
        assert lab("looking/portrait", neuron=[column["layer"], 0])
        if len(column["shape"]) == 1:
            assert np.isclose(state["look"]["activity"]["values"][place][0], sums["a"], atol=1e-5)
        if column["edges"] and columns[place - 1]["kind"] != "picture":
            assert max(line[0] for line in column["edges"]["lines"]) < columns[place - 1]["shown"]


@pytest.mark.both_hosts
def test_look_inside_a_network_with_shortcuts(visit):
    page = visit("data")
    drop(page, ".drop-zone", "m.safetensors", CASES["dense shortcuts"]()[0].to_bytes())
    press(page, "Add 2, sum 1")
    see(page, "Add 1 (shortcut)")
    see(page, "A1+L3")
    expect(page.get_by_role("button", name="Switch off")).to_be_hidden()
    assert_accessible(page)

    choose(page, "Backprop")
    see(page, "An Add has no weights")
    for words in (
        "2. The cost",
        "3. Back through the output",
        "hands the same δ to both of its inputs",
        "A neuron's blame δ is Add 2's blame, times",
        "sent back along the weights, plus Add 2's blame, along the shortcut",
        "7. Back through layer 2",
        "8. Back through layer 1",
        "9. The weights change",
    ):
        press(page, "Next step")
        see(page, words)
