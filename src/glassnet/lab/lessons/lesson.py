"""What a lesson's file may say. docs/guide/lessons.md describes the same for teachers."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PositiveInt, computed_field, model_validator

from glassnet.data.frozen import Frozen
from glassnet.data.pictures.parts import PARTS

# What a lesson can ask for by name. Reading the course loads none of it.
EXPERIMENTS = (
    *("xor", "counter", "untrained_counter"),
    *("digits_20", "digits_200", "digits_2000"),
    *("leaning_right", "leaning_both", "marked"),
)

# Each group is measured by the function of that name in `facts`.
FACTS = {
    "slope": (
        *(f"cost_{weight}" for weight in range(7)),
        *("best_weight", "least_cost", "gradient_1"),
        *(f"{rate}_{step}" for rate in ("small", "good", "large") for step in (1, 2, 3, 10)),
    ),
    "xor": ("xor_parameters", "xor_rounds"),
    "counter": (
        *("counter_parameters", "counter_rounds", "counter_rows", "counter_cells"),
        *(f"three_{segment}" for segment in "abcdefg"),
    ),
    "digits": (
        *("parts_score", "parts_parameters", "parts_detectors", "parts_named"),
        *("ordinary_score", "ordinary_detectors"),
        *(f"{part}_{digit}" for part in ("upper", "lower", "line") for digit in (1, 6, 8, 9)),
    ),
    "by_heart": tuple(
        f"{part}_{n}" for part in ("learned", "tested", "gap") for n in (20, 200, 2000)
    ),
    "bias": (
        *("biased_left", "biased_right", "mixed_left", "mixed_right"),
        *("marked_learned", "marked_fooled", "marked_sevens"),
    ),
    "gestures": ("gesture_recordings", "gesture_features", "gesture_parameters", "gesture_score"),
    "words": (
        *("after_th", "after_th_e", "chance_th_e"),
        *("alice_letters", "alice_weights", "alice_network", "alice_counting"),
    ),
}

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# The value is a number, or another reading.
_COMPARISON = re.compile(r"\s*(?P<reading>\w+)\s*(?P<relation>!=|<=|>=|=|<|>)\s*(?P<value>\S+)\s*")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")

Weight = Annotated[float, Field(ge=-3, le=3, multiple_of=0.5)]
# A row for each neuron, with the output last: two weights and a bias.
Row = tuple[Weight, Weight, Weight]
Wiring = tuple[Row] | tuple[Row, Row, Row]
Pattern = Annotated[str, Field(pattern="^[01]{4}$")]  # for the inputs 00, 01, 10 and 11
Figure = Literal["plane", "cost", "segments", "ordinary", "nine", "few", "gestures"]


class Activity(Frozen):
    """What the learner works on. A step's goal is about the `readings` that it gives."""

    readings: ClassVar[tuple[str, ...]]


class Wire(Activity):
    kind: Literal["wire"]
    start: Wiring
    wanted: Pattern | None = None
    adjust: tuple[Literal["first", "second", "output"], ...] = ()
    bias: bool = True  # whether it is shown
    plane: bool = False
    readings = ("a", "b", "total", "output", "right", "table", "first", "second", "advice")


class Boards(Activity):
    kind: Literal["boards"]
    wiring: tuple[Row, Row, Row]  # for a learner who has not made an XOR of their own
    readings = ("output", "seen", "unplugged", "waiting")


class Slope(Activity):
    kind: Literal["slope"]
    start: Annotated[float, Field(ge=0, le=6)]
    rates: tuple[Annotated[float, Field(gt=0, le=1)], ...] = ()  # with none, it is done by hand
    readings = ("weight", "cost", "first_cost", "early_cost", "steps", "rate", "jumped")


class Train(Activity):
    kind: Literal["train"]
    experiments: Annotated[tuple[Literal[EXPERIMENTS], ...], Field(min_length=1)]  # type: ignore[valid-type]
    show: tuple[Literal["button", "table", "test", "lean", "mark"], ...] = ("button",)
    readings = (
        *("trained", "right", "rows", "ticked", "answer", "label", "marked"),
        *("learned", "tested", "leaning_left", "leaning_right"),
    )


class Digits(Activity):
    kind: Literal["digits"]
    show: Literal["pixels", "strokes", "parts", "ordinary"]
    example: Annotated[int, Field(ge=0, le=9)] | None = None  # to offer, for those who cannot draw
    readings = (
        *("answer", "ordinary_answer", "ink", "strokes", "ring", "ring_height"),
        *("rubbed", "answer_before", "upper_loop_before"),
        *(part.replace(" ", "_") for part in PARTS),
    )


class Gestures(Activity):
    kind: Literal["gestures"]
    show: Literal["recordings", "network", "trying"] = "recordings"
    readings = ("recordings", "gestures", "fewest", "trained", "score", "answers", "downloaded")


class Words(Activity):
    kind: Literal["words"]
    show: Literal["counting", "training", "guessing", "attention", "heads"]
    text: Literal["alice", "names"] = "alice"
    start: Annotated[str, Field(max_length=200)] = ""  # what is in the box at first
    fixed: bool = False  # whether it must stay so
    readings = (
        *("typed", "words", "strangers", "finds", "chance"),
        *("trained", "loss", "counting_loss", "sharpest", "off", "worse_heads"),
        *("temperature", "goes", "different", "same", "copied", "invented"),
    )


class Camera(Activity):
    kind: Literal["camera"]
    readings = ("fewest", "bursts", "trained", "fooled", "mended")


class Step(Frozen):
    title: str
    text: str
    task: str
    activity: Annotated[
        Wire | Boards | Slope | Train | Digits | Gestures | Words | Camera,
        Field(discriminator="kind"),
    ]
    choices: tuple[str, ...] = ()  # the one that is picked is the reading `choice`, from 1
    number: str = ""  # the label of a box to type in, whose content is the reading `number`
    goal: Annotated[dict[str, str], Field(min_length=1, exclude=True)]  # conditions, with hints
    done: str
    solution: str  # for the teacher's page

    @computed_field  # type: ignore[prop-decorator]
    @property
    def conditions(self) -> list[dict[str, Any]]:
        return [
            {"any_of": [*map(_comparison, text.split(" or "))], "hint": hint}
            for text, hint in self.goal.items()
        ]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        known = [*self.activity.readings]
        known += ["choice"] * bool(self.choices) + ["number"] * bool(self.number)
        comparisons = [each for condition in self.conditions for each in condition["any_of"]]
        used = [each["reading"] for each in comparisons]
        _check_names([*used, *_placeholders([self.done, *self.goal.values()])], known, "reading")
        for value in (each["value"] for each in comparisons):
            if value not in known and not _NUMBER.fullmatch(value):
                raise ValueError(f"in a goal, {value} is neither a number nor a reading")
        if name := next(_placeholders([self.title, self.text, self.task, self.choices]), None):
            raise ValueError(f"{{{name}}} can stand only in a hint, or in `done`")
        return self


class Exercise(Frozen):
    ask: str
    answer: str = ""
    lines: Annotated[int, Field(ge=0, le=20)] = 0  # to write on
    table: tuple[tuple[str, ...], ...] = ()  # a cell in [brackets] is for the learner to fill in
    wiring: Wiring | None = None  # drawn, with a truth table to fill in
    figure: Figure | None = None


class Teacher(Frozen):
    aims: tuple[str, ...]
    needs: str
    timing: tuple[tuple[PositiveInt, str], ...]  # minutes, and what for
    notes: tuple[str, ...] = ()


class Lesson(Frozen):
    title: str
    summary: str
    steps: Annotated[tuple[Step, ...], Field(min_length=1, validation_alias="step")]
    exercises: Annotated[tuple[Exercise, ...], Field(validation_alias="exercise")] = ()
    teacher: Teacher | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def facts(self) -> list[str]:
        """Those that its printed pages need."""
        printed = [*(step.solution for step in self.steps), *self.exercises, self.teacher]
        return sorted(set(_placeholders(printed)))

    @model_validator(mode="after")
    def _facts_are_known(self) -> Self:
        _check_names(self.facts, [name for names in FACTS.values() for name in names], "fact")
        return self


def _comparison(text: str) -> dict[str, str]:
    if not (match := _COMPARISON.fullmatch(text)):
        raise ValueError(f'the goal "{text}" is not like "right = 4" or "cost < 1"')
    return match.groupdict()


def _placeholders(texts: object) -> Iterator[str]:
    if isinstance(texts, str):
        yield from PLACEHOLDER.findall(texts)
    elif isinstance(texts, Frozen):
        yield from _placeholders([value for _, value in texts])
    elif isinstance(texts, list | tuple):
        for text in texts:
            yield from _placeholders(text)


def _check_names(used: list[str], known: list[str], what: str) -> None:
    for name in used:
        if name not in known:
            raise ValueError(f"there is no {what} called {name}. There are: {', '.join(known)}")
