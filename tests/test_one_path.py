"""Python and the command line read, train, score and speak alike, on either engine."""

import json
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import glassnet
from glassnet.cli.console import with_flags
from glassnet.errors import UnsupportedError
from glassnet.export.formats import export
from glassnet.files import InMemoryFile
from glassnet.lab.messages import for_page
from glassnet.microbit.building import build_kits
from tests.manual import ROOT

BIKES = ROOT / "examples" / "bikes.csv"


@pytest.mark.parametrize(
    ("data", "options"), [("xor", {}), ("counter", {"boxes": 3}), (BIKES, {"target": "kind"})]
)
def test_python_gives_the_model_that_the_command_gives(cli, tmp_path, data, options):
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    said = json.loads(cli("train", data, *flags, "-o", "m", "--json").stdout)
    dataset = glassnet.read_data(data, **options)
    ours, theirs = glassnet.train(dataset), glassnet.load(tmp_path / "m")
    assert (ours.recipe, ours.encoder, ours.evaluation) == (
        theirs.recipe,
        theirs.encoder,
        theirs.evaluation,
    )
    assert all(map(np.array_equal, ours.network.weights, theirs.network.weights))
    assert said["notes"] == [with_flags(note) for note in (*dataset.notes, *ours.notes)]


def test_an_upload_is_read_as_its_file_is():
    upload = InMemoryFile(BIKES.name, BIKES.read_bytes())
    first, second = (glassnet.read_data(file, target="kind") for file in (BIKES, upload))
    assert (first.name, first.encoder, first.columns) == (
        second.name,
        second.encoder,
        second.columns,
    )


def test_each_front_end_words_an_option_its_own_way():
    with pytest.raises(glassnet.GlassnetError, match="with `target`") as caught:
        glassnet.read_data(BIKES)
    assert "with --target" in with_flags(caught.value.note)
    assert "with “Target”" in for_page(caught.value.note)


@pytest.mark.parametrize("options", [{"taget": "kind"}, {"target": "kind", "decimal": ","}])
def test_a_wrong_option_is_named(options):
    with pytest.raises(glassnet.GlassnetError, match="There is no"):
        glassnet.read_data(BIKES, **options)


@dataclass(frozen=True)
class Doubling(glassnet.Dense):
    def forward(self, x, w, b):
        return super().forward(2 * x, w, b)

    def backward(self, x, w, delta):
        gradient = super().backward(2 * x, w, delta)
        return gradient._replace(x=2 * gradient.x)


def test_no_back_end_passes_over_a_layer_that_it_lacks():
    recipe = glassnet.Recipe(layers=[Doubling(4)], epochs=1)
    model = glassnet.train(glassnet.read_data("xor"), recipe)
    assert model.recipe.engine == "reference" and "Doubling" in model.notes[0]
    for attempt in (
        lambda: export(model, "onnx"),
        lambda: export(model, "c"),
        lambda: build_kits(model, "single"),
    ):
        with pytest.raises(UnsupportedError, match="Doubling"):
            attempt()


def test_everything_runs_without_numba():
    code = """if True:
        import io, sys
        sys.modules["numba"] = None
        import glassnet
        from glassnet.piet.brainfuck.interpreter import run

        digits = glassnet.mnist().test
        x, y = digits.inputs[:600], digits.targets[:600]
        data = glassnet.from_arrays(x[:400], y[:400], x_test=x[400:], y_test=y[400:])
        changes = glassnet.Augmentation(shift=1, world_styles=0.1, non_digits=0.05)
        model = glassnet.train(data, glassnet.Recipe(augmentation=changes))
        assert model.evaluation.score > 0.7 and "NumPy" in model.notes[0]
        assert (glassnet.load("digits").predict(x[:20]) == y[:20]).all()
        output = io.BytesIO()
        run("-[>+++<-]>.---[<+>-]<.", io.BytesIO(), output)
        assert output.getvalue() == bytes([253, 250])
    """
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0 and "Warning" not in result.stderr, result.stderr
