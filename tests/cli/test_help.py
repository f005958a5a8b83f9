"""What a newcomer reads first: the help, the version and the lines of a run."""

import json
import re
import shlex

import pytest
import typer
from typer.testing import CliRunner

import glassnet
from glassnet.cli.app import app


def commands(command, words=()):
    yield words, command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*words, name))


COMMANDS = dict(commands(typer.main.get_command(app)))
every_command = pytest.mark.parametrize("words", COMMANDS, ids=" ".join)


def help_of(*words):
    result = CliRunner().invoke(app, [*words, "--help"], prog_name="glassnet", terminal_width=78)
    assert result.exit_code == 0, result.output
    return result.output


def sections(*words):
    return dict(re.findall(r"^(\w[^\n]*):\n((?:  .*\n)+)", help_of(*words), re.M))


def names(section):
    return re.findall(r"^  ([\w-]+)", section, re.M)


def test_the_version(cli):
    assert cli("--version").stdout == f"glassnet {glassnet.__version__}\n"


def test_what_a_beginner_needs_comes_first():
    assert names(next(iter(sections().values()))) == ["lab", "train", "predict", "inspect"]
    _, first, *others = sections("train").values()
    assert names(first) == ["-o", "--target", "--layers", "--epochs", "--seed", "--json", "-h"]
    assert max(len(names(section)) for section in others) <= 12


@every_command
def test_nothing_is_cut_off_or_left_out_at_80_columns(words):
    text, command = help_of(*words), COMMANDS[words]
    assert max(map(len, text.splitlines())) <= 80
    flowing = "".join(text.split())
    for child in getattr(command, "commands", {}).values():
        assert ("".join(child.help.split()) in flowing) != child.hidden, child.name
    for parameter in command.params:
        if parameter.param_type_name == "option":
            assert all(flag in text for flag in parameter.opts)


@every_command
def test_the_help_has_none_of_pythons_types_and_every_option_is_explained(words):
    assert not re.findall(r"<\w.*>|x[<>]=|\[\[|[{}]|^ +/ ", help_of(*words), re.M)
    assert all(parameter.help for parameter in COMMANDS[words].params)


def test_an_error_about_one_of_several_files_names_options_as_the_command_does(cli, tmp_path):
    (tmp_path / "a.bf").write_text("+.")
    cli("piet", "compile", "a.bf")
    done = cli("piet", "translate", "a.png", "--no-recover", "--bits", 1, "--json", status=2)
    for text in (done.stderr, json.loads(done.stdout)[0]["error"]):
        assert "a.png: --bits must be" in text


@every_command
def test_there_are_examples_and_the_command_takes_them(words):
    for example in sections(*words)["Examples"].splitlines():
        program, *arguments = shlex.split(example)
        assert (program, *arguments[: len(words)]) == ("glassnet", *words)
        path = max((path for path in COMMANDS if tuple(arguments[: len(path)]) == path), key=len)
        if "--help" not in arguments:
            assert not COMMANDS[path].make_context(program, arguments[len(path) :]).args


def test_a_run_that_starts_again_says_so_once(cli):
    lines = cli("train", "xor", "--layers", 1).stderr.splitlines()
    assert sum("Starting again" in line for line in lines) == 1 and len(lines) < 24


@pytest.mark.parametrize(
    ("epochs", "shown"),
    [
        (3, [1, 2, 3]),
        (25, [1, *range(3, 25, 3), 25]),
        (40, [1, *range(4, 41, 4)]),
        (2000, [1, 10, 100, *range(200, 2001, 200)]),
    ],
)
def test_a_run_of_any_length_prints_a_few_epochs(cli, epochs, shown):
    # No network without a hidden layer solves XOR, so the run cannot end early.
    progress = cli("train", "xor", "--layers", "none", "--epochs", epochs).stderr
    assert [int(number) for number in re.findall(r"^epoch +(\d+)", progress, re.M)] == shown
