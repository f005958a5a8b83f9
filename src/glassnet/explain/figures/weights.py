"""What the neurons look for: their weights, their filters, and their feature maps."""

from collections.abc import Iterator

import numpy as np

from glassnet.explain.figures import style
from glassnet.explain.figures.style import Page, Tiles, shown_of
from glassnet.explain.neurons import feature_maps, preferred_inputs
from glassnet.explain.summary import layer_name
from glassnet.explain.textbook import weight_pictures
from glassnet.nn import Array, Network
from glassnet.nn.arrays import as_floats

_TILES_PER_PAGE = 256
_MOST_PAGES = 8
_MOST_INPUTS = 80
_MOST_NUMBERED = 16  # neurons whose weights have room to be written out
_MOST_CONV_LAYERS = 8
_MOST_MAPS = 64
_MOST_PREFERRED = 16
_COLOURS = "Blue weights are positive, and red ones negative."


def picture_weight_pages(network: Network) -> Iterator[Page]:
    """The weights of a first dense layer, laid out like the pixels that they multiply."""
    pictures = _channels_side_by_side(weight_pictures(network))
    shown = min(len(pictures), _TILES_PER_PAGE * _MOST_PAGES)
    caption = (
        "One picture for each neuron. Light on a blue pixel excites it (a positive weight), and"
        " light on a red one quiets it (a negative weight). Each picture has its own scale,"
        " but a neuron with next to no weight stays pale."
        + " Red, green and blue light are side by side." * (network.input_shape[-1] == 3)
        + shown_of(shown, len(pictures), "neurons")
    )
    for page, start in enumerate(range(0, shown, _TILES_PER_PAGE)):
        tiles = _weight_tiles(pictures[start : start + _TILES_PER_PAGE], start + 1)
        name = f"weights-{page + 1}" if page else "weights"
        yield style.tiles_page(name, "The first layer's weights", caption, {"": tiles})


def named_weights_page(network: Network, names: list[str]) -> Page:
    """The weights of a first layer whose inputs have names."""
    weights = network.weights[network.weighted[0]]
    strengths = np.sqrt(np.mean(np.square(weights), axis=1))
    rows = np.sort(np.argsort(-strengths, kind="stable")[:_MOST_INPUTS])
    caption = (
        f"A row for each input, and a column for each neuron. {_COLOURS} The bars show how large"
        " each input's weights are, as a root mean square."
        + shown_of(len(rows), len(names), "inputs", "strongest")
    )
    height = max(0.22 * len(rows), 1.5) + 1.1
    page = style.new_page("weights", "The first layer's weights", caption, height)
    grid, bars = page.figure.subplots(1, 2, sharey=True, width_ratios=[7, 1])
    limit = max(float(np.abs(weights).max()), 1e-30)
    extent = (0.5, weights.shape[1] + 0.5, len(rows) - 0.5, -0.5)
    image = grid.imshow(
        weights[rows], style.SIGNED, vmin=-limit, vmax=limit, extent=extent, aspect="auto"
    )
    grid.set_yticks(range(len(rows)), [style.label(names[row]) for row in rows], color=style.INK)
    grid.locator_params(axis="x", integer=True, min_n_ticks=1)
    grid.set_xlabel("neuron")
    grid.spines[:].set_visible(True)
    if weights.shape[1] <= _MOST_NUMBERED:
        for (row, column), w in np.ndenumerate(weights[rows]):
            style.write_in_cell(grid, column + 1, row, f"{w:.2f}", 7.5, abs(w) > 0.55 * limit)
    bars.barh(range(len(rows)), strengths[rows], 0.6, color=style.TEAL)
    bars.tick_params(left=False)
    page.figure.colorbar(
        image, ax=grid, location="bottom", shrink=0.4, aspect=30, fraction=0.12 / height
    )
    return page


def filters_page(network: Network) -> Page:
    weights = np.moveaxis(network.weights[network.weighted[0]], -1, 0)
    count, _, _, channels = weights.shape
    if channels in (1, 3):
        pictures = _channels_side_by_side(weights)
        layout = " Red, green and blue light are side by side." * (channels == 3)
    else:
        pictures = weights.reshape(count, -1, channels).transpose(0, 2, 1)
        layout = " A filter has a row for each input channel, and a column for each place."
    caption = (
        f"Each filter slides over the whole input, and responds where that matches it. {_COLOURS}"
        f"{layout}{shown_of(_TILES_PER_PAGE, count, 'filters')}"
    )
    tiles = _weight_tiles(pictures[:_TILES_PER_PAGE], 1)
    return style.tiles_page("filters", "The first layer's filters", caption, {"": tiles})


def feature_maps_page(network: Network, picture: Array, source: str) -> Page:
    sections = {f"The input: {source}": Tiles(as_floats(picture)[None], 8, style.GREY)}
    layers = [*feature_maps(network, picture).items()]
    for position, maps in layers[:_MOST_CONV_LAYERS]:
        heading = (
            f"{layer_name(network, position)}: {len(maps)} maps of"
            f" {maps.shape[1]}x{maps.shape[2]}.{shown_of(_MOST_MAPS, len(maps), 'maps')}"
        )
        colours = style.SIGNED if maps.min() < 0 else style.GLOW
        maps = style.unit_scaled(maps[:_MOST_MAPS])
        sections[heading] = Tiles(maps, 8 if len(maps) <= 16 else 16, colours)
    caption = (
        "What each filter makes of one picture. A map is bright where its filter found its"
        " pattern, and each has its own scale. Where activations can be negative, those are red"
        f" and the positive ones blue.{shown_of(_MOST_CONV_LAYERS, len(layers), 'layers')}"
    )
    return style.tiles_page("feature-maps", "Feature maps", caption, sections)


def preferred_inputs_page(network: Network, output_names: list[str]) -> Page:
    """For the last filters, and for the outputs."""
    last_conv = max(i for i, layer in enumerate(network.layers) if layer.has_filters)
    filters = [str(number + 1) for number in range(len(network.biases[last_conv]))]
    groups = {
        f"Filters of {layer_name(network, last_conv).lower()}, at the middle": (last_conv, filters),
        "Outputs": (network.weighted[-1], output_names),
    }
    sections = {}
    for heading, (layer, names) in groups.items():
        labels = [style.label(name, 14) for name in names[:_MOST_PREFERRED]]
        pictures = style.unit_scaled(preferred_inputs(network, layer, range(len(labels))))
        tiles = Tiles(pictures, 10 if len(labels) == 10 else 8, style.GREY, labels)
        sections[f"{heading}.{shown_of(len(labels), len(names), 'neurons')}"] = tiles
    caption = (
        "Each picture began black, and was changed step by step to excite one neuron. It shows"
        " what the neuron rewards, which need not look like anything in the training data."
    )
    return style.tiles_page("preferred-inputs", "What deeper neurons prefer", caption, sections)


def _weight_tiles(pictures: Array, first_number: int) -> Tiles:
    count, height, width = pictures.shape
    columns = 5 if count in (5, 10) else 8 if count <= 64 else 16
    labels = [str(first_number + i) for i in range(count)]
    columns = columns // 2 if width > 2 * height else columns
    return Tiles(style.unit_scaled(pictures, style.UNUSED), columns, style.SIGNED, labels)


def _channels_side_by_side(pictures: Array) -> Array:
    count, height, _, _ = pictures.shape
    return pictures.transpose(0, 1, 3, 2).reshape(count, height, -1)
