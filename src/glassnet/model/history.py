"""What a model remembers of its training. None of it holds a training row."""

from pydantic import Field

from glassnet.data.frozen import Frozen
from glassnet.displayable import Displayable
from glassnet.wording import counted, describe_score


class Epoch(Frozen):
    """Scores are the decoder's metric: accuracy from 0 to 1, R², or a text's loss."""

    loss: float  # the mean cost of the training examples, as they were met
    seconds: float  # for shuffling, augmenting and learning, but not for scoring
    train_score: float | None = None  # only where the recipe has a tolerance
    validation_score: float | None = None
    test_score: float | None = None


class History(tuple[Epoch, ...], Displayable):
    def __repr__(self) -> str:
        if not self:
            return "<History: no epochs>"
        effort = f"{counted(len(self), 'epoch')} in {sum(epoch.seconds for epoch in self):.2f} s"
        return f"<History: {effort}, loss {self[0].loss:.4g} to {self[-1].loss:.4g}>"


class TypicalError(Frozen):
    """How far answers are from the truth, either way, in the target's own units."""

    mean: float
    median: float
    unit: str = ""


class Evaluation(Frozen, Displayable):
    """How a model did on some examples."""

    metric: str
    score: float
    baseline: float  # the score of always giving the commonest answer, or the mean
    examples: int
    between: float | None = None  # of a series: the score between its rows, and not after them
    learned: float = 0.0  # about what share of these examples the model had learned
    counted: int = 0  # for a text, the baseline counts runs of up to this many letters
    classes: tuple[str, ...] = ()
    confusion: tuple[tuple[int, ...], ...] = ()  # [true class][predicted class]
    output_scores: dict[str, float] = Field(default_factory=dict)  # of each of several amounts
    errors: dict[str, TypicalError] = Field(default_factory=dict)  # of each amount

    def __repr__(self) -> str:
        score, guess = (describe_score(self.metric, each) for each in (self.score, self.baseline))
        noun, rival = ("letter", "counting") if self.counted else ("example", "guessing")
        noun = f"learned {noun}" if self.learned >= 0.5 else noun
        return f"<Evaluation: {score} on {counted(self.examples, noun)}; {rival} has {guess}>"

    __str__ = __repr__
