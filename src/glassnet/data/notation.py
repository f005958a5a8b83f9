"""How a column writes its numbers or dates. Training settles that, and the model keeps it."""

from typing import Literal

from glassnet.data.frozen import Frozen

DecimalMark = Literal[".", ","]
DateOrder = Literal["day-first", "month-first", "year-first"]


class Notation(Frozen):
    """None is for what the training table did not show."""

    unit: str = ""  # such as "$" or "kg". Clocks, which count in hours, have "h:m" or "h:m:s"
    decimal: DecimalMark | None = None
    minutes_first: bool | None = None  # whether 9:10 is minutes and seconds
    day_start: int = 0  # a target's earlier hours are after midnight, so that 0:30 is 24.5
    day_first: bool | None = None  # whether 01/02/24 is in February
    year_first: bool = False

    @property
    def dates(self) -> DateOrder | None:
        if self.day_first is None:
            return "year-first" if self.year_first else None
        return "day-first" if self.day_first else "month-first"


PLAIN = Notation()
