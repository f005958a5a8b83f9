"""How large a transformer a text gets, and for how long."""

from glassnet.data.dataset import Dataset
from glassnet.model.recipe import Recipe
from glassnet.nn import Embedding
from glassnet.nn.layers.transformer import transformer
from glassnet.tasks.recipes.choices import Choices

# Blocks, their width, the letters read in a whole run, and the learning rate.
_PRESETS = {
    "quick": (2, 64, 330_000, 0.012),
    None: (2, 64, 2_000_000, 0.008),
    "best": (3, 96, 5_000_000, 0.005),
}
_EPOCHS, _BATCH, _PASSES = 10, 1024, 10


def text_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    blocks, width, letters, rate = _PRESETS[choices.preset]
    context = dataset.encoder.shape[1]
    windows = min(letters // context, _PASSES * len(dataset.train))
    batch = max(_BATCH // context, 1)
    return Recipe(
        layers=transformer(Embedding(dataset.decoder.size, width, 2), blocks),
        optimizer="muon",
        learning_rate=rate,
        schedule="one-cycle",
        batch_size=batch,
        epochs=_EPOCHS,
        epoch_size=batch * -(-windows // (batch * _EPOCHS)),
    )
