import json

import pytest

from tests.export.models import CASES


@pytest.fixture
def saved(tmp_path):
    CASES["awkward table"]()[0].save(tmp_path / "my model.safetensors")
    return "my model.safetensors"


def test_onnx_lists_its_inputs_and_outputs(cli, saved, tmp_path):
    result = cli("export", saved, "--to", "ONNX", "-o", "out.bin")
    assert "'two\\nlines': string [batch, 1]" in result.stdout
    assert f"({(tmp_path / 'out.bin').stat().st_size:,} bytes)" in result.stdout


def test_int8_reports_its_size_and_agreement_on_built_in_data(cli, tmp_path):
    cli("train", "xor", "--engine", "reference", "-o", "xor.safetensors")
    facts = json.loads(cli("export", "xor.safetensors", "-o", "x.h", "--int8", "--json").stdout)
    assert (facts["agreement"], facts["examples"], facts["accuracy"]) == (1, 4, 1)
    assert facts["bytes"] == (tmp_path / "x.h").stat().st_size
    assert facts["function"] in (tmp_path / "x.h").read_text(encoding="ascii")


def test_without_a_name_it_replaces_nothing_and_says_when_inputs_are_made_up(cli, saved, tmp_path):
    (tmp_path / "my model.h").write_bytes(b"mine")
    result = cli("export", saved, "--to", "c", "--int8")
    assert "my_model_2_predict" in result.stdout and "made-up inputs" in result.stdout
    assert (tmp_path / "my model.h").read_bytes() == b"mine"


def test_a_python_module_gets_a_name_that_can_be_imported(cli, saved, tmp_path):
    assert "from my_model import predict" in cli("export", saved, "--to", "python").stdout
    (tmp_path / saved).rename(tmp_path / "random.safetensors")
    facts = json.loads(cli("export", "random.safetensors", "--to", "python", "--json").stdout)
    assert facts["file"] == "random_model.py" and len(facts["usage"]) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "out.txt"], "--to onnx, or --to c"),
        (["--to", "c", "-o", "out.onnx"], "the name out.onnx says onnx"),
        (["--to", "tflite"], "no format 'tflite'"),
        (["--to", "c", "-o", "my model.safetensors"], "also an input"),
        (["--to", "c", "--int8", "--data", "missing.csv"], "missing.csv"),
    ],
)
def test_a_wrong_call_writes_nothing(cli, saved, tmp_path, options, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in cli("export", saved, *options, status=2).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
