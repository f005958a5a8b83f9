import json

from tests.export.models import CASES


def test_an_mnist_model_is_tried_on_the_test_digits(cli, tmp_path):
    cli("train", "mnist", "--epochs", "1", "--engine", "reference", "-o", "m.safetensors")
    facts = json.loads(cli("inspect", "m.safetensors", "-o", "new/folder", "--json").stdout)
    assert [layer["parameters"] for layer in facts["layers"]] == [0, 12_560, 272, 170]
    assert (facts["parameters"], facts["examples"]) == (13_002, 10_000)
    assert len(facts["edges"]["fits"]) == len(facts["loops"]["within_digit"]) == 16
    drawn = {(tmp_path / file).stem for file in facts["files"] if (tmp_path / file).is_file()}
    assert drawn >= {"weights", "learning-curves", "confusion-matrix", "hardest", "edges", "loops"}


def test_without_a_folder_it_only_prints_the_layers(cli, tmp_path):
    CASES["odd conv"]()[0].save(tmp_path / "m.safetensors")
    result = cli("inspect", "m.safetensors")
    assert "3 tanh filters of 2x4, dilation 3x1, padded" in result.stdout
    assert len(list(tmp_path.iterdir())) == 1


def test_a_file_is_no_folder(cli, tmp_path):
    CASES["switches"]()[0].save(tmp_path / "m.safetensors")
    assert "is a file" in cli("inspect", "m.safetensors", "-o", "m.safetensors", status=2).stderr


def test_data_is_read_with_the_options_that_its_errors_suggest(cli, tmp_path):
    rows = "".join(f"{day:02}/03/2024,{'late' if day > 6 else 'early'}\n" for day in range(1, 13))
    (tmp_path / "days.csv").write_text("day,when\n" + rows * 3, encoding="utf-16-le")
    reading = ("--encoding", "utf-16-le", "--dates", "day-first")
    cli("train", "days.csv", "--target", "when", "--engine", "reference", *reading, "-o", "m")
    result = cli("inspect", "m", "--data", "days.csv", *reading, "--json")
    assert json.loads(result.stdout)["examples"] == 36
