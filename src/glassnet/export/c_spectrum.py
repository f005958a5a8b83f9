"""The power in each band of frequencies, in C."""

import numpy as np

from glassnet.data.signals.spectrum import Bands
from glassnet.export import c_text as c


def spectrum_code(name: str, bands: Bands, frame: int, rate: float) -> tuple[str, int]:
    """It defines NAME_add_powers, with so many bytes of constants. `frame` is a power of two."""
    cosines = np.cos(2 * np.pi * np.arange(frame) / frame).astype(np.float32)
    tables = {"places": bands.places(frame, rate), "cosines": cosines}
    arrays = {k: c.array(f"{name}_{k}", v, f"{name.upper()}_FLASH") for k, v in tables.items()}
    code = c.template(__file__, "spectrum.h", name=name, bands=bands.size, frame=frame, **arrays)
    return code, sum(table.nbytes for table in tables.values())
