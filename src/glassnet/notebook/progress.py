"""Showing a run from Python: a bar in a notebook, and a line that rewrites itself on a terminal."""

import sys
from collections.abc import Callable
from time import monotonic
from typing import Any

from glassnet.model import Model
from glassnet.training.trainer import Trainer
from glassnet.wording import counted, describe_score

_SECONDS_BETWEEN = 0.2

Show = Callable[[float | None, str], None]  # the fraction done, or None at the end, and a status


def finish_in_view(trainer: Trainer, progress: bool | None) -> Model:
    """None shows progress wherever someone is watching."""
    show = None if progress is False else _in_notebook()
    if show is None and (progress or (progress is None and sys.stderr and sys.stderr.isatty())):
        show = _on_terminal
    if show is None:
        return trainer.finish()

    started = due = monotonic()
    runs = 1 + len(trainer.dataset.folds)

    def update(done: float, status: str) -> None:
        nonlocal due
        if monotonic() >= due:
            show(done / runs, status)
            due = monotonic() + _SECONDS_BETWEEN

    for done in trainer.tune():
        update(0, f"tuning on held-out rows: {done:.0%}")
    epochs = trainer.recipe.epochs  # which tuning chooses
    for step in trainer.learn():
        status = f"epoch {min(int(step.epochs_done) + 1, epochs)} of {epochs}, loss {step.loss:.4f}"
        update(step.epochs_done / epochs, status)
    for done in trainer.cross_validate():
        update(1 + done * (runs - 1), f"cross-validating in {runs - 1} folds")
    model = trainer.model()
    result = model.evaluation
    score = f", test {describe_score(result.metric, result.score)}" if result else ""
    show(None, f"{counted(len(model.history), 'epoch')} in {monotonic() - started:.1f} s{score}")
    return model


def _in_notebook() -> Show | None:
    ipython: Any = sys.modules.get("IPython")
    if not hasattr(ipython and ipython.get_ipython(), "kernel"):
        return None
    handle = ipython.display.display({"text/plain": "Training"}, raw=True, display_id=True)

    def show(done: float | None, status: str) -> None:
        bar = "" if done is None else f'<progress value="{done:.3f}"></progress> '
        handle.update({"text/plain": status, "text/html": bar + status}, raw=True)

    return show


def _on_terminal(done: float | None, status: str) -> None:
    line, end = (status, "\n") if done is None else (f"{done:4.0%} {status}", "")
    print(f"\r{line:<60}", end=end, file=sys.stderr, flush=True)
