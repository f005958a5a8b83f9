"""The encoder for a sound of any length, rate and volume: its features, each scaled."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from glassnet.data.signals.scaling import FeaturesEncoder
from glassnet.data.signals.spectrum import Bands
from glassnet.data.signals.windows import typical
from glassnet.kinds.sounds.events import examples_in
from glassnet.kinds.sounds.features import BANDS, feature_names, features
from glassnet.kinds.sounds.files import Analysis, as_sounds
from glassnet.nn import Array
from glassnet.notes import warn

Rate = Literal[8_000, 16_000]
MAX_WINDOW = 60  # seconds


def analysis_for(rate: Rate, is_steady: bool) -> Analysis:
    """A machine's hum needs its low notes told apart, and a word needs its moments."""
    if is_steady:
        return Analysis(Bands(BANDS, 0, 0.475 * rate, 100), 0.128, 0.04)
    return Analysis(Bands(BANDS, 0, 0.475 * rate, 700), 0.032, 0.02)


class SoundEncoder(FeaturesEncoder):
    kind: Literal["sound"] = "sound"
    rate: Rate  # of the samples that ONNX and C take. It hears up to nearly half of that
    is_steady: bool
    window: float = Field(ge=0.1, le=MAX_WINDOW)  # seconds

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if not len(self.centres) == len(self.scales) == len(self.input_names()):
            raise ValueError("a sound has another number of features")
        return self

    @property
    def least_reach(self) -> float:  # type: ignore[override]
        """Takes made one after another are more alike than a word said on another day is."""
        return 10.0 if self.is_steady else 20.0

    @property
    def analysis(self) -> Analysis:
        return analysis_for(self.rate, self.is_steady)

    @property
    def frames(self) -> int:
        """In a window."""
        return round(self.window / self.analysis.hop)

    def input_names(self) -> list[str]:
        return feature_names(self.analysis.bands.peaks())

    def encode(self, raw: Any) -> Array:
        spectrograms = (sound.powers(self.analysis) for sound in as_sounds(raw))
        found = [(typical(self.of_parts(x, self.examples_in(x))), rate) for x, rate in spectrograms]
        warn(self.notes_on(min(rate for _, rate in found)))
        return np.stack([inputs for inputs, _ in found])

    def notes_on(self, rate: int) -> list[str]:
        said = f"At {rate:,} samples a second, a sound lacks high notes that this model"
        return [f"{said} listens for."] * (rate < 2 * self.analysis.bands.highest)

    def examples_in(self, powers: Array) -> list[slice]:
        return examples_in(powers, self.frames, self.analysis.hop)

    def of_parts(self, powers: Array, parts: list[slice]) -> Array:
        return self.scaled(np.vstack([features(powers[None, part]) for part in parts]))
