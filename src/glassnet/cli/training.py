"""Showing a training run, and what came of it."""

from pathlib import Path
from time import monotonic

import typer

from glassnet.cli.console import note, progress_bar, show, show_json
from glassnet.cli.phrases import describe_network, describe_score
from glassnet.model import Model
from glassnet.records import Epoch, Evaluation
from glassnet.training.evaluation import evaluate
from glassnet.training.trainer import Trainer

INTERRUPTED = 130  # the exit status after Ctrl-C
_EVERY_EPOCH_UP_TO = 50  # longer runs get a line a second


def run_with_progress(trainer: Trainer) -> bool:
    """Train to the end or to Ctrl-C. Returns whether it was interrupted."""
    recipe, metric = trainer.recipe, trainer.dataset.decoder.metric
    note(
        f"Training {describe_network(trainer.network())} on {len(trainer.dataset.train):,}"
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
    trainer: Trainer, model: Model, path: Path, interrupted: bool, as_json: bool
) -> None:
    result = model.evaluation or evaluate(model, trainer.dataset.train)
    if as_json:
        show_json(
            {
                "model": str(path),
                "parameters": model.network.parameters,
                f"test_{result.metric}": result.score,
                "baseline": result.baseline,
                f"validation_{result.metric}": model.history[
                    trainer.kept_epoch - 1
                ].validation_score,
                "epochs": len(model.history),
                "kept_epoch": trainer.kept_epoch,
                "epoch_seconds": [epoch.seconds for epoch in model.history],
                "epoch_losses": [epoch.loss for epoch in model.history],
                "restarts": trainer.restarts,
                "engine": model.recipe.engine,
                "interrupted": interrupted,
            }
        )
    else:
        _show_result(trainer, model, result)
        show(f"Saved {path}")
    if interrupted:
        raise typer.Exit(INTERRUPTED)
    if result.score <= result.baseline + 0.01 < 1:
        note("That is no better than guessing. Try a lower --lr, more --epochs or other --layers.")
    elif model.recipe.tolerance is not None and result.score < 1:
        note("Some patterns are still wrong. Try more --epochs or larger --layers.")
    if not as_json:
        note("\nTry next:\n" + "\n".join(f"  glassnet {line}" for line in _next_steps(model, path)))


def _show_result(trainer: Trainer, model: Model, result: Evaluation) -> None:
    epochs, seconds = len(model.history), sum(epoch.seconds for epoch in model.history)
    effort = f"after {epochs:,} epoch{'s' * (epochs != 1)} in {seconds:.2f} s"
    if model.evaluation is None:
        right = round(result.score * result.examples)
        show(f"{right:,} of {result.examples:,} patterns right, {effort}.")
    else:
        score = describe_score(result.metric, result.score)
        show(f"Test {score} on {result.examples:,} unseen examples, {effort}.")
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


def _next_steps(model: Model, path: Path) -> list[str]:
    file = path.name if path == Path(path.name) and " " not in path.name else f'"{path}"'
    switches = ",".join("10"[i % 2] for i in range(model.encoder.shape[0]))
    particular = {
        "mnist": [f"evaluate {file} mnist", "train mnist --layers 128 --activation relu"],
        "xor": [f"predict {file} {switches}", f"microbit build {file} --mode neurons -o boards"],
        "counter": [f"predict {file} {switches}", "train register"],
        "register": [f"press {file} up up down"],
    }
    return [f"inspect {file} -o figures", f"lab {file}", *particular.get(model.built_in or "", [])]
