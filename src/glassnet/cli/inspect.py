"""`glassnet inspect`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from glassnet.cli.console import note, show, show_json, show_table
from glassnet.cli.options import JSON, MODEL, RATE, TARGET, option, output_option, reads_tables
from glassnet.errors import GlassnetError
from glassnet.wording import describe_score

if TYPE_CHECKING:
    from glassnet.explain.findings import Findings


@reads_tables
def inspect(
    model_name: str = MODEL,
    folder: Path | None = output_option("Draw the figures in this folder.", metavar="DIR"),
    data: str | None = option(
        "Examples to try it on: anything that `evaluate` takes. Built-in data is found.",
        "--data",
        metavar="DATA",
    ),
    target: str | None = TARGET,
    rate: float | None = RATE,
    as_json: bool = JSON,
    **reading: Any,
) -> None:
    """Show a model's layers, weights and mistakes."""
    from glassnet.explain.findings import examine
    from glassnet.model import load
    from glassnet.tasks.catalog import known_examples

    model = load(model_name)
    examples, notes = known_examples(model, data, target=target, rate=rate, **reading)
    note(*notes)
    if folder is not None:
        _make_folder(folder)
    findings, files = examine(model, examples), []
    if not as_json:
        _show_findings(findings)
    if folder is None:
        note("Add `-o DIR` to draw the weights, the learning curves and the mistakes.")
    else:
        from glassnet.explain.report import write_report

        files = write_report(findings, folder, Path(model_name).stem, lambda p: note(f"Drew {p}"))
        if examples is None and (model.encoder.takes_pixels or model.decoder.quantities):
            note("A model keeps no examples. Add `--data DATA` to see the hardest ones.")
        if any(field.kind == "category" and field.lacks_words for field in model.encoder.fields):
            note("Categories such as #k3f9 are hashes. `--data` with their table shows the words.")
    if as_json:
        show_json(_document(findings) | {"files": [str(file) for file in files]})
    elif files:
        show(f"\nOpen {files[-1]} to see all {len(files) - 1} figures.")


def _make_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise GlassnetError(f"{folder} is a file. Name a folder for the figures after -o.")
    folder.mkdir(parents=True, exist_ok=True)


def _show_findings(findings: "Findings") -> None:
    from glassnet.explain.summary import HEADINGS, layer_rows

    network, result = findings.model.network, findings.evaluation
    rows = [row.cells() for row in layer_rows(network)]
    show_table([HEADINGS, *rows, ("total", "", "", f"{network.parameters:,}")], text_columns=2)
    if result:
        which = "letters" if result.counted else "examples"
        which += "" if findings.examples else " held out in training"
        show(f"\nOn {result.examples:,} {which}: {describe_score(result.metric, result.score)}.")
    for question, verdict in findings.verdicts().items():
        show(f"\n{question}\n{textwrap.fill(verdict, 80)}")


def _document(findings: "Findings") -> dict[str, object]:
    from glassnet.explain.summary import layer_rows

    network = findings.model.network
    document: dict[str, object] = {
        "parameters": network.parameters,
        "input_shape": network.input_shape,
        "layers": [
            row._asdict() | {"parameters": row.parameters} for row in layer_rows(network)[1:]
        ],
    }
    if result := findings.evaluation:
        document |= {result.metric: result.score, "examples": result.examples}
    if edges := findings.edges:
        document["edges"] = {"footprints": edges.footprints.tolist(), "fits": edges.fits.tolist()}
    if parts := findings.parts:
        document["loops"] = {
            "parts": parts.names,
            "overall": parts.overall.tolist(),
            "within_digit": parts.within_digit.tolist(),
            "named": parts.named,
        }
    return document
