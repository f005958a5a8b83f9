"""A score in sentences. The command line and the lab both show these."""

from glassnet.data.dataset import Dataset
from glassnet.model.history import Evaluation
from glassnet.training.evaluation import class_figures
from glassnet.wording import describe_score, listed

_UNEVEN = 2  # times as many examples in the commonest class as in the rarest
_MANY_MISSED = 0.2
_MUCH = 0.1


def describe_baseline(metric: str, score: float) -> str:
    guess = "commonest answer" if metric == "accuracy" else "mean"
    return f"Always guessing the {guess} would give {describe_score(metric, score)}."


def describe_counting(result: Evaluation) -> list[str]:
    """How a network that writes did, against a table of counts."""
    lead = round(result.baseline, 3) - round(result.score, 3)
    what = f"Counting runs of up to {result.counted} letters, with no network,"
    if result.counted == 1:
        what = "Guessing each letter by how common it is, blind to the letters before,"
    winner = f"{'The network' if lead > 0 else 'Counting'} wins, by {abs(lead):.3f}."
    return [
        f"A loss is in nats for each letter, and lower is better. {what} gives"
        f" {result.baseline:.3f}.",
        winner if lead else "It is a draw.",
    ]


def describe_output_scores(metric: str, scores: dict[str, float]) -> str:
    each = (f"{describe_score(metric, score)} for {name}" for name, score in scores.items())
    return f"That is the mean of {', '.join(each)}."


def describe_test(result: Evaluation, dataset: Dataset | None) -> str:
    """The score, and what it was measured on."""
    score, folds = describe_score(result.metric, result.score), dataset.folds if dataset else ()
    if result.counted:
        return f"Test {score} on {result.examples:,} unseen letters."
    if dataset and dataset.split and dataset.split.kind == "time":
        return f"Test {score} on the latest {result.examples:,} examples."
    if len(folds) > 1:
        return f"Test {score}, cross-validated in {len(folds)} folds."
    return f"Test {score} on {result.examples:,} unseen examples."


def describe_result(result: Evaluation, dataset: Dataset | None) -> list[str]:
    if result.counted:
        return [describe_test(result, dataset), *describe_counting(result)]
    several = [describe_output_scores(result.metric, result.output_scores)]
    return [
        describe_test(result, dataset),
        *describe_between(result),
        *(several if result.output_scores else []),
        describe_baseline(result.metric, result.baseline),
        *describe_errors(result),
        *describe_recalls(result),
    ]


def describe_between(result: Evaluation) -> list[str]:
    """A model of a series may fill its gaps well, and yet be unable to carry it on."""
    if result.between is None or abs(result.between - result.score) < _MUCH:
        return []
    return [
        "That is its score after the rows that it learned, as for a forecast. Between them, as for"
        f" filling gaps, it has {describe_score(result.metric, result.between)}."
    ]


def describe_errors(result: Evaluation) -> list[str]:
    return [
        f"Typical error: an answer for {name} is off by {_amount(error.mean, error.unit)} on"
        f" average, and half of them by less than {_amount(error.median, error.unit)}."
        for name, error in result.errors.items()
    ]


def describe_recalls(result: Evaluation) -> list[str]:
    """Where classes are uneven, accuracy can hide a rare one that is mostly missed."""
    figures = sorted((f for f in class_figures(result) if f.examples), key=lambda f: f.examples)
    if not figures or figures[-1].examples < _UNEVEN * figures[0].examples:
        return []
    each = [f"{f.name} {f.recall:.0%} of {f.examples:,}" for f in figures]
    sentences = [
        f"The classes are uneven. Recall, the share of each that is found: {listed(each)}."
    ]
    if (missed := 1 - (figures[0].recall or 0)) >= _MANY_MISSED:
        sentences.append(f"So {missed:.0%} of the rarest class, {figures[0].name}, is missed.")
    return sentences


def usable_figures(result: Evaluation) -> dict[str, object]:
    """The same for JSON. With several amounts, `typical_error` has one for each name."""
    means = {name: error.mean for name, error in result.errors.items()}
    more = {} if result.between is None else {f"between_{result.metric}": result.between}
    more |= {"learned": result.learned} if result.learned else {}
    if means:
        return {**more, "typical_error": means if len(means) > 1 else next(iter(means.values()))}
    return {**more, "recall": {figures.name: figures.recall for figures in class_figures(result)}}


def _amount(value: float, unit: str) -> str:
    if unit == "%":
        return f"{100 * value:.3g} percentage points"
    if unit.startswith("h:m"):
        minutes, seconds = divmod(round(value * 3600), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * (unit == "h:m:s")
    return f"{value:,.0f} {unit}".strip() if value >= 100 else f"{value:.3g} {unit}".strip()
