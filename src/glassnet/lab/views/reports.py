"""A workspace as its page shows it: the run, the network, and the answer to the current input."""

from typing import Any

import numpy as np

from glassnet.explain.parts import firing_strokes, read_parts
from glassnet.lab.messages import Json, for_page
from glassnet.lab.state import inputs
from glassnet.lab.state.run import Run
from glassnet.lab.state.settings import MAX_EPOCHS, MAX_LAYERS, MAX_NEURONS, Settings
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views.diagram import activity, diagram
from glassnet.lab.views.pictures import pictures
from glassnet.model import Model
from glassnet.model.model import finite_outputs
from glassnet.nn import Array
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from glassnet.nn.arrays import as_floats
from glassnet.training.verdict import describe_result

_AMBER, _FAINT = np.array([1, 0.75, 0.1]), np.array([0.22, 0.26, 0.36])  # strokes, over the digit


def state(workspace: Workspace) -> Json:
    run, snapshot, model = workspace.run, workspace.snapshot, workspace.model()
    scores = workspace.scores()
    dataset, evaluation = workspace.dataset, run.model.evaluation
    is_own = run.model.built_in is None
    return {
        "workspace": workspace.name,
        "name": workspace.title,
        "noun": workspace.noun,
        "words": workspace.words,
        "examples": len(workspace.examples or ()),
        "tested": bool(dataset.test if dataset else evaluation),
        "trainable": dataset is not None,
        "limits": {"layers": MAX_LAYERS, "neurons": MAX_NEURONS, "epochs": MAX_EPOCHS},
        "activations": HIDDEN_ACTIVATIONS,
        "status": run.status,
        "problem": run.problem,
        "stale": workspace.is_stale,
        "basis": workspace.basis,
        "notes": [*map(for_page, run.model.notes)],
        "pace": workspace.pace,
        "restarts": run.restarts,
        "epochs": run.epochs_done if run.is_busy and workspace.frame is None else snapshot.epochs,
        "learned": run.snapshots[-1].epochs,
        "frame": workspace.frame,
        "frames": len(run.snapshots),
        "run": _curves(run),
        "earlier": [_curves(each, drawn=not n) for n, each in enumerate(workspace.runs[-2::-1])],
        "metric": model.decoder.metric,
        "score": scores[0],
        "scoreAllOn": scores[1],
        "scoring": workspace.is_scoring(scores),
        "heldOut": evaluation and {"score": evaluation.score},
        "verdict": describe_result(evaluation, dataset) if is_own and evaluation else [],
        "split": for_page(dataset.split.reason) if dataset and dataset.split else "",
        "off": sorted(workspace.off),
        "parameters": model.network.parameters,
        "decoder": model.decoder.kind,
        "form": inputs.form(model.encoder),
        "formats": list(model.encoder.entry.exports),
        "drawable": model.encoder.is_drawable,
        "diagram": diagram(workspace.model_all_on(), workspace.plane, model.network),
        "look": look(workspace),
        "details": workspace.details(model),
    }


def look(workspace: Workspace) -> Json:
    model = workspace.model()
    x, row, decoder = workspace.x, workspace.row, model.decoder
    with np.errstate(over="ignore", invalid="ignore"):
        steps = model.network.forward(x[None])
    outputs = finite_outputs(steps[-1].a)[0]
    all_on = workspace.model_all_on().outputs(x[None])[0] if workspace.off else outputs
    examples: Any = workspace.examples
    [confidence] = decoder.details(outputs[None]).get("confidence", [None])
    return {
        "activity": activity(model.network, steps),
        "answer": decoder.show(outputs),
        "answerAllOn": decoder.show(all_on),
        "confidence": confidence and float(np.nan_to_num(confidence)),
        "unfamiliar": bool(model.familiar and model.familiar.lacks(x[None])[0]),
        "blank": x.ndim > 1 and not x.any(),
        "values": workspace.typed or model.encoder.show(x),
        "notes": [*map(for_page, workspace.input_notes)],
        "parts": _parts(model, x, workspace.snapshot.epochs > 0),
        "row": row,
        "truth": None if row is None else decoder.show_target(examples.targets[row]),
    }


def examples_report(workspace: Workspace, model: Model, rows: Array) -> Json:
    """Some of the workspace's examples, with the right answers and the model's."""
    examples: Any = workspace.examples
    chosen, decoder = examples.take(rows), model.decoder
    items = zip(rows, chosen.inputs, chosen.targets, model.outputs(chosen.inputs), strict=True)
    return {
        "pictures": pictures(chosen.inputs) if chosen.inputs.ndim > 2 and len(rows) else None,
        "items": [
            {
                "row": int(row),
                "values": workspace.describe(int(row)) or model.encoder.show(x),
                "truth": decoder.show_target(target),
                "answer": decoder.show(output),
            }
            for row, x, target, output in items
        ],
    }


def _parts(model: Model, x: Array, is_trained: bool) -> Json | None:
    if not (reading := read_parts(model, x)):
        return None
    lit = firing_strokes(model.network, x)
    strokes = pictures((lit * _AMBER + (1 - lit) * as_floats(x) * _FAINT)[None])
    sentence = reading.sentence() if is_trained else "Its neurons have not learned their parts yet."
    return {"sentence": sentence, "levels": reading.levels, "strokes": strokes}


def _curves(run: Run, drawn: bool = True) -> Json:
    """Points of (epochs, loss, score). A saved model has only its history, an epoch at a time."""
    points = [(each.epochs, each.loss, each.score) for each in run.snapshots]
    score = next((score for _, _, score in reversed(points) if score is not None), None)
    if len(points) <= 2 and run.model.history:
        points = [
            (number, each.loss, each.train_score if each.test_score is None else each.test_score)
            for number, each in enumerate(run.model.history, 1)
        ]
    recipe, points = run.model.recipe, points if drawn else []
    settings = Settings.of(recipe).model_dump()
    return {"settings": settings, "filters": recipe.filters, "points": points, "score": score}
