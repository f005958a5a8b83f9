"""A bench as its page shows it: the run, the network, and the answer to the current input."""

from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.lab import inputs, wire
from glassnet.lab.bench import Bench
from glassnet.lab.diagram import activity, diagram
from glassnet.lab.run import Run
from glassnet.lab.subject import MAX_EPOCHS, MAX_LAYERS, MAX_NEURONS, settings_of
from glassnet.lab.wire import Json
from glassnet.model import Model
from glassnet.nn import Array
from glassnet.nn.activations import HIDDEN_ACTIVATIONS


def state(bench: Bench) -> Json:
    with bench.lock:
        run, subject = bench.run, bench.subject
        # Read first: if the run ends while this report is made, the page will ask once more.
        status = run.status
        frame, model = bench.frame, bench.model()
    all_on = replace(model, network=frame.network)
    if frame.score is None and status not in ("running", "starting"):
        frame.score = bench.score(all_on)
    evaluation, saved = run.model.evaluation, bench.keeper and bench.keeper.path_of(run)
    return {
        "name": subject.name,
        "noun": subject.noun,
        "words": subject.words,
        "examples": len(subject.examples or ()),
        "tested": bool(subject.dataset.test if subject.dataset else evaluation),
        "trainable": subject.dataset is not None,
        "limits": {"layers": MAX_LAYERS, "neurons": MAX_NEURONS, "epochs": MAX_EPOCHS},
        "activations": HIDDEN_ACTIVATIONS,
        "status": status,
        "problem": run.problem,
        "pace": bench.pace,
        "restarts": run.restarts,
        "epochs": run.epochs_done if bench.frame_number is None else frame.epochs,
        "frame": bench.frame_number,
        "frames": len(run.film.frames),
        "run": _curves(run),
        "previous": bench.previous and _curves(bench.previous),
        "metric": model.decoder.metric,
        "score": bench.score(model) if bench.off else frame.score,
        "scoreAllOn": frame.score,
        "heldOut": evaluation and {"score": evaluation.score, "baseline": evaluation.baseline},
        "off": sorted(bench.off),
        "parameters": model.network.parameters,
        "decoder": model.decoder.kind,
        "form": inputs.form(model.encoder),
        "drawable": model.encoder.is_drawable,
        "saved": str(saved or ""),
        "diagram": diagram(all_on, subject.plane, model.network),
        "look": look(bench, model),
        "details": subject.details and subject.details(model),
    }


def look(bench: Bench, model: Model) -> Json:
    x, row, decoder = bench.x, bench.row, model.decoder
    outputs, all_on = model.outputs(x[None])[0], replace(model, network=bench.frame.network)
    examples: Any = bench.subject.examples
    [confidence] = decoder.details(outputs[None]).get("confidence", [None])
    return {
        "activity": activity(model, x),
        "answer": decoder.show(outputs),
        "answerAllOn": decoder.show(all_on.outputs(x[None])[0] if bench.off else outputs),
        "confidence": confidence and float(np.nan_to_num(confidence)),
        "blank": x.ndim > 1 and not x.any(),
        "values": model.encoder.show(x),
        "row": row,
        "truth": None if row is None else decoder.show_target(examples.targets[row]),
    }


def examples_report(bench: Bench, model: Model, rows: Array) -> Json:
    """Some of the subject's examples, with the right answers and the model's."""
    examples: Any = bench.subject.examples
    chosen, decoder = examples.take(rows), model.decoder
    outputs = model.outputs(chosen.inputs)
    return {
        "pictures": wire.pictures(chosen.inputs) if chosen.inputs.ndim > 2 and len(rows) else None,
        "items": [
            {
                "row": int(row),
                "values": model.encoder.show(x),
                "truth": decoder.show_target(target),
                "answer": decoder.show(output),
            }
            for row, x, target, output in zip(
                rows, chosen.inputs, chosen.targets, outputs, strict=True
            )
        ],
    }


def _curves(run: Run) -> Json:
    """Points of (epochs, loss, score). A saved model has only its history, an epoch at a time."""
    points = [(frame.epochs, frame.loss, frame.score) for frame in run.film.frames]
    if len(points) == 1 and run.model.history:
        points = [
            (
                number,
                epoch.loss,
                epoch.train_score if epoch.test_score is None else epoch.test_score,
            )
            for number, epoch in enumerate(run.model.history, 1)
        ]
    scores = [score for _, _, score in points if score is not None]
    return {
        "settings": settings_of(run.model.recipe),
        "filters": run.model.recipe.filters,
        "points": points,
        "score": scores[-1] if scores and run.latest.score is None else run.latest.score,
    }
