"""Giving a model input: `glassnet predict`, `press` and `generate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from glassnet.cli.console import note, show, show_json
from glassnet.cli.options import (
    JSON,
    MODEL,
    RATE,
    argument,
    flag,
    option,
    output_option,
    reads_tables,
)
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, write_whole
from glassnet.notes import Note

if TYPE_CHECKING:
    from glassnet.tasks.predictions import Predictions

_NOT_CSV = (".xlsx", ".xls", ".ods", ".json", ".safetensors")


@reads_tables
def predict(
    model_name: str = MODEL,
    inputs: list[str] = argument(
        "INPUT...",
        "A table or .npz file; pictures, sounds or recordings, or folders of them; or rows"
        " such as 1,0,1 or size=3,colour=red.",
    ),
    output: Path | None = output_option("A CSV or TSV file for the rows and their answers."),
    rate: float | None = RATE,
    timeline: bool = flag("--timeline", "List what happens when, in a long sound or recording."),
    as_json: bool = JSON,
    **reading: Any,
) -> None:
    """Give a model some input, and print its answers."""
    from glassnet.model import load
    from glassnet.tasks.answers import answer_typed, names_a_file

    files = [Path(text) for text in inputs if names_a_file(text)]
    if output:
        _check_output(output, Path(model_name), *files)
    model = load(model_name)
    own = {name: value for name, value in (("rate", rate), ("timeline", timeline)) if value}
    if own and "window" not in (kind := model.encoder.entry).options:
        raise GlassnetError(f"--{next(iter(own))} does not apply to {kind.noun}. Leave it out.")
    answers, notes = answer_typed(model, [] if files else inputs)
    note(*notes)
    if not files and not output:
        _show(answers, as_json)
        return

    from glassnet.tasks.options import DataOptions
    from glassnet.tasks.predictions import listing, predict_files

    if files:
        options = DataOptions(**reading, own=own)
        predictions = predict_files(model, [Path(text) for text in inputs], options)
    else:
        predictions = listing("input", inputs, answers)
    _deliver(predictions, output, as_json)


def press(
    model_name: str = MODEL,
    buttons: list[str] = argument("BUTTON...", "up, down or hold."),
    start: int = option("The digit shown at first, from 0 to 9.", default=0, min=0, max=9),
    as_json: bool = JSON,
) -> None:
    """Press the buttons of a network from `train register`."""
    from glassnet.data.targets.segments import draw_display, symbol_for
    from glassnet.kinds.numbers import logic
    from glassnet.model import load

    displays = [outputs > 0.5 for outputs in logic.press(load(model_name), buttons, start)]
    if as_json:
        show_json([symbol_for(bits) for bits in displays])
    else:
        show(" ".join(symbol_for(bits) for bits in displays))
        show(draw_display(displays[-1]))


def generate(
    model_name: str = argument("MODEL", "A model of a text, or `alice` or `names`."),
    prompt: str = option("The start, for it to go on from.", default="", metavar="TEXT"),
    temperature: float = option(
        "0 always takes the likeliest letter. Higher is wilder.", default=0.8
    ),
    count: int | None = option("How many samples: 1, or 10 for a list."),
    length: int | None = option("Letters to add: 400, or to an item's end."),
    seed: int | None = option("The same seed gives the same samples."),
    as_json: bool = JSON,
) -> None:
    """Write text, a letter at a time, like that which a model learned."""
    from glassnet.model import load

    model = load(model_name)
    samples = model.generate(prompt, temperature=temperature, count=count, length=length, seed=seed)
    notes = model.encoder.entry.part("writing").notes_on(model, prompt)
    if as_json:
        show_json({"samples": samples, "notes": notes})
    else:
        show(("\n\n---\n\n" if any("\n" in text for text in samples) else "\n").join(samples))


def _check_output(output: Path, *inputs: Path) -> None:
    if output.suffix.lower() in _NOT_CSV:
        raise GlassnetError(f"Predictions are written as CSV or TSV. Try -o {output.stem}.csv.")
    check_writable(output, *inputs)


def _deliver(predictions: "Predictions", output: Path | None, as_json: bool) -> None:
    answers = predictions.answers
    errors = [answer["error"] for answer in answers if "error" in answer]
    if len(errors) == len(answers) == 1:
        raise GlassnetError(errors[0])
    note(*predictions.notes, *(Note("Error: ", error) for error in errors))
    if output:
        write_whole(output, predictions.to_csv("\t" if output.suffix.lower() == ".tsv" else None))
        note(f"Saved {output}")
    if as_json or (not output and "file" in answers[0]):
        _show(answers, as_json)
    elif not output:
        show(predictions.to_csv().decode("utf-8-sig").removesuffix("\n"))
    if errors:
        raise typer.Exit(2)


def _show(answers: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        show_json(answers)
        return
    are_several = len({answer.get("file") for answer in answers}) > 1
    for answer in answers:
        if "error" not in answer:
            when = f"{answer['start']:.2f} to {answer['end']:.2f} s: " if "end" in answer else ""
            show(f"{answer.get('file')}: " * are_several + when + _in_words(answer))


def _in_words(answer: dict[str, Any]) -> str:
    from glassnet.data.targets.segments import draw_display

    prediction = answer["prediction"]
    if "display" in answer:
        bits = "".join(map(str, prediction))
        return f"{draw_display(prediction)}\n{answer['display']} (segments a to g: {bits})"
    if "outputs" in answer:
        outputs = ", ".join(f"{output:.4f}" for output in answer["outputs"])
        return f"{','.join(map(str, prediction))} (output {outputs})"
    if "amounts" in answer:
        return ", ".join(f"{name} = {amount:.7g}" for name, amount in answer["amounts"].items())
    if answer.get("unfamiliar"):
        return f"unfamiliar: unlike anything that it learned (its best guess is {prediction})"
    if "confidence" in answer:
        return f"{prediction} ({answer['confidence']:.1%} sure)"
    return f"{prediction:.7g}"
