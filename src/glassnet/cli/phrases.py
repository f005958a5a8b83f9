"""Networks and scores in words."""

from glassnet.wording import describe_score


def describe_baseline(metric: str, score: float) -> str:
    guess = "commonest answer" if metric == "accuracy" else "mean"
    return f"Always guessing the {guess} would give {describe_score(metric, score)}."


def describe_output_scores(metric: str, scores: dict[str, float]) -> str:
    each = (f"{describe_score(metric, score)} for {name}" for name, score in scores.items())
    return f"That is the mean of {', '.join(each)}."
