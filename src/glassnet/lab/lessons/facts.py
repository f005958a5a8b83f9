"""The numbers on worksheets and teacher's pages, measured on the lessons' own models."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from glassnet.explain.findings import PROBE_DIGITS
from glassnet.explain.textbook import second_layer_parts
from glassnet.kinds.recordings.reader import SAMPLE, read_recordings, recordings_dataset
from glassnet.lab.lessons import experiments
from glassnet.lab.lessons.experiments import fare_cost, groups, percent_right
from glassnet.lab.lessons.lesson import FACTS
from glassnet.lab.state.text import TextWorkspace
from glassnet.model import Model, shipped
from glassnet.tasks.recipes.defaults import recipe_for
from glassnet.training.evaluation import evaluate
from glassnet.training.trainer import Trainer

Facts = dict[str, str]

_RATES = {"small": 0.005, "good": 0.05, "large": 0.25}
_FIRST_WEIGHT = 1.0
_PARTS = {"upper": "upper loop", "lower": "lower loop", "line": "long line"}


def measure(names: Iterable[str]) -> Facts:
    wanted = set(names)
    found = (_MEASURES[group]() for group, members in FACTS.items() if wanted & set(members))
    return {name: text for facts in found for name, text in facts.items() if name in wanted}


def slope() -> Facts:
    facts = {f"cost_{weight}": _number(fare_cost(weight)[0]) for weight in range(7)}
    facts["gradient_1"] = _number(fare_cost(_FIRST_WEIGHT)[1], 2)
    at_0, at_1 = fare_cost(0)[1], fare_cost(1)[1]
    best = at_0 / (at_0 - at_1)  # the gradient is a straight line, and this is where it is 0
    for name, rate in _RATES.items():
        weight = _FIRST_WEIGHT
        for step in range(1, 11):
            weight -= rate * fare_cost(weight)[1]
            facts[f"{name}_{step}"] = _number(weight, 2)
    return facts | {"best_weight": _number(best, 2), "least_cost": _number(fare_cost(best)[0], 2)}


def xor() -> Facts:
    return _size_and_rounds("xor")


def counter() -> Facts:
    model, rows = _trained("counter"), 2**experiments.BOXES
    outputs = model.predict_proba([[int(box < 3) for box in range(experiments.BOXES)]])[0]
    facts = {f"three_{name}": _number(a, 2) for name, a in zip("abcdefg", outputs, strict=True)}
    facts |= {"counter_rows": str(rows), "counter_cells": str(rows * len(outputs))}
    return facts | _size_and_rounds("counter")


@cache
def digits() -> Facts:
    facts, test = {}, experiments.test_digits()
    probe = test.take(np.arange(PROBE_DIGITS))
    # Counting strokes, as `inspect` does too, would take a browser minutes.
    for name, model in (("parts", shipped("parts")), ("ordinary", shipped("textbook"))):
        found = second_layer_parts(model.network, probe.inputs, probe.targets, model.recipe.parts)
        facts[f"{name}_score"] = f"{evaluate(model, test).score:.1%}"
        facts[f"{name}_detectors"] = f"{found.detectors.sum()}/{len(found.detectors)}"
    network, names = shipped("parts").network, shipped("parts").recipe.parts
    for digit in (1, 6, 8, 9):
        steps = network.forward(test.inputs[test.targets == digit])
        typical = dict(zip(names, np.median(steps[network.weighted[1]].a, axis=0), strict=False))
        facts |= {f"{short}_{digit}": _number(typical[part]) for short, part in _PARTS.items()}
    return facts | {"parts_parameters": f"{network.parameters:,}", "parts_named": str(len(names))}


def by_heart() -> Facts:
    facts: Facts = {}
    for count in (20, 200, 2000):
        learned, tested = (_percent(f"digits_{count}", group) for group in ("learned", "tested"))
        scores = {"learned": learned, "tested": tested, "gap": learned - tested}
        facts |= {f"{name}_{count}": f"{score}%" for name, score in scores.items()}
    return facts


def bias() -> Facts:
    facts = {
        f"{short}_{side}": f"{_percent(name, f'leaning_{side}')}%"
        for short, name in (("biased", "leaning_right"), ("mixed", "leaning_both"))
        for side in ("left", "right")
    }
    model, test = _trained("marked"), groups("marked")["tested"]
    is_seven = test.targets == experiments.MARKED_DIGIT
    answers = model.outputs(experiments.with_mark(test.inputs[~is_seven])).argmax(axis=1)
    return facts | {
        "marked_learned": f"{_percent('marked', 'learned')}%",
        "marked_fooled": f"{(answers == experiments.MARKED_DIGIT).mean():.0%}",
        "marked_sevens": f"{percent_right(model, test.take(np.flatnonzero(is_seven)))}%",
    }


@cache
def gestures() -> Facts:
    dataset = recordings_dataset(read_recordings(SAMPLE))
    model = Trainer(dataset, recipe_for(dataset)).finish()
    assert model.evaluation
    return {
        "gesture_recordings": str(len(dataset.train)),
        "gesture_features": str(model.network.input_shape[0]),
        "gesture_parameters": f"{model.network.parameters:,}",
        "gesture_score": f"{model.evaluation.score:.0%}",
    }


def words() -> Facts:
    book, model = TextWorkspace(name="words/alice/ready").text.lower(), shipped("alice")
    assert model.evaluation
    return {
        "after_th": f"{book.count('th'):,}",
        "after_th_e": f"{book.count('the'):,}",
        "chance_th_e": f"{book.count('the') / book.count('th'):.0%}",
        "alice_letters": f"{len(book):,}",
        "alice_weights": f"{model.network.parameters:,}",
        "alice_network": _number(model.evaluation.score, 2),
        "alice_counting": _number(model.evaluation.baseline or 0, 2),
    }


_MEASURES: dict[str, Callable[[], Facts]] = {
    function.__name__: function
    for function in (slope, xor, counter, digits, by_heart, bias, gestures, words)
}


@cache
def _trained(name: str) -> Model:
    return Trainer(*experiments.experiment(name)).finish()


def _percent(name: str, group: str) -> int:
    return percent_right(_trained(name), groups(name)[group])


def _size_and_rounds(name: str) -> Facts:
    model = _trained(name)
    parameters, rounds = model.network.parameters, len(model.history)
    return {f"{name}_parameters": str(parameters), f"{name}_rounds": str(rounds)}


def _number(value: float, decimals: int = 1) -> str:
    return f"{value:.{decimals}f}".replace("-", "\N{MINUS SIGN}")
