"""`glassnet predict` and `glassnet press`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from glassnet.cli.console import JsonOption, ModelArgument, show, show_json
from glassnet.errors import GlassnetError

if TYPE_CHECKING:
    from glassnet.model import Model
    from glassnet.nn import Array


def predict(
    model_name: ModelArgument,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Such as 1,0,1.")],
    as_json: JsonOption = False,
) -> None:
    """Give a model some input, and print its answer."""
    from glassnet.model import load

    model = load(model_name)
    answers = [_answer(model, model.encoder.encode([_parse_numbers(text)])) for text in inputs]
    if as_json:
        show_json(answers)
    else:
        for answer in answers:
            show(_in_words(answer))


def press(
    model_name: ModelArgument,
    buttons: Annotated[list[str], typer.Argument(metavar="BUTTON...", help="up, down or hold.")],
    start: Annotated[int, typer.Option(min=0, max=9, help="The digit shown at first.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Press the buttons of a register, which feeds its own outputs back in."""
    from glassnet.data.segments import draw_display, symbol_for
    from glassnet.model import load
    from glassnet.recipes import logic

    displays = [outputs > 0.5 for outputs in logic.press(load(model_name), buttons, start)]
    if as_json:
        show_json([symbol_for(bits) for bits in displays])
    else:
        show(" ".join(symbol_for(bits) for bits in displays))
        show(draw_display(displays[-1]))


def _parse_numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise GlassnetError(f"{text!r} is not numbers with commas between, like 1,0,1.") from None


def _answer(model: "Model", encoded: "Array") -> dict[str, Any]:
    from glassnet.data.segments import symbol_for

    decoder, outputs = model.decoder, model.outputs(encoded)
    answer = {"prediction": decoder.decode(outputs).tolist()[0]}
    if decoder.kind == "class":
        answer["confidence"] = float(decoder.probabilities(outputs).max())
    elif decoder.kind == "bits":
        answer["outputs"] = outputs[0].tolist()
        if decoder.seven_segment:
            answer["display"] = symbol_for(answer["prediction"])
    return answer


def _in_words(answer: dict[str, Any]) -> str:
    from glassnet.data.segments import draw_display

    prediction = answer["prediction"]
    if "display" in answer:
        bits = "".join(map(str, prediction))
        return f"{draw_display(prediction)}\n{answer['display']} (segments a to g: {bits})"
    if "outputs" in answer:
        outputs = ", ".join(f"{output:.4f}" for output in answer["outputs"])
        return f"{','.join(map(str, prediction))} (output {outputs})"
    if "confidence" in answer:
        return f"{prediction} ({answer['confidence']:.1%} sure)"
    return f"{prediction:g}"
