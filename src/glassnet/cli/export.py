"""`glassnet export`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glassnet.cli.console import note, progress_bar, show, show_json
from glassnet.cli.options import JSON, MODEL, flag, option, output_option
from glassnet.errors import GlassnetError
from glassnet.files import check_writable, unused_path, write_whole
from glassnet.wording import describe_score, listed

if TYPE_CHECKING:
    from glassnet.model import Model
    from glassnet.nn import Examples

_POOR_AGREEMENT = 0.95


def export(
    model_name: str = MODEL,
    to: str | None = option(
        "scratch, makecode, python, js, c, onnx or json, unless the file's name shows it.",
        "--to",
        metavar="FORMAT",
    ),
    output: Path | None = output_option("A .sb3, .ts, .py, .js, .h, .onnx or .json."),
    int8: bool = flag("--int8", "Use 8-bit integers, for a quarter of the size."),
    strings: bool = option(
        "For Unity Sentis and TensorRT: give ONNX positions in place of names.",
        " /--no-strings",
        default=True,
    ),
    data: str | None = option(
        "Examples on which to check the --int8 model.", "--data", metavar="DATA"
    ),
    as_json: bool = JSON,
) -> None:
    """Write a model for Scratch, MakeCode, Python, JavaScript, C or ONNX."""
    from glassnet.export import formats
    from glassnet.model import load
    from glassnet.tasks.catalog import known_examples
    from glassnet.training.preparation import activation_ranges

    if data is not None and not int8:
        raise GlassnetError("--data is for checking an --int8 export. Add --int8, or leave it out.")
    chosen = formats.choose_format(to, output)
    model = load(model_name)
    output = output or unused_path(Path(formats.file_name(Path(model_name).stem, chosen)))
    check_writable(output, *(Path(name) for name in (model_name, data) if name))

    examples, notes = known_examples(model, data) if int8 else (None, [])
    note(*notes)
    if examples and not model.ranges:  # as after an import
        model = replace(model, ranges=activation_ranges(model.network, examples.inputs))
    content, sizes = formats.export_with_facts(
        model, chosen, int8, strings, output.stem, output.suffix
    )
    facts: dict[str, Any] = {"file": str(output), "format": chosen, "bytes": len(content)} | sizes
    if model.encoder.entry.writing:
        note(
            "A model can repeat the text that it learned. Share it only where you would share that."
        )
    hashed = [c.name for c in model.encoder.fields if c.kind == "category" and c.hashing]
    if hashed and (chosen == "json" or not strings):  # the others take the words themselves
        note(
            f"The file lists the categories of {listed(hashed)} as hashes, in the order of their"
            " words. For the words themselves, train with `--keep COLUMN`."
        )
    if int8:
        facts |= _agreement(model, examples)
    write_whole(output, content)
    if as_json:
        show_json(facts)
        return
    show(f"Wrote {output} ({len(content):,} bytes).")
    _show_interface(facts)
    if int8:
        _show_agreement(facts, model.decoder.metric)


def _agreement(model: "Model", examples: "Examples | None") -> dict[str, Any]:
    from glassnet.export.agreement import measure_agreement

    metric = model.decoder.metric
    with progress_bar("Comparing with the original") as update:
        result = measure_agreement(model, examples, update)
    return {
        "agreement": result.fraction,
        "examples": result.examples,
        "made_up_examples": examples is None,
        metric: result.int8_score,
        f"original_{metric}": result.original_score,
    }


def _show_interface(facts: dict[str, Any]) -> None:
    if facts["format"] == "onnx":
        for side in ("inputs", "outputs"):
            show(f"{side.capitalize()}:")
            for value in facts[side]:
                shape = ", ".join(map(str, value["shape"]))
                show(f"  {value['name']!r}: {value['type']} [{shape}]")
        if any(value["type"] == "string" for value in facts["inputs"] + facts["outputs"]):
            note("Unity Sentis and TensorRT have no strings. For them, add `--no-strings`.")
        return
    for line in facts.get("usage", ()):
        show(line)
    if facts["format"] != "c":
        return
    show(
        f"It needs {facts['flash_bytes']:,} bytes of flash for its constants,"
        f" and {facts['ram_bytes']:,} of RAM."
    )
    show(f"Call {facts['function']}(), as in the example at the top of the file.")


def _show_agreement(facts: dict[str, Any], metric: str) -> None:
    from glassnet.export.agreement import CLOSE_ENOUGH

    show(
        f"In 8 bits, its parameters take {facts['parameter_bytes']:,} bytes,"
        f" down from {facts['float_parameter_bytes']:,}."
    )
    if not facts["int8_activations"]:
        show("Its activations stay in floats, since its table had outliers too far out for 8 bits.")
    kind = "made-up inputs" if facts["made_up_examples"] else "examples"
    closeness = f", to within {CLOSE_ENOUGH:.0%} of the target's spread," if metric == "r2" else ""
    show(
        f"It agrees with the original{closeness}"
        f" on {facts['agreement']:.2%} of {facts['examples']:,} {kind}."
    )
    if facts["made_up_examples"]:
        note("A model keeps no training rows. Add `--data DATA` to compare on real ones.")
    else:
        scores = (describe_score(metric, facts[key]) for key in (metric, f"original_{metric}"))
        show("It has {}, and the original has {}.".format(*scores))
    if facts["agreement"] < _POOR_AGREEMENT:
        note("This model loses a lot in 8 bits. If there is room, export it without --int8.")
