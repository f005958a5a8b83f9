"""The subjects whose examples glassnet has itself, and the bench on which a saved model belongs."""

from functools import cache
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.lab.run import Run
from glassnet.lab.subject import Subject
from glassnet.lab.wire import Json
from glassnet.model import Model
from glassnet.tasks import logic
from glassnet.tasks.digits import mnist
from glassnet.tasks.recipes.digits import dense_recipe

_MOST_SQUARES = 512  # in the picture of which patterns pass


@cache
def digits() -> Subject:
    return Subject(name="digits", noun="digits", dataset=mnist(), for_layers=dense_recipe)


@cache
def counter(boxes: int) -> Subject:
    return _truth_table("counter" if boxes < 10 else "hexadecimal", logic.counter(boxes))


@cache
def register() -> Subject:
    return _truth_table("register", logic.register())


def open_model(model: Model, name: str) -> tuple[str, Run]:
    """The name of the bench that suits a saved model, and the model as a finished run."""
    if model.decoder.kind == "sequence":
        raise GlassnetError(
            f"{name} reads Piet pictures, which the network view cannot draw."
            " The lab's Piet page shows such a reader at work."
        )
    subject = _subject_learned(model)
    if subject is None:
        return "data", Run(Subject(name=name, noun="examples", dataset=None), model)
    return subject.name, Run(subject, model)


def _subject_learned(model: Model) -> Subject | None:
    match model.built_in:
        case "mnist":
            subject = digits()
        case "counter":
            subject = counter(min(model.encoder.shape[0], logic.MAX_BOXES))
        case "register":
            subject = register()
        case _:
            return None
    data = subject.dataset
    fits = data and (data.encoder, data.decoder) == (model.encoder, model.decoder)
    return subject if fits else None


def _truth_table(name: str, dataset: Dataset) -> Subject:
    examples: Any = dataset.train
    # Ordered by their right answer, so that each count is one stretch of the picture.
    order = examples.inputs.sum(axis=1).argsort(kind="stable")
    shown = order[:: max(len(order) // _MOST_SQUARES, 1)]

    def details(model: Model) -> Json:
        passes = (model.decoder.decode(model.outputs(examples.inputs)) == examples.targets).all(1)
        return {
            "passed": int(passes.sum()),
            "rows": shown.tolist(),
            "passes": passes[shown].tolist(),
        }

    return Subject(name=name, noun="patterns", dataset=dataset, details=details)
