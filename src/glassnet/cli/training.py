"""Showing a training run, and what came of it."""

import re
from dataclasses import replace
from pathlib import Path
from time import monotonic

import typer

from glassnet.cli.console import aligned, note, progress_bar, show, show_json
from glassnet.cli.phrases import describe_baseline, describe_score
from glassnet.model import Model
from glassnet.recipes.job import Job
from glassnet.records import Epoch, Evaluation
from glassnet.training.cross_validation import cross_validate
from glassnet.training.evaluation import evaluate
from glassnet.training.trainer import Trainer

INTERRUPTED = 130  # the exit status after Ctrl-C
_EVERY_EPOCH_UP_TO = 50  # longer runs get a line a second


def run_job(job: Job) -> tuple[Trainer, Model, bool]:
    """Say what was made of the data, train, and score. The flag is whether Ctrl-C came."""
    if job.columns:
        for line in aligned([("column", "used as", ""), *job.columns], text_columns=3):
            note(line)
        note("")
    for text in job.notes:
        note(text)
    trainer = Trainer(job.dataset, job.recipe)
    interrupted = run_with_progress(trainer)
    model = trainer.model()
    if job.folds and not interrupted:
        note(f"Scoring it: {len(job.folds)} more networks each learn without a part of the data.")
        try:
            with progress_bar("Cross-validating") as update:
                score = cross_validate(job.folds, job.recipe, lambda done: update(done, ""))
            model = replace(model, evaluation=score)
        except KeyboardInterrupt:
            note("Stopped. Keeping the model, without a score.")
            interrupted = True
    return trainer, model, interrupted


def run_with_progress(trainer: Trainer) -> bool:
    """Train to the end or to Ctrl-C. Returns whether it was interrupted."""
    recipe, metric = trainer.recipe, trainer.dataset.decoder.metric
    note(
        f"Training {trainer.network()} on {trainer.examples_per_epoch:,}"
        f" examples: {recipe.optimizer}, rate {recipe.learning_rate:g} ({recipe.schedule}),"
        f" batches of {recipe.batch_size:,}."
    )
    restarts, last_line = 0, monotonic()
    try:
        with progress_bar("Training") as update:
            for progress in trainer.run():
                update(progress.epochs_done / recipe.epochs, f"loss {progress.loss:.4f}")
                if trainer.restarts > restarts:
                    restarts = trainer.restarts
                    note(
                        f"Stuck. Starting again from new weights ({restarts} of {recipe.restarts})."
                    )
                is_due = recipe.epochs <= _EVERY_EPOCH_UP_TO or monotonic() > last_line + 1
                if progress.finished and is_due:
                    note(_epoch_line(len(trainer.history), progress.finished, metric))
                    last_line = monotonic()
    except KeyboardInterrupt:
        if not trainer.kept_epoch:
            note("Stopped before the first epoch ended, so there is nothing to save.")
            raise typer.Exit(INTERRUPTED) from None
        note(f"Stopped. Keeping epoch {trainer.kept_epoch}.")
        return True
    return False


def report_training(
    trainer: Trainer,
    model: Model,
    path: Path,
    interrupted: bool,
    as_json: bool,
    job: Job | None = None,
) -> None:
    result = model.evaluation
    if result is None and not (job and job.folds):
        result = evaluate(model, trainer.dataset.train)  # a truth table has no other examples
    if as_json:
        show_json(
            {
                "model": str(path),
                **_figures(trainer, model, result),
                "interrupted": interrupted,
                **(_decisions(job) if job and job.source else {}),
            }
        )
    else:
        if result:
            _show_result(trainer, model, result, job)
        show(f"Saved {path}")
    if interrupted or result is None:
        raise typer.Exit(INTERRUPTED)
    source = job.source if job else None
    if model.recipe.tolerance is not None and result.score < 1:
        note(
            "It learned every pattern that it was shown. The wrong ones were kept for validation."
            if trainer.solved
            else "Some patterns are still wrong. Try more --epochs or larger --layers."
        )
    elif result.score <= result.baseline + 0.01 * (1 - result.baseline) < 1:
        doubt = " Or the data may hold no clue to the answer." if source else ""
        note(f"That is no better than guessing. Try a lower --lr or more --epochs.{doubt}")
    if not as_json:
        steps = _next_steps(model, path, source)
        note("\nTry next:\n" + "\n".join(f"  glassnet {line}" for line in steps))


def _figures(trainer: Trainer, model: Model, result: Evaluation | None) -> dict[str, object]:
    metric, kept = model.decoder.metric, model.history[trainer.kept_epoch - 1]
    return {
        "parameters": model.network.parameters,
        f"test_{metric}": result and result.score,
        "baseline": result and result.baseline,
        f"validation_{metric}": kept.validation_score,
        "epochs": len(model.history),
        "kept_epoch": trainer.kept_epoch,
        "epoch_seconds": [epoch.seconds for epoch in model.history],
        "epoch_losses": [epoch.loss for epoch in model.history],
        "restarts": trainer.restarts,
        "engine": model.recipe.engine,
    }


def _decisions(job: Job) -> dict[str, object]:
    return {
        "task": "regression" if job.dataset.decoder.kind == "number" else "classification",
        "examples": len(job.dataset.train) + len(job.dataset.test or ()),
        "folds": len(job.folds),
        "columns": [column._asdict() for column in job.columns],
        "notes": job.notes,
    }


def _show_result(trainer: Trainer, model: Model, result: Evaluation, job: Job | None) -> None:
    epochs, seconds = len(model.history), sum(epoch.seconds for epoch in model.history)
    effort = f"after {epochs:,} epoch{'s' * (epochs != 1)} in {seconds:.2f} s"
    score = describe_score(result.metric, result.score)
    if model.evaluation is None:
        right = round(result.score * result.examples)
        show(f"{right:,} of {result.examples:,} patterns right, {effort}.")
    elif job and job.folds:
        show(f"Test {score}, cross-validated in {len(job.folds)} folds.")
    else:
        show(f"Test {score} on {result.examples:,} unseen examples, {effort}.")
    if job and job.source:
        show(describe_baseline(result.metric, result.baseline))
    if job and job.folds:
        show(f"The saved model learned from all {result.examples:,} examples.")
    if trainer.kept_epoch != epochs:
        show(f"Kept epoch {trainer.kept_epoch}, which had the best validation score.")


def _epoch_line(number: int, epoch: Epoch, metric: str) -> str:
    scores = {
        "training": epoch.train_score,
        "validation": epoch.validation_score,
        "test": epoch.test_score,
    }
    shown = [f"{k} {describe_score(metric, v)}" for k, v in scores.items() if v is not None]
    return "  ".join([f"epoch {number:>3}", f"loss {epoch.loss:.4f}", *shown])


def _next_steps(model: Model, path: Path, source: str | None) -> list[str]:
    file = _argument(str(path))
    if source is not None:
        data = _argument(source)
        answers = (
            [] if source.lower().endswith(".zip") else [f"predict {file} {data} -o answers.csv"]
        )
        return [*answers, f"inspect {file} -o figures", f"export {file} --to onnx"]
    if model.encoder.kind == "piet":
        return [f"piet translate PICTURE --model {file}", f"inspect {file} -o figures"]
    switches = ",".join("10"[i % 2] for i in range(model.encoder.shape[0]))
    particular = {
        "mnist": [f"evaluate {file} mnist", "train mnist --layers 128 --activation relu"],
        "xor": [f"predict {file} {switches}", f"microbit build {file} --mode neurons -o boards"],
        "counter": [f"predict {file} {switches}", "train register"],
        "register": [f"press {file} up up down"],
    }
    return [f"inspect {file} -o figures", f"lab {file}", *particular.get(model.built_in or "", [])]


def _argument(text: str) -> str:
    return text if re.fullmatch(r"[\w./-]+", text) else f'"{text}"'
