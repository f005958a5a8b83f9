"""The textbook's two claims, beside what is really there."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from glassnet.explain.figures import style
from glassnet.explain.figures.pictures import Pictures
from glassnet.explain.figures.style import Page, Tiles
from glassnet.explain.neurons import Neuron, effective_weights
from glassnet.explain.passes import responses
from glassnet.explain.textbook import DETECTS, Edges, Parts
from glassnet.nn import Array, Network
from glassnet.nn.arrays import as_floats

_MOST_NEURONS = 16


def edges_page(pictures: Array, edges: Edges) -> Page:
    """Each neuron above the edge or stroke that is most like it."""
    ranked = np.argsort(-edges.fits, kind="stable")
    shown = ranked[np.unique(np.linspace(0, len(ranked) - 1, _MOST_NEURONS).round().astype(int))]
    pairs = style.unit_scaled(np.concatenate([pictures, edges.templates], axis=1), style.UNUSED)
    pairs = pairs[shown]
    labels = [f"neuron {neuron + 1}: {edges.fits[neuron]:.0%}" for neuron in shown]
    heading = (
        "Each neuron's weights, above the edge or stroke most like them, and how much that explains"
    )
    evenly = " Those shown run evenly from best to worst." * (len(shown) < len(ranked))
    caption = edges.verdict() + evenly
    tiles = Tiles(pairs, 8, style.SIGNED, labels)
    return style.tiles_page("edges", "Does the first layer find edges?", caption, {heading: tiles})


def loops_page(network: Network, digits: Array, parts: Parts) -> Page:
    """A row for each second-layer neuron: its scores, what moves it, and the digits it likes."""
    layer, scores = network.weighted[1], np.minimum(parts.overall, parts.within_digit)
    shown = np.argsort(-scores, kind="stable")[:_MOST_NEURONS]
    caption = parts.verdict() + style.shown_of(len(shown), len(scores), "neurons", "best")
    page = style.new_page(
        "loops", "Does the second layer find loops?", caption, 0.5 * len(shown) + 1.1
    )
    weights, liked, disliked, chart = page.figure.subplots(1, 4, width_ratios=[1, 4, 4, 7.2])
    ranks = np.argsort(responses(network, layer, digits), axis=0)[:, shown].T
    overalls = [effective_weights(network, Neuron(layer, int(n)), digits[:256]) for n in shown]
    boxes = [(0.0, row - 0.47, 1.0, 0.94) for row in range(len(shown))]
    pictures = style.unit_scaled(np.array(overalls)[..., 0])
    weights.add_artist(Pictures(pictures, boxes, style.SIGNED, -1))
    for axes, chosen in ((liked, ranks[:, :-5:-1]), (disliked, ranks[:, :4])):
        strips = np.array([np.hstack(list(four)) for four in as_floats(digits[chosen, ..., 0])])
        axes.add_artist(Pictures(strips, boxes, style.GREY))
    titles = {weights: "Overall weights", liked: "Excite it most", disliked: "Quiet it most"}
    for axes, title in titles.items():
        axes.set_title(title, loc="right" if axes is weights else "center")
        axes.set_xticks([])
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)

    rows = np.arange(len(shown))
    overall, within = parts.overall[shown], parts.within_digit[shown]
    chart.axvspan(DETECTS, 1, color=style.TEAL, alpha=0.08, linewidth=0)
    chart.hlines(rows, within, overall, style.FAINT, linewidth=2)
    chart.scatter(
        overall, rows, 36, "white", edgecolors=style.MUTED, zorder=2, label="any two digits"
    )
    chart.scatter(within, rows, 36, style.TEAL, zorder=3, label="two of the same digit")
    chart.set_title("How often it spots its part (shaded: a detector)", loc="center")
    chart.set_xlim(min(0.48, within.min() - 0.02), 1)
    chart.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    chart.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, -0.3 / (0.5 * len(shown))),
        ncols=2,
        columnspacing=0.5,
        handletextpad=0,
    )
    labels = [
        f"neuron {number + 1}, {'named' if number < parts.named else 'nearest to'}\n"
        + parts.names[number]
        for number in shown
    ]
    for axes in page.figure.axes:
        axes.set(yticks=[], ylim=(len(shown) - 0.5, -0.5))
    weights.set_yticks(rows, labels)
    return page
