"""What a model remembers of its training. None of it holds a training row."""

from pydantic import Field

from glassnet.data.frozen import Frozen


class Epoch(Frozen):
    """Scores are the decoder's metric: accuracy from 0 to 1, or R²."""

    loss: float  # the mean cost of the training examples, as they were met
    seconds: float  # for shuffling, augmenting and learning, but not for scoring
    train_score: float | None = None  # only where the recipe has a tolerance
    validation_score: float | None = None
    test_score: float | None = None


class Evaluation(Frozen):
    """How a model did on some examples."""

    metric: str
    score: float
    baseline: float  # the score of always giving the commonest answer, or the mean
    examples: int
    classes: tuple[str, ...] = ()
    confusion: tuple[tuple[int, ...], ...] = ()  # [true class][predicted class]
    output_scores: dict[str, float] = Field(default_factory=dict)  # of each of several amounts
