"""`train`, `evaluate`, `predict` and `press` on the built-in data."""

import json
import subprocess

import numpy as np
import pytest

import glassnet
from glassnet.data.pictures.idx import MNIST_FOLDER, read_split


def trained(cli, *arguments, **options):
    return json.loads(cli("train", *arguments, "--json", **options).stdout)


def test_mnist_from_training_to_python(cli, tmp_path):
    report = trained(cli, "mnist", env={"GLASSNET_THREADS": "2"})
    assert report["parameters"] == 13_002 and report["test_accuracy"] > 0.957
    assert len(report["epoch_seconds"]) == report["epochs"]

    scores = json.loads(cli("evaluate", "mnist.safetensors", "mnist", "--json").stdout)
    assert np.trace(scores["confusion_matrix"]) / 10_000 == scores["accuracy"]
    assert scores["accuracy"] == pytest.approx(report["test_accuracy"], abs=2e-4)
    images, labels = read_split(MNIST_FOLDER, "test")
    answers = glassnet.load(tmp_path / "mnist.safetensors").predict(images)
    assert (answers == labels).mean() == scores["accuracy"]


def test_a_wide_layer_gets_defaults_that_suit_it(cli):
    assert trained(cli, "mnist", "--layers", 128, "--activation", "relu")["test_accuracy"] >= 0.98


def test_a_named_optimizer_is_plain_and_both_engines_agree(cli, tmp_path):
    options = ("mnist", "--optimizer", "sgd", "--epochs", 1, "--validation", 0.1, "-o", "m")
    compiled, reference = (trained(cli, *options, "--engine", e) for e in ("compiled", "reference"))
    assert compiled["epoch_losses"] == pytest.approx(reference["epoch_losses"], rel=1e-4)
    assert compiled["validation_accuracy"] > 0.6
    recipe = glassnet.load(tmp_path / "m").recipe
    assert recipe.l1 == recipe.weight_decay == recipe.momentum == recipe.label_smoothing == 0


def test_fashion_mnist(cli, fashion_mnist):
    assert trained(cli, fashion_mnist, "--epochs", 5)["test_accuracy"] > 0.8


def test_the_counter_draws_its_display(cli):
    assert "512 of 512" in cli("train", "counter").stdout
    assert "3 (segments" in cli("predict", "counter.safetensors", "1,0,1,0,0,0,0,0,1").stdout
    assert "9 numbers" in cli("predict", "counter.safetensors", "1,0", status=2).stderr


@pytest.mark.parametrize("option", [("--layers", "none"), ("--activation", "linear")])
def test_a_linear_network_fails_at_xor_once_and_says_why(cli, option):
    message = cli("train", "xor", *option, "--epochs", 20, "--engine", "reference").stderr
    assert "one straight line" in message and "still wrong" in message
    assert "Starting again" not in message


def test_validation_examples_are_not_said_to_be_trained_on(cli):
    result = cli("train", "xor", "--validation", 0.25, "--engine", "reference")
    assert "on 3 examples" in result.stderr and "kept for validation" in result.stderr


def test_the_register_wraps(cli):
    cli("train", "register")
    presses = cli("press", "register.safetensors", "down", "hold", "up", "up", "--json")
    assert json.loads(presses.stdout) == ["9", "9", "0", "1"]


def test_a_file_that_was_not_named_is_never_replaced(cli, tmp_path):
    (tmp_path / "xor.safetensors").write_text("mine")
    assert trained(cli, "xor")["model"] == "xor-2.safetensors"
    assert (tmp_path / "xor.safetensors").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mnist", "-o", "nowhere/model"], "no folder nowhere"),
        (["mnist", "-o", "."], "is a folder"),
        (["mnist", "--layers", "99999999999"], "too large"),
        (["mnist", "--layers", "16,0"], "1 or more"),
        (["mnist", "--layers", "wide"], "whole numbers"),
        (["mnsit"], "does not exist"),
    ],
)
def test_a_wrong_call_is_refused_before_training(cli, arguments, cause):
    message = cli("train", *arguments, status=2).stderr
    assert cause in message and "epoch" not in message


def test_divergence_saves_nothing(cli, tmp_path):
    options = ("--activation", "linear", "--optimizer", "sgd", "--lr", 50)
    assert "lower learning rate" in cli("train", "mnist", *options, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_choice_may_be_typed_in_any_case(cli):
    arguments = ("--activation", "TanH", "--optimizer", "SGD", "--engine", "reference")
    assert "sgd" in cli("train", "xor", "--layers", "8", "--lr", "1", *arguments).stderr


def test_a_suggested_command_works_in_a_shell_whatever_the_models_name(cli, program):
    name = "my $HOME's `xor`.safetensors"
    *_, line = cli("train", "xor", "--engine", "reference", "-o", name).stderr.splitlines()
    words = subprocess.check_output([program("sh"), "-c", f"printf '%s\\n' {line}"], text=True)
    assert words.splitlines()[:4] == ["glassnet", "microbit", "build", name]


def test_a_preset_and_balanced_may_be_typed_in_any_case(cli):
    refusal = cli("train", "xor", "--class-weights", "Balanced", status=2).stderr
    assert "need data whose answers are classes" in refusal
    refusal = cli("train", "names", "--preset", "QUICK", "--epochs", 0, status=2).stderr
    assert "epochs" in refusal and "preset" not in refusal
