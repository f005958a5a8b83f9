"""Networks and scores in words."""


def describe_score(metric: str, score: float) -> str:
    return f"accuracy {score:.2%}" if metric == "accuracy" else f"R² {score:.3f}"


def describe_baseline(metric: str, score: float) -> str:
    guess = "commonest answer" if metric == "accuracy" else "mean"
    return f"Always guessing the {guess} would give {describe_score(metric, score)}."
