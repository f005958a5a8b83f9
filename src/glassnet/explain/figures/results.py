"""How a model learned, and where it still goes wrong."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from glassnet.data.targets.decoders import NumberDecoder
from glassnet.explain.answers import evidence, hardest_examples
from glassnet.explain.figures import style
from glassnet.explain.figures.style import Page, Tiles
from glassnet.model import Model
from glassnet.model.history import Epoch, Evaluation
from glassnet.nn import Array, Examples
from glassnet.nn.arrays import as_floats
from glassnet.wording import counted

_MOST_CLASSES = 30
_MOST_POINTS = 5_000
_MOST_QUANTITIES = 12
_RIGHT = LinearSegmentedColormap.from_list("right", ["white", style.TEAL])
_WRONG = LinearSegmentedColormap.from_list("wrong", ["white", style.AMBER])


def curves_page(history: Sequence[Epoch], metric: str) -> Page:
    scores = {
        "training": ([epoch.train_score for epoch in history], style.VIOLET),
        "validation": ([epoch.validation_score for epoch in history], style.AMBER),
        "test": ([epoch.test_score for epoch in history], style.TEAL),
    }
    scores = {name: curve for name, curve in scores.items() if None not in curve[0]}
    seconds = sum(epoch.seconds for epoch in history)
    caption = (
        "The loss is how wrong the network was as it met the training examples. This run took"
        f" {counted(len(history), 'epoch')}, in {seconds:,.2f} seconds."
    )
    page = style.new_page("learning-curves", "Learning curves", caption, 3.4)
    panels = page.figure.subplots(1, 2 if scores else 1, squeeze=False)[0]
    losses = [epoch.loss for epoch in history]
    _draw_curve(panels[0], losses, f"training: {losses[-1]:.3g}", style.VIOLET)
    panels[0].set(title="Loss", ylim=(0, None))
    for name, (values, colour) in scores.items():
        last = f"{values[-1]:.2%}" if metric == "accuracy" else f"{values[-1]:.3f}"
        _draw_curve(panels[1], values, f"{name}: {last}", colour)
        panels[1].set_title("R²" if metric == "r2" else metric.capitalize())
        if metric == "accuracy":
            panels[1].yaxis.set_major_formatter(PercentFormatter(1))
    for axes, corner in zip(panels, ("upper right", "lower right"), strict=False):
        axes.legend(loc=corner)
    return page


def _draw_curve(axes: Axes, values: Sequence[float | None], name: str, colour: str) -> None:
    epochs, marker = np.arange(len(values)) + 1, "o" if len(values) <= 40 else ""
    axes.plot(epochs, np.array(values), marker=marker, markersize=3.5, color=colour, label=name)
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    axes.set_xlabel("epoch")
    axes.grid(True)


def confusion_page(evaluation: Evaluation) -> Page:
    counts = np.array(evaluation.confusion)
    mistakes = counts - np.diag(np.diag(counts))
    kept = np.sort(np.argsort(-(mistakes + mistakes.T).sum(axis=0), kind="stable")[:_MOST_CLASSES])
    caption = (
        f"{evaluation.score:.2%} of {evaluation.examples:,} examples were answered rightly."
        " Right answers are green. Mistakes are amber, on a scale of their own."
        + style.shown_of(len(kept), len(counts), "classes", "most confused")
    )
    is_right = np.eye(len(kept), dtype=bool)
    recall = np.diag(counts) / np.maximum(counts.sum(axis=1), 1)
    counts, mistakes = counts[np.ix_(kept, kept)], mistakes[np.ix_(kept, kept)]
    colours = _WRONG(mistakes / max(mistakes.max(), 0.025 * counts.max(), 1))
    colours[is_right] = _RIGHT(recall[kept])

    names = [style.label(evaluation.classes[i], 22) for i in kept]
    longest = max(map(len, names))
    is_slanted = longest > 50 / len(kept) or (len(kept) > 10 and longest > 2)
    height = min(2.2 + 0.42 * len(kept), 8.5) + is_slanted
    page = style.new_page("confusion-matrix", "Confusion matrix", caption, height)
    axes = page.figure.subplots()
    axes.imshow(colours)
    size = min(10, 480 / len(kept) / max(len(f"{counts.max():,}"), 2))
    for row, column in np.argwhere(counts):
        is_dark = row == column and recall[kept[row]] > 0.6
        style.write_in_cell(axes, column, row, f"{counts[row, column]:,}", size, is_dark)
    axes.set_xticks(range(len(kept)), names, color=style.INK)
    if is_slanted:
        for text in axes.get_xticklabels():
            text.set(rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(kept)), names, color=style.INK)
    axes.set(xlabel="the model's answer", ylabel="the right answer")
    axes.tick_params(length=0, pad=6)
    axes.spines[:].set_visible(True)
    return page


def hardest_page(model: Model, examples: Examples) -> Page:
    """For pictures in classes."""
    hardest, names = hardest_examples(model, examples, 32), model.decoder.output_names()
    shares = model.decoder.probabilities(hardest.outputs)
    labels = []
    for target, row in zip(np.asarray(examples.targets)[hardest.rows], shares, strict=True):
        truth, answer = (style.label(names[i], 12) for i in (target, row.argmax()))
        joint = " " if len(truth + answer) < 8 else "\n"
        labels.append(f"{truth}{joint}→ {answer}\n{min(row.max(), 0.999):.1%} sure")
    tiles = Tiles(as_floats(np.asarray(examples.inputs)[hardest.rows]), 8, style.GREY, labels)
    caption = (
        f"Of {len(examples):,} examples, these gave the right answer the least probability."
        " Under each are its label → the model's answer."
    )
    return style.tiles_page("hardest", "The hardest examples", caption, {"": tiles})


def evidence_page(model: Model, examples: Examples) -> Page:
    """For the first picture of each of the first classes."""
    inputs, names = np.asarray(examples.inputs), model.decoder.output_names()
    rows = np.unique(np.asarray(examples.targets), return_index=True)[1][:10]
    pictures, average = as_floats(inputs[rows]), as_floats(inputs[:1000]).mean(axis=0)
    answers = model.outputs(pictures).argmax(axis=1)
    credits = [
        evidence(model.network, picture, answer, blank=average).sum(axis=-1)
        for picture, answer in zip(pictures, answers, strict=True)
    ]
    labels = [f"→ {style.label(names[answer], 12)}" for answer in answers]
    columns, scaled = max(len(rows), 6), style.unit_scaled(np.array(credits))
    sections = {
        "The picture": Tiles(pictures, columns, style.GREY),
        "The evidence for the model's answer": Tiles(scaled, columns, style.SIGNED, labels),
    }
    caption = (
        "Blue pixels argue for the answer, and red ones against it. Each is judged by how it"
        " differs from the average picture, so a missing stroke can be evidence too."
    )
    return style.tiles_page("evidence", "For and against", caption, sections)


def predictions_page(quantities: Sequence[NumberDecoder], outputs: Array, targets: Array) -> Page:
    every, shown = len(targets) // _MOST_POINTS + 1, quantities[:_MOST_QUANTITIES]
    caption = (
        f"Each dot is one of {len(targets):,} examples. The hardest are furthest from the line."
        + style.shown_of(len(shown), len(quantities), "outputs")
    )
    columns = min(len(shown), 3)
    rows = math.ceil(len(shown) / columns)
    height = rows * min(5.5, 9 / columns)
    page = style.new_page("predictions", "Predicted against actual", caption, height)
    for i, decoder in enumerate(shown):
        axes, name = page.figure.add_subplot(rows, columns, i + 1), style.label(decoder.name)
        actual = decoder.decode_targets(targets[::every, [i]])
        predicted = decoder.decode(outputs[::every, [i]])
        axes.scatter(actual, predicted, 14, style.TEAL, alpha=0.55, linewidths=0)
        ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
        axes.plot(ends, ends, color=style.MUTED, linewidth=0.8)
        axes.set(xlabel=f"actual {name}", ylabel=f"predicted {name}", aspect="equal")
        axes.set_title(f"R² {decoder.score(outputs[:, [i]], targets[:, [i]]):.3f}")
        axes.grid(True)
    return page
