"""What to tell the user of a run that did not go well. It follows from what was measured."""

import math
from collections.abc import Callable

from glassnet.model.history import Evaluation
from glassnet.nn import Network
from glassnet.notes import Note, Option
from glassnet.wording import describe_score

_EPOCHS, _LAYERS = Option("epochs"), Option("layers")
_ONLY_VALIDATION = "It learned all that it was shown. The wrong patterns were kept for validation."
_LINEAR = "With no hidden layer, or only linear ones, each output can draw just one straight line."
_STILL_WRONG = Note(
    "Some patterns are still wrong. Try more ", _EPOCHS, " or larger ", _LAYERS, "."
)
_GUESSING = "That is no better than guessing"
_NO_CLUE = (
    f"{_GUESSING}, however long or strongly it trains. The inputs seem to hold too little clue to"
    " the answer. Other inputs, or more examples, may help."
)
_MEMORISED = 0.25  # of the way from guessing to a perfect score


def on_patterns(network: Network, result: Evaluation, solved: bool) -> tuple[str, ...]:
    """For a truth table, of which every row must be right."""
    if result.score == 1:
        return ()
    if solved:
        return (_ONLY_VALIDATION,)
    return (_LINEAR, _STILL_WRONG) if network.is_linear else (_STILL_WRONG,)


def on_score(
    result: Evaluation, on_learned: Callable[[], Evaluation], was_tuned: bool, remedy: str = ""
) -> tuple[str, ...]:
    """`result` is on held-out examples. `on_learned` scores those that were learned."""
    baseline, room = result.baseline, 1 - result.baseline
    if result.counted or not room:
        return ()
    luck = min(1.5 * math.sqrt(baseline * room / result.examples), room / 5)
    if max(result.score, result.between or -math.inf) > baseline + max(luck, 0.01 * room):
        return ()
    if remedy:
        return (Note(f"{_GUESSING}. ", remedy),)
    if was_tuned:
        return (_NO_CLUE,)
    learned = on_learned()
    score = f"{describe_score(learned.metric, learned.score)} on the examples that it learned"
    if learned.score > learned.baseline + _MEMORISED * (1 - learned.baseline):
        said = f"{_GUESSING}, though it has {score}. That is overfitting. Try fewer "
        return (Note(said, _EPOCHS, ", more ", Option("weight_decay"), ", or more examples."),)
    said = f"{_GUESSING}, and it has only {score}. That is underfitting. Try a lower "
    doubt = ". If that does not help, the inputs may hold no clue to the answer."
    return (Note(said, Option("learning_rate"), " or more ", _EPOCHS, doubt),)
