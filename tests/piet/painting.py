"""Small pictures for tests, and long ones in bf2piet.rb's style."""

import zipfile

import numpy as np

from glassnet.data.codels import BLACK, COLOURS, WHITE, read_codels
from glassnet.files import InMemoryFile
from glassnet.piet.commands import COMMAND_BETWEEN, Command, colour_after
from glassnet.piet.graph import LazyGraph
from glassnet.piet.neural.dataset import pad

_NAMES = [light + hue for hue in "rygcbm" for light in "lnd"] + ["..", "##"]


def grid(text):
    """Rows of names: lr is light red, nb normal blue, .. white and ## black."""
    rows = [[_NAMES.index(name) for name in row.split()] for row in text.strip().splitlines()]
    return np.array(rows, np.uint8)


def strip(*steps):
    """A program that runs these commands, and pushes these numbers, and then halts."""
    row = [0]
    for step in steps:
        if isinstance(step, Command):
            row.append(colour_after(row[-1], step))
        else:
            row += [row[-1]] * (step - 1) + [colour_after(row[-1], Command.PUSH)]
    codels = np.full((3, len(row) + 4), BLACK, np.uint8)
    codels[1] = [0, WHITE, *row, WHITE, 0]
    codels[0, 0] = codels[:, -1] = 0
    return codels


def random_painting(seed):
    """Blocks of all shapes, with white and black among them."""
    rng = np.random.default_rng(seed)
    odds = np.array([1] * COLOURS + [rng.integers(12), rng.integers(5)])
    codels = rng.choice(BLACK + 1, rng.integers(1, 12, size=2), p=odds / odds.sum())
    for y, x in np.ndindex(codels.shape):
        codels[y, x] = rng.choice([codels[y, x], codels[y, x], codels[y - 1, x], codels[y, x - 1]])
    return codels.astype(np.uint8)


def recoloured(codels, change):
    """The same program, with every colour moved on by one change of colour."""
    colours = [colour_after(colour, change) for colour in range(COLOURS)]
    return np.array([*colours, WHITE, BLACK], np.uint8)[codels]


def bf2piet_pairs(shared, folder):
    """(codels, source) for each picture under that folder of the zip, such as test/tier1."""
    with zipfile.ZipFile(shared / "piet" / "bf2piet-pictures.zip") as archive:
        names = sorted(n for n in archive.namelist() if n.startswith(folder) and n.endswith(".png"))
        return [
            (
                read_codels(InMemoryFile(name, archive.read(name))),
                archive.read(name[:-3] + "bf").decode().strip(),
            )
            for name in names
        ]


def spliced(pairs, rng, length):
    """bf2piet.rb's pictures joined end to end, into a program of at least `length` commands.

    Their code is on row 5. It starts three columns from the left, and ends three from the right.
    """
    codels, source = rng.choice(pairs)
    while len(source) < length:
        more, more_source = rng.choice(pairs)
        more = recoloured(more, COMMAND_BETWEEN[more[5, 3], codels[5, -3]])
        shape = (max(len(codels), len(more)), 0)
        codels = np.hstack([pad(codels, shape)[:, :-3], pad(more, shape)[:, 3:]])
        source += more_source
    return codels, source


def build_graph(codels):
    return LazyGraph(codels).whole()
