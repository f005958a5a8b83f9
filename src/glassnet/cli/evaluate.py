"""`glassnet evaluate`."""

from typing import Any

from glassnet.cli.console import note, show, show_json, show_table
from glassnet.cli.options import JSON, MODEL, RATE, TARGET, argument, reads_tables
from glassnet.wording import describe_score, percent

_WIDEST_MATRIX = 30


@reads_tables
def evaluate(
    model_name: str = MODEL,
    data: str = argument("DATA", "Anything that `train` takes."),
    target: str | None = TARGET,
    rate: float | None = RATE,
    as_json: bool = JSON,
    **reading: Any,
) -> None:
    """Score a model, and show which classes it confuses."""
    from glassnet.model import load
    from glassnet.tasks.catalog import examples_for
    from glassnet.training import evaluation, verdict

    model = load(model_name)
    examples, notes = examples_for(model, data, target=target, rate=rate, **reading)
    note(*notes)
    result = evaluation.evaluate(model, examples)
    figures = evaluation.class_figures(result)
    unseen = model.evaluation if result.learned else None
    if as_json:
        show_json(
            {
                result.metric: result.score,
                **({f"unseen_{unseen.metric}": unseen.score} if unseen else {}),
                "baseline": result.baseline,
                "output_scores": result.output_scores,
                **verdict.usable_figures(result),
                "examples": result.examples,
                "classes": [row._asdict() for row in figures],
                "confusion_matrix": result.confusion,
            }
        )
        return

    score = describe_score(result.metric, result.score)
    if result.counted:
        show(f"{result.examples:,} letters: {score}. {verdict.describe_counting(result)[0]}")
        return
    guess = verdict.describe_baseline(result.metric, result.baseline)
    show(f"{result.examples:,} examples: {score}. {guess}")
    if result.output_scores:
        show(verdict.describe_output_scores(result.metric, result.output_scores))
    for sentence in verdict.describe_errors(result):
        show(sentence)
    if not figures:
        return
    show()
    rows = [(f.name, f"{f.examples:,}", percent(f.recall), percent(f.precision)) for f in figures]
    show_table([("class", "examples", "recall", "precision"), *rows])
    if len(figures) > _WIDEST_MATRIX:
        note("The confusion matrix is too wide to print. --json has it.")
        return
    show("\nConfusion matrix: each row is a true class, and each column an answer.")
    matrix = [(name, *row) for name, row in zip(result.classes, result.confusion, strict=True)]
    show_table([("", *result.classes), *matrix])
