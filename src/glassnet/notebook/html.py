"""Results as HTML. It sets no text colour, so it suits light and dark themes alike."""

import base64
from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.explain.summary import HEADINGS, layer_rows
from glassnet.imaging import png
from glassnet.model import Model
from glassnet.model.history import Evaluation, History
from glassnet.nn import Array
from glassnet.nn.arrays import as_floats
from glassnet.training.evaluation import class_figures
from glassnet.wording import counted, describe_score, listed, percent

_MOST_ROWS = 30
_WIDEST_MATRIX = 15
_SAMPLES = 12
_TEAL = "#14a08f"


@singledispatch
def html_of(result: object) -> str:
    return _line(repr(result))


@html_of.register
def _model(model: Model) -> str:
    rows = [row.cells() for row in layer_rows(model.network)]
    lines = [f"It answers: {listed(model.decoder.output_names())}.", *model.notes]
    table = _table(HEADINGS, rows, text_columns=2)
    return _heading(model) + table + "".join(map(_line, lines))


@html_of.register
def _dataset(dataset: Dataset) -> str:
    train, encoder, decoder = dataset.train, dataset.encoder, dataset.decoder
    rows = np.random.default_rng(0).permutation(len(train))[:_SAMPLES]
    body = ""
    if dataset.columns:
        body = _table(("column", "used as", ""), dataset.columns, text_columns=3)
    elif encoder.takes_pixels:
        body = "".join(
            _picture(train.inputs[i], decoder.show_target(train.targets[i])) for i in rows
        )
    elif fields := encoder.fields[:_SAMPLES]:
        cells = [
            (*encoder.show(train.inputs[i])[:_SAMPLES], decoder.show_target(train.targets[i]))
            for i in rows[:5]
        ]
        body = _table((*(field.name for field in fields), "answer"), cells, text_columns=0)
    return _heading(dataset) + f"<div>{body}</div>" + "".join(map(_line, dataset.notes))


@html_of.register
def _history(history: History) -> str:
    if not history:
        return _heading(history)
    names = ("loss", "train_score", "validation_score", "test_score")
    series = {name.replace("_", " "): [getattr(e, name) for e in history] for name in names}
    curves = (_curve(name, values) for name, values in series.items() if None not in values)
    return _heading(history) + f"<div>{''.join(curves)}</div>"


@html_of.register
def _evaluation(result: Evaluation) -> str:
    if result.output_scores:
        scores = [(k, describe_score(result.metric, v)) for k, v in result.output_scores.items()]
        return _heading(result) + _table(("output", "score"), scores)
    if not result.classes:
        return _heading(result)
    shown = len(result.classes) if len(result.classes) <= _WIDEST_MATRIX else 0  # of the matrix
    rows = [
        (each.name, *counts[:shown], percent(each.recall), percent(each.precision))
        for each, counts in zip(class_figures(result), result.confusion, strict=True)
    ]
    header = ("true class", *result.classes[:shown], "recall", "precision")
    key = _line("Each column counts the examples that got that answer.") * bool(shown)
    return _heading(result) + _table(header, rows) + key


def _heading(result: object) -> str:
    kind, _, rest = repr(result)[1:-1].partition(":")
    return f"<p><b>{escape(kind)}</b>:{_text(rest)}</p>"


def _line(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def _text(value: object) -> str:
    """Jupyter would set what stands between two dollar signs as mathematics."""
    return escape(str(value)).replace("$", "<span>$</span>")


def _table(header: Sequence[str], rows: Sequence[Iterable[object]], text_columns: int = 1) -> str:
    def row(cells: Iterable[object], tag: str) -> str:
        sides = ("left", "right")
        return "<tr>{}</tr>".format(
            "".join(
                f'<{tag} style="text-align:{sides[i >= text_columns]}">{_text(cell)}</{tag}>'
                for i, cell in enumerate(cells)
            )
        )

    body, rest = "".join(row(cells, "td") for cells in rows[:_MOST_ROWS]), len(rows) - _MOST_ROWS
    more = _line(f"And {counted(rest, 'more row')}.") * (rest > 0)
    return f"<table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table>{more}"


def _picture(x: Array, label: str) -> str:
    pixels = np.rint(as_floats(x) * 255).astype(np.uint8)
    encoded = base64.b64encode(png.encode(pixels[..., 0] if x.shape[-1] == 1 else pixels)).decode()
    return (
        '<div style="display:inline-block;margin:2px;text-align:center">'
        f'<img src="data:image/png;base64,{encoded}" width="56" alt=""'
        f' style="image-rendering:pixelated"><br>{_text(label)}</div>'
    )


def _curve(name: str, values: Sequence[float]) -> str:
    epochs = np.unique(np.linspace(0, len(values) - 1, 200).round().astype(int))
    heights = np.array(values)[epochs]
    xs = 6 + 228 * epochs / max(len(values) - 1, 1)
    ys = 74 - 68 * (heights - heights.min()) / (np.ptp(heights) or 1)
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs, ys, strict=True))
    return (
        '<div style="display:inline-block;margin-right:24px">'
        f'<svg width="240" height="80" role="img" aria-label="The {name} after each epoch">'
        f'<polyline points="{points}" fill="none" stroke="{_TEAL}" stroke-width="2"/>'
        f'<circle cx="{xs[-1]:.1f}" cy="{ys[-1]:.1f}" r="3" fill="{_TEAL}"/></svg>'
        f"<br>{name}: {values[0]:.4g} to {values[-1]:.4g}</div>"
    )
