"""What is special about a table with free text: its recipe, and where its model can go."""

import math
from dataclasses import replace

from glassnet.data.columns import PlainColumn
from glassnet.data.dataset import Dataset
from glassnet.data.encoder import Encoder
from glassnet.errors import UnsupportedError
from glassnet.model.recipe import Recipe
from glassnet.nn import Dense
from glassnet.notes import Option
from glassnet.wording import quoted

_FEWEST_FOR_SGD = 150  # rows


def sentence_recipe(dataset: Dataset) -> Recipe:
    """Most pieces are rare, so L1 would wipe them out. Weight decay alone holds it back."""
    rows = len(dataset.train)
    batch_size = max(4, min(rows // 12, 32))
    epochs = max(2, min(10, math.ceil(60_000 / rows)))
    recipe = Recipe(
        layers=(Dense(32, "tanh"),),
        learning_rate=0.01,
        batch_size=batch_size,
        epochs=max(epochs, 120 * batch_size // rows),
        weight_decay=min(1, 1_500 / rows),
    )
    if len(dataset.encoder.fields) > 1 or dataset.decoder.kind != "class":
        return recipe  # amounts, going in or coming out, could make such long steps diverge
    if rows < _FEWEST_FOR_SGD:
        return recipe  # on a few, such steps leave it less often right, and far too sure
    # Adam would move a rare piece's weights as far as a telling one's, whatever its input's size.
    return replace(recipe, optimizer="sgd", learning_rate=0.3, momentum=0.9, weight_decay=0)


def without_text(encoder: Encoder, where: str) -> list[PlainColumn]:
    """Its columns, for a place that cannot cut text into pieces."""
    for name in (column.name for column in encoder.fields if column.kind == "text"):
        said = f"The model reads the words in {quoted(name)}, which {where} cannot do. Use "
        raise UnsupportedError(said, Option("to", "js"), ", or `glassnet predict`.")
    return [column for column in encoder.fields if column.kind != "text"]
