"""How a column writes its numbers or dates. Training settles that, and the model keeps it."""

from typing import Any, Literal

from pydantic import model_validator

from glassnet.data.frozen import Frozen

DecimalMark = Literal[".", ","]
DateOrder = Literal["day-first", "month-first", "year-first"]


class Notation(Frozen):
    """None is for what the training table did not show."""

    unit: str = ""  # such as "$" or "kg". Clocks, which count in hours, have "h:m" or "h:m:s"
    decimal: DecimalMark | None = None
    minutes_first: bool | None = None  # whether 9:10 is minutes and seconds
    dates: DateOrder | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_format_2(cls, fields: Any) -> Any:
        """Here, and not among the migrations, since exports hold columns too."""
        if isinstance(fields, dict) and "day_first" in fields:
            fields = dict(fields)
            fields["dates"] = {True: "day-first", False: "month-first"}.get(fields.pop("day_first"))
        return fields


PLAIN = Notation()
