"""The network as a whole: its layers, and its wiring."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.offsetbox import AnnotationBbox, OffsetImage

from glassnet.explain.figures import style
from glassnet.explain.figures.style import Page
from glassnet.explain.passes import sources
from glassnet.explain.summary import HEADINGS, layer_rows
from glassnet.explain.textbook import weight_pictures
from glassnet.model import Model
from glassnet.nn import Add, Array, Network

_MOST_ROWS = 60
_WIDEST_WIRING = 64  # neurons in a layer
_WIDEST_WITH_PICTURES = 24
_DEEPEST_WIRING = 10

Point = tuple[float, float]


def layers_page(network: Network) -> Page:
    every_row = layer_rows(network)
    rows, weights = every_row[:_MOST_ROWS], sum(row.weights for row in every_row)
    caption = (
        f"{network.parameters:,} parameters: {weights:,} weights and"
        f" {network.parameters - weights:,} biases."
        + style.shown_of(len(rows) - 1, len(network.layers), "layers")
    )
    page = style.new_page("layers", "The layers", caption, 0.34 * (len(rows) + 1))
    axes, largest = page.figure.subplots(), max(row.parameters for row in every_row)
    lefts = (0, 0.1, 0.5, 0.62)
    for left, heading in zip(lefts, HEADINGS, strict=True):
        axes.text(left, 0, heading.title(), va="center", color=style.MUTED, size=8.5)
    for line, row in enumerate(rows, start=1):
        colour = style.INK if row.parameters else style.MUTED
        for left, text in zip(lefts[:-1], row.cells(), strict=False):
            axes.text(left, line, text, va="center", color=colour)
        axes.axhline(line - 0.5, color=style.FAINT, linewidth=0.6)
        if row.parameters:
            length = max(0.28 * row.parameters / largest, 0.002)
            axes.barh(line, length, 0.55, left=lefts[-1], color=style.TEAL)
            axes.text(lefts[-1] + length + 0.01, line, f"{row.parameters:,}", va="center")
    for line, layer in enumerate(network.layers[: len(rows) - 1], start=2):
        if isinstance(layer, Add):
            _draw_shortcut(axes, (-0.004, line - 1 - layer.back), (-0.004, line), 0.5 / layer.back)
    axes.set(xlim=(0, 1), ylim=(len(rows) + 0.5, -0.5))
    axes.set_axis_off()
    return page


def wiring_page(model: Model) -> Page | None:
    """Every weight as a line, if there are few enough. Pictures stand in for those from pixels."""
    network, names = model.network, model.encoder.input_names()
    feeding = sources(network)
    columns = [-1, *feeding][0 if names else 1 :]  # positions of layers
    if not network.is_dense or not 0 < len(columns) - 1 <= _DEEPEST_WIRING:
        return None
    sizes = [network.shapes[i + 1][-1] for i in columns]
    shortcuts = {i: starts[1] for i, starts in feeding.items() if starts[1:]}
    widest = _WIDEST_WIRING if names else _WIDEST_WITH_PICTURES
    if max(sizes) > widest or not all(start in columns for start in shortcuts.values()):
        return None

    caption = "Each line is a weight: blue if positive, red if negative, and thicker if larger."
    if not names:
        caption += " On the left, each first-layer neuron is drawn as its own weights, one a pixel."
    if shortcuts:
        caption += " At a +, a neuron's value is added to the one that a green shortcut brings."
    gap = min(1.4, max(5 / max(sizes), 0.15)) if names else 0.55  # inches between neurons
    page = style.new_page("wiring", "The wiring", caption, gap * max(sizes))
    axes = page.figure.subplots()
    # A short column spreads out, so that its lines and names have room.
    heights = [(np.arange(n) - (n - 1) / 2) * min(max(sizes) / n, max(1, 0.4 / gap)) for n in sizes]
    for column, i in enumerate(columns[1:], start=1):
        if i not in shortcuts:
            _draw_weights(axes, column - 1, network.weights[i], *heights[column - 1 : column + 1])
            continue
        axes.hlines(heights[column], column - 1, column, style.MUTED, linewidth=0.8, zorder=1)
        axes.plot([column] * sizes[column], heights[column], "+", color=style.INK, zorder=3)
        start, below = columns.index(shortcuts[i]), max(sizes) / 2
        _draw_shortcut(axes, (start, below), (column, below), 0.03 * len(sizes) / (column - start))
    for column, ys in enumerate(heights):
        area = min(72 * gap * 0.6, 17) ** 2
        axes.scatter(
            [column] * len(ys), ys, area, "white", edgecolors=style.INK, zorder=2, clip_on=False
        )
    if names:
        _draw_names(axes, names, 0, heights[0], side=-1)
    else:
        _draw_pictures(axes, weight_pictures(network).sum(axis=-1), heights[0], 72 * gap * 0.84)
    _draw_names(axes, model.decoder.output_names(), len(sizes) - 1, heights[-1], side=1)
    axes.set(
        xlim=(0, len(sizes) - 1),
        ylim=(max(sizes) / 2 + bool(shortcuts) * 0.3 / gap, -max(sizes) / 2),
    )
    axes.set_axis_off()
    return page


def _draw_shortcut(axes: Axes, start: Point, end: Point, bend: float) -> None:
    arrow = {"arrowstyle": "-|>", "color": style.TEAL, "connectionstyle": f"arc3,rad={bend}"}
    axes.annotate("", end, start, arrowprops=arrow | {"linewidth": 1.5}, annotation_clip=False)


def _draw_weights(axes: Axes, column: int, weights: Array, starts: Array, ends: Array) -> None:
    """The strongest go on top."""
    inputs, neurons = np.unravel_index(np.argsort(np.abs(weights), axis=None), weights.shape)
    values = weights[inputs, neurons] / max(np.abs(weights).max(), 1e-30)
    colours = to_rgba_array([style.RED, style.BLUE])[(values > 0).astype(int)]
    colours[:, 3] = 0.06 + 0.8 * np.abs(values) ** 1.3
    xs = np.broadcast_to([column, column + 1], (len(values), 2))
    lines = list(np.stack([xs, np.c_[starts[inputs], ends[neurons]]], axis=-1))
    thickest = np.clip(28 / np.sqrt(weights.size), 1.4, 5)
    widths = 0.2 + thickest * np.abs(values)
    wires = LineCollection(lines, colors=colours, linewidths=widths, zorder=1, in_layout=False)
    axes.add_collection(wires, autolim=False)


def _draw_names(axes: Axes, names: list[str], column: int, heights: Array, side: int) -> None:
    for name, y in zip(names, heights, strict=True):
        axes.annotate(
            style.label(name),
            (column, y),
            (14 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
        )


def _draw_pictures(axes: Axes, pictures: Array, heights: Array, points: float) -> None:
    for picture, y in zip(style.unit_scaled(pictures, style.UNUSED), heights, strict=True):
        image = OffsetImage(style.SIGNED((picture + 1) / 2), zoom=points / max(picture.shape))
        frame = {"edgecolor": style.MUTED, "linewidth": 1.2}
        axes.add_artist(
            AnnotationBbox(image, (0, y), pad=0, bboxprops=frame, annotation_clip=False)
        )
