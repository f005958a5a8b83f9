"""Showing a training run, and what came of it."""

from pathlib import Path

import typer

from glassnet.cli.console import aligned, as_typed, note, progress_bar, show, show_json, with_flags
from glassnet.cli.stopping import INTERRUPTED, shield
from glassnet.data.dataset import Dataset
from glassnet.files import write_output
from glassnet.model import Model
from glassnet.model.history import Epoch, Evaluation
from glassnet.training.evaluation import evaluate
from glassnet.training.trainer import Trainer
from glassnet.training.verdict import describe_result, usable_figures
from glassnet.wording import counted, describe_score


def run_and_score(trainer: Trainer) -> bool:
    """Say what was made of the data, train, and score. Returns whether Ctrl-C came."""
    dataset = trainer.dataset
    if dataset.columns:
        note(*aligned([("column", "used as", ""), *dataset.columns], text_columns=3), "")
    note(*dataset.notes, *([dataset.split.reason] if dataset.split else []))
    if trainer.recipe.tune:
        with progress_bar("Tuning") as update:
            for done in trainer.tune():
                update(done)
        chosen = trainer.recipe
        note(
            f"Held-out rows chose {chosen.epochs:,} epochs, weight decay {chosen.weight_decay:.2g}"
            f" and L1 {chosen.l1:.2g}{', starting from a straight line' * chosen.linear_start}."
        )
    if run_with_progress(trainer):
        return True
    if dataset.folds:
        note("Scoring it, by networks that each learn without a part of the data.")
        try:
            with progress_bar("Cross-validating") as update:
                for done in trainer.cross_validate():
                    update(done)
        except KeyboardInterrupt:
            note("Stopped. Keeping the model, without a score.")
            return True
    return False


def run_with_progress(trainer: Trainer) -> bool:
    """Train to the end or to Ctrl-C. Returns whether it was interrupted."""
    recipe, metric = trainer.recipe, trainer.dataset.decoder.metric
    note(
        f"Training {trainer.network()} on {trainer.examples_per_epoch:,}"
        f" examples: {recipe.optimizer}, rate {recipe.learning_rate:g} ({recipe.schedule}),"
        f" batches of {recipe.batch_size:,}."
    )
    was_stuck, lines_due = False, _epochs_to_show(recipe.epochs)
    try:
        with progress_bar("Training") as update:
            for progress in trainer.learn():
                update(progress.epochs_done / recipe.epochs, f"loss {progress.loss:.4f}")
                if trainer.restarts and not was_stuck:
                    was_stuck = True
                    note(f"Stuck. Starting again from new weights, up to {recipe.restarts} times.")
                if progress.finished and (number := len(trainer.history)) in lines_due:
                    lines_due.remove(number)  # a restart counts from 1 again
                    note(_epoch_line(number, progress.finished, metric))
                    if writing := trainer.dataset.encoder.entry.part("writing"):
                        note(f"  {writing.sample(trainer.network(), trainer.dataset.encoder)}")
    except KeyboardInterrupt:
        if not trainer.kept_epoch:
            note("Stopped before the first epoch ended, so there is nothing to save.")
            raise typer.Exit(INTERRUPTED) from None
        note(f"Stopped. Keeping epoch {trainer.kept_epoch}.")
        return True
    return False


def save_and_report(
    trainer: Trainer,
    named: Path | None,
    usual: Path,
    interrupted: bool,
    as_json: bool,
    half_precision: bool = False,
) -> None:
    shield()
    model = trainer.model()
    if interrupted and named and named.is_file():
        note(f"{named} is from an earlier run, and is kept.")
        usual, named = named.with_stem(f"{named.stem}-stopped"), None
    path = write_output(named, usual, model.to_bytes(half_precision))
    dataset, result = trainer.dataset, model.evaluation
    if result is None and not (dataset.folds or dataset.source):
        result = evaluate(model, dataset.train)  # a truth table has no other examples
    if as_json:
        notes = [with_flags(text) for text in (*dataset.notes, *model.notes)]
        figures = _figures(trainer, model, result) | (_decisions(dataset) if dataset.source else {})
        show_json({"model": str(path), **figures, "interrupted": interrupted, "notes": notes})
    else:
        if result:
            _show_result(trainer, model, result)
        show(f"Saved {path}")
    if interrupted:
        raise typer.Exit(INTERRUPTED)
    note(*model.notes)
    if not as_json:
        steps = _next_steps(model, path, dataset.source)
        note("\nTry next:", *(f"  glassnet {step}" for step in steps))


def _figures(trainer: Trainer, model: Model, result: Evaluation | None) -> dict[str, object]:
    metric, kept = model.decoder.metric, model.history[trainer.kept_epoch - 1]
    return {
        "parameters": model.network.parameters,
        f"test_{metric}": result and result.score,
        "baseline": result and result.baseline,
        "output_scores": result and result.output_scores,
        **(usable_figures(result) if result else {}),
        f"validation_{metric}": kept.validation_score,
        "epochs": len(model.history),
        "kept_epoch": trainer.kept_epoch,
        "epoch_seconds": [epoch.seconds for epoch in model.history],
        "epoch_losses": [epoch.loss for epoch in model.history],
        "restarts": trainer.restarts,
        "engine": model.recipe.engine,
    }


def _decisions(dataset: Dataset) -> dict[str, object]:
    task = "generation" if dataset.encoder.entry.writing else "classification"
    return {
        "task": "regression" if dataset.decoder.quantities else task,
        "examples": dataset.size,
        "folds": len(dataset.folds),
        "split": dataset.split.kind if dataset.split else "random" if dataset.folds else "given",
        "split_reason": dataset.split and dataset.split.reason,
        "columns": [column._asdict() for column in dataset.columns],
    }


def _show_result(trainer: Trainer, model: Model, result: Evaluation) -> None:
    dataset = trainer.dataset
    epochs, seconds = len(model.history), sum(epoch.seconds for epoch in model.history)
    effort = f"after {counted(epochs, 'epoch')} in {seconds:.2f} s"
    if model.evaluation is None:
        right = round(result.score * result.examples)
        show(f"{right:,} of {result.examples:,} patterns right, {effort}.")
    else:
        score, *details = describe_result(result, dataset)
        show(score if dataset.folds else f"{score.removesuffix('.')}, {effort}.")
        for sentence in details if dataset.source or result.counted else ():
            show(sentence)
    if dataset.folds:
        count = len(dataset.train) - trainer.examples_per_epoch
        spared = f", less {count:,} that chose when to stop" if count > 0 else ""
        show(f"The saved model learned from all {len(dataset.train):,} examples{spared}.")
    if trainer.kept_epoch != epochs:
        show(f"Kept epoch {trainer.kept_epoch}, which had the best validation score.")


def _epochs_to_show(epochs: int) -> set[int]:
    """Every tenth of the run, its end, and 1, 10, 100 and so on until the first of those."""
    step = -(-epochs // 10)
    return {*range(step, epochs, step), epochs, *(10**n for n in range(len(str(step))))}


def _epoch_line(number: int, epoch: Epoch, metric: str) -> str:
    scores = {
        "training": epoch.train_score,
        "validation": epoch.validation_score,
        "test": epoch.test_score,
    }
    shown = [f"{k} {describe_score(metric, v)}" for k, v in scores.items() if v is not None]
    return "  ".join([f"epoch {number:>3}", f"loss {epoch.loss:.4f}", *shown])


def _next_steps(model: Model, path: Path, source: str | None) -> list[str]:
    file = as_typed(path)
    kind, inspect = model.encoder.entry, f"inspect {file} -o figures"
    formats = ["js"] if model.encoder.has_text else [*kind.exports][:1]
    export = [f"export {file} --to {to}" for to in formats]
    if model.encoder.is_sensed:
        return [f"microbit build {file} --mode single -o board", inspect, *export]
    if kind.writing:
        return [f"generate {file}", f"lab {file}", f"export {file} --to js"]
    if kind.command:
        return [f"{kind.command} PICTURE --model {file}", inspect]
    if source is not None:
        is_zip = source.lower().endswith(".zip")
        predict = [] if is_zip else [f"predict {file} {as_typed(source)} -o answers.csv"]
        return [*predict, inspect, *export]
    switches = ",".join("10"[i % 2] for i in range(model.encoder.shape[0]))
    particular = {
        "mnist": [f"evaluate {file} mnist", "train mnist --layers 128 --activation relu"],
        "xor": [f"predict {file} {switches}", f"microbit build {file} --mode neurons -o boards"],
        "counter": [f"predict {file} {switches}", "train register"],
        "register": [f"press {file} up up down"],
    }
    return [inspect, f"lab {file}", *particular.get(model.built_in or "", [])]
