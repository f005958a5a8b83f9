"""A folder of figures about a model, with one web page that shows them all."""

import io
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from string import Template

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from glassnet.data.targets.decoders import ClassDecoder
from glassnet.explain.figures import claims, network, results, style, weights
from glassnet.explain.figures.style import Page
from glassnet.explain.findings import Findings
from glassnet.explain.textbook import weight_pictures
from glassnet.files import is_signed, write_whole
from glassnet.nn import Array, Shape

_SIGNATURE = "Drawn by glassnet inspect"  # near the start of every file, to know it again


def write_report(
    findings: Findings,
    folder: Path,
    name: str,
    on_figure: Callable[[Path], None] = lambda path: None,
) -> list[Path]:
    """Returns the files written, the web page last."""

    def save(name: str, picture: Image.Image) -> Path:
        content, about = io.BytesIO(), PngInfo()
        about.add_text("Software", _SIGNATURE)
        opaque = picture.convert("RGB")
        opaque.save(content, "png", pnginfo=about, dpi=(style.DPI,) * 2, compress_level=2)
        on_figure(path := _write(folder / f"{name}.png", content.getvalue()))
        return path

    # Figures are compressed while the next ones are drawn.
    with style.drawing(), ThreadPoolExecutor(1) as saver:
        saving = {
            saver.submit(save, page.name, page.figure.picture()): f"{page.title}. {page.caption}"
            for page in pages(findings)
        }
    figures = {saved.result(): escape(description) for saved, description in saving.items()}
    images = "\n".join(f'<img src="{path.name}" alt="{text}">' for path, text in figures.items())
    template = Template(Path(__file__).with_suffix(".html").read_text("utf-8"))
    index = template.substitute(signature=_SIGNATURE, name=escape(name), images=images)
    return [*figures, _write(folder / "index.html", index.encode(errors="replace"))]


def pages(findings: Findings) -> Iterator[Page]:
    """Every figure that suits this model."""
    model = findings.model
    yield network.layers_page(model.network)
    if wiring := network.wiring_page(model):
        yield wiring
    yield from _inner_pages(findings)
    if model.history:
        yield results.curves_page(model.history, model.decoder.metric)
    if findings.evaluation and findings.evaluation.confusion:
        yield results.confusion_page(findings.evaluation)
    if examples := findings.examples:
        if quantities := model.decoder.quantities:
            outputs, targets = model.outputs(examples.inputs), np.asarray(examples.targets)
            yield results.predictions_page(quantities, outputs, targets)
        elif model.encoder.takes_pixels and isinstance(model.decoder, ClassDecoder):
            yield results.hardest_page(model, examples)
            yield results.evidence_page(model, examples)


def _inner_pages(findings: Findings) -> Iterator[Page]:
    model, net = findings.model, findings.model.network
    if net.layers[net.weighted[0]].has_filters:
        yield weights.filters_page(net)
        if model.encoder.takes_pixels:
            yield weights.feature_maps_page(net, *_sample_picture(findings))
            yield weights.preferred_inputs_page(net, model.decoder.output_names())
    elif names := model.encoder.input_names():
        yield weights.named_weights_page(net, names)
    elif not net.layers[0].takes_tokens:
        yield from weights.picture_weight_pages(net)
    if findings.edges:
        yield claims.edges_page(weight_pictures(net).sum(axis=-1), findings.edges)
    if findings.parts and findings.digits is not None:
        yield claims.loops_page(net, findings.digits, findings.parts)


def _sample_picture(findings: Findings) -> tuple[Array, str]:
    if findings.examples:
        return findings.examples.inputs[0], "the first example"
    if findings.digits is not None:
        return findings.digits[0], "a digit from MNIST"
    return _test_card(findings.model.encoder.shape), "a test card, as no data was given"


def _test_card(shape: Shape) -> Array:
    """A ring with a cross in it, which has edges at every angle."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, length) for length in shape[:2]), indexing="ij")
    radius = np.hypot(x, y)
    is_lit = (abs(radius - 0.7) < 0.11) | ((radius < 0.7) & (np.minimum(abs(x), abs(y)) < 0.08))
    return np.broadcast_to(is_lit[..., None], shape).astype(np.float32)


def _write(path: Path, content: bytes) -> Path:
    """Replace a file of an earlier report, but step aside from any other."""
    while path.exists() and not is_signed(path, _SIGNATURE):
        path = path.with_stem(f"{path.stem}-glassnet")
    write_whole(path, content)
    return path
