"""`glassnet microbit`: build files for the boards, and try them on virtual ones."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import typer

from glassnet.cli.console import as_typed, note, progress_bar, show, show_json, show_table
from glassnet.cli.help import App
from glassnet.cli.microbit import usb
from glassnet.cli.microbit.usb import KIT
from glassnet.cli.options import JSON, MODEL, flag, option, output_option

if TYPE_CHECKING:
    from glassnet.microbit.kit import Kit
    from glassnet.microbit.simulator.player import Answer, Report

app = App("Run a network on BBC micro:bits.", "build xor.safetensors -o boards", "flash boards")

_FOLDER = output_option("The folder to write.", "DIR", default=...)
_ANSWERS_SHOWN = 16


def build(
    model_name: str = MODEL,
    folder: Path = _FOLDER,
    mode: Literal["neurons", "single"] = option(
        "A board for each neuron, or one for all.", default="neurons"
    ),
    learn: bool = flag("--learn", "Start untrained, and let the boards learn XOR."),
    teams: int | None = option("Give each team a channel, folder and sheet.", metavar="N"),
    main: Path | None = option("Your own program for the single board.", metavar="FILE.py"),
    seed: int | None = option("The same seed gives the same files.", min=0),
    as_json: bool = JSON,
) -> None:
    """Write a .hex file and its source for each board, and a sheet to print."""
    from glassnet.microbit.building import build_kits
    from glassnet.microbit.sources import read_own_program
    from glassnet.model import load

    own_main = read_own_program(main) if main else None
    kits = build_kits(
        load(model_name), mode, learn=learn, teams=teams, seed=seed, own_main=own_main
    )
    note(*kits[0].notes)
    _write(kits, folder)
    if as_json:
        teams_built = [{"team": kit.team, "channel": kit.channel} for kit in kits]
        show_json({"folder": str(folder), "boards": list(kits[0].boards), "teams": teams_built})
    else:
        _describe(kits, folder)


def logger(folder: Path = _FOLDER) -> None:
    """Write logger.hex, the board's program for `record` and `log`."""
    from glassnet.microbit.building import logger_kit

    _write([logger_kit()], folder)
    show(f"Wrote {folder / 'logger.hex'}")
    _suggest(f"flash {as_typed(folder)}", "record -o gestures.json")


def simulate(
    folder: Path = KIT,
    loss: float = option("The share of packets lost, from 0 to 1.", default=0),
    changes: int | None = option("Change the input this often, at random.", min=0, max=100_000),
    data: Path | None = option(
        "Recordings to play into a board that watches for gestures.", "--data"
    ),
    seed: int = option("The same seed gives the same run.", default=0),
    as_json: bool = JSON,
) -> None:
    """Try the files on virtual boards, and check their answers."""
    from glassnet.kinds.recordings.reader import recordings_for
    from glassnet.microbit.folder import kit_folders, read_kit
    from glassnet.microbit.simulator.player import run_trials
    from glassnet.microbit.simulator.room import Room

    kits = [read_kit(path) for path in kit_folders(folder)]
    recordings = recordings_for(kits[0].model, data).recordings if data else ()
    with Room(loss, seed) as room, progress_bar("Simulating") as progress:
        reports = run_trials(room, kits, changes, progress, recordings)
    seconds, air = round(room.clock.now / 1000, 2), room.air
    if as_json:
        totals = {"seconds": seconds, "packets": air.sent, "collided": air.collided}
        show_json({**totals, "teams": [dataclasses.asdict(report) for report in reports]})
    else:
        for report in reports:
            _show_report(report, in_full=len(reports) == 1)
        if air.sent:
            show(
                f"{air.sent:,} packets in {seconds:.1f} s of board time; {air.collided:,} collided."
            )
    if any(answer.verdict != "right" for report in reports for answer in report.answers):
        raise typer.Exit(1)


RUNNING, RECORDING = "Run a network on boards", "Record examples to train on"
app.add(build, "xor.safetensors --mode neurons -o boards", under=RUNNING)
app.add(simulate, "boards", under=RUNNING)
app.add(usb.flash, "boards", under=RUNNING)
app.add(usb.send, "seven.png", under=RUNNING)
app.add(logger, "-o logger", under=RECORDING)
app.add(usb.record, "-o gestures.json --label wave", under=RECORDING)
app.add(usb.log, "-o tilt.csv --label flat", under=RECORDING)


def _write(kits: "list[Kit]", folder: Path) -> None:
    from glassnet.microbit.folder import write_kits

    with progress_bar("Writing") as progress:
        write_kits(kits, folder, progress)


def _describe(kits: "list[Kit]", folder: Path) -> None:
    names = [f"{name}.hex" for name in kits[0].boards]
    files = (
        ", ".join(names) if len(names) <= 6 else f"{len(names)} files, {names[0]} to {names[-1]}"
    )
    for kit in kits:
        place = folder if kit.team is None else folder / f"team-{kit.team}"
        channel = "" if kit.channel is None else f" (radio channel {kit.channel})"
        show(f"{place}: {files}, and sheet.html to print{channel}")
    if kits[0].learns:
        note("Only the model's shape is used: the boards start untrained, and learn XOR.")
    _suggest(f"simulate {as_typed(folder)}", f"flash {as_typed(folder)}")


def _suggest(*commands: str) -> None:
    note("Next:", *(f"  glassnet microbit {command}" for command in commands))


def _show_report(report: "Report", in_full: bool) -> None:
    answers, team = report.answers, "" if report.team is None else f"Team {report.team}: "
    for line in report.printed:
        show(team + line)
    if report.learning_seconds is not None:
        show(f"{team}Learned XOR in {report.learning_seconds:g} s of board time.")
    if not answers:
        return
    faults = [answer for answer in answers if answer.verdict != "right"]
    listed = answers if in_full and len(answers) <= _ANSWERS_SHOWN else faults[:_ANSWERS_SHOWN]
    if listed:
        show_table([("Input", "Output", "", "Seconds"), *map(_row, listed)], text_columns=3)
    slowest = max(answer.seconds for answer in answers)
    right = len(answers) - len(faults)
    show(f"{team}{right:,} of {len(answers):,} answers right. The slowest took {slowest:.2f} s.")


def _row(answer: "Answer") -> tuple[str, ...]:
    outputs = answer.outputs
    text = outputs if isinstance(outputs, str) else " ".join(f"{value:.4f}" for value in outputs)
    return (answer.inputs, text, answer.verdict, f"{answer.seconds:.2f}")
