"""What every encoder can do. It turns raw input into a batch for the network, and back again."""

import math
from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import BeforeValidator, SerializeAsAny, ValidationInfo

from glassnet.data.columns import Column
from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.kinds import KINDS, Kind
from glassnet.nn import Array, Shape
from glassnet.nn.arrays import extremes
from glassnet.wording import quoted

if TYPE_CHECKING:
    from PIL import Image

    from glassnet.data.tables.table import Table

_LARGEST = float(np.finfo(np.float32).max)


class Encoded(NamedTuple):
    inputs: Array
    notes: tuple[str, ...] = ()


class Encoder(Frozen):
    """A kind of input overrides the `from_` methods for the forms that it comes in."""

    kind: str
    takes_pixels: ClassVar[bool] = False  # whether the network's input is a picture, of bytes
    # Set it, and its models call an input unfamiliar, though never within this distance of a class.
    least_reach: ClassVar[float | None] = None

    @property
    def entry(self) -> Kind:
        return KINDS[self.kind]

    @property
    @abstractmethod
    def shape(self) -> Shape:
        """Of one encoded example."""

    @abstractmethod
    def encode(self, raw: object) -> Any:
        """A batch, from what a Python program holds."""

    def from_array(self, x: Array) -> Any:
        """From an array in a file, which may follow another tool's habits."""
        return self.encode(x)

    def from_text(self, text: str) -> Encoded:
        """From one typed row, such as 1,0,1."""
        try:
            row = [float(part) for part in text.split(",")]
        except ValueError:
            raise GlassnetError(
                f"{quoted(text)} is not a file, nor numbers with commas between, like 1,0,1."
            ) from None
        if len(row) == 1 and self.shape != (1,):
            raise GlassnetError(
                f"{quoted(text)} is one number, but this model takes {math.prod(self.shape)} a row."
                " Put commas between them and no spaces, like 1,0,1."
            )
        return self.from_values(row)

    def from_values(self, values: list[Any]) -> Encoded:
        """From one value for each of the `fields`."""
        return Encoded(self.encode([values]))

    def from_table(self, table: "Table") -> Encoded:
        raise GlassnetError(f"This model does not take tables, such as {table.name}.")

    def from_picture(self, picture: "Array | Image.Image") -> Array:
        """One example."""
        raise GlassnetError("This model does not take pictures.")

    def from_sensor(self, readings: Array) -> Array:
        """One example, from a live accelerometer's readings in g."""
        raise GlassnetError("This model does not take recordings.")

    def as_raw(self, inputs: Array) -> Array:
        """Encoded examples as they came, for another encoder to take."""
        raise GlassnetError("These examples have other inputs than those that the model takes.")

    def for_new_answers(self, other: "Encoder") -> Self:
        """As it should be in a model that goes on to other answers, whose data has `other`."""
        return self

    def target_position(self, table: "Table") -> int | None:
        """Where the right answers are in a table, if that is known."""
        return None

    @property
    def expected_names(self) -> tuple[str, ...]:
        """The header that a table for it is likely to have."""
        return ()

    @property
    def fields(self) -> tuple[Column, ...]:
        """The named values of one example. A picture has none."""
        return ()

    @property
    def is_drawable(self) -> bool:
        return False

    @property
    def reads_digits(self) -> bool:
        """Whether it takes a digit as MNIST has them."""
        return False

    @property
    def is_sensed(self) -> bool:
        """Whether a micro:bit can sense its input."""
        return False

    @property
    def has_text(self) -> bool:
        return any(field.kind == "text" for field in self.fields)

    @property
    def has_switches(self) -> bool:
        """Whether each input is only off or on."""
        return False

    def input_names(self) -> list[str]:
        return [name for field in self.fields for name in field.input_names()]

    def by_field(self, x: Array) -> list[Array]:
        """One example's inputs, or an amount for each, cut into a piece for each field."""
        return np.split(x, np.cumsum([field.width for field in self.fields]))[:-1]

    def show(self, x: Array) -> list[str]:
        """One encoded example in the user's terms: a text for each field."""
        return [field.show(part) for field, part in zip(self.fields, self.by_field(x), strict=True)]

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        """Made-up examples, encoded, since a model keeps no real ones."""
        return np.hstack([field.sample(rng, count) for field in self.fields]).astype(np.float32)


def _of_its_kind(described: object, info: ValidationInfo) -> object:
    if not isinstance(described, dict):
        return described
    if (kind := str(described.get("kind"))) not in KINDS:
        raise ValueError(f"this glassnet knows no input of the kind {quoted(kind)}")
    return KINDS[kind].part("encoder").model_validate(described, context=info.context)


# As a field of a file. Only the kind that the file names is imported.
StoredEncoder = Annotated[SerializeAsAny[Encoder], BeforeValidator(_of_its_kind)]


def unmasked(raw: object) -> object:
    """A masked array, or a list of them, with NaN or None where it is masked."""
    if type(raw) is np.ndarray:  # at once, as a small network takes only microseconds
        return raw
    first = raw[0] if isinstance(raw, list | tuple) and raw else raw
    if not (isinstance(first, np.ndarray) and hasattr(first, "mask")):
        return raw
    masked: Any = np.ma.asarray(raw)
    values, is_masked = masked.data, np.ma.getmaskarray(masked)
    gap: Any = np.nan if values.dtype.kind in "biuf" else None
    return np.where(is_masked, gap, values) if is_masked.any() else values


def finite_numbers(raw: object) -> Array:
    """`raw` as an array, or an error that says why it is not one of ordinary numbers."""
    try:
        x = np.asarray(raw)
        x = x if x.dtype.kind in "biufc" else x.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise GlassnetError(f"The input is not a regular array of numbers: {error}") from error
    if x.dtype.kind == "c":
        raise GlassnetError("The input has complex numbers. A network takes real ones.")
    if x.dtype.kind == "f" and not all(abs(float(end)) <= _LARGEST for end in extremes(x)):
        place = tuple(int(i) for i in np.argwhere(~(np.abs(x) <= np.float32(_LARGEST)))[0])
        what = "NaN" if np.isnan(x[place]) else "an infinite or huge number"
        raise GlassnetError(f"The input has {what} at {list(place)}. Remove or fill it.")
    return x


def check_within(x: Array, highest: int, rule: str) -> None:
    if x.size and not 0 <= x.min() <= x.max() <= highest:
        raise GlassnetError(f"{rule}, but this input has {x.min() if x.min() < 0 else x.max():g}.")
