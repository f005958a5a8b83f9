"""What recordings and sounds share in C: their spectrum, and the scaling of their features."""

import numpy as np

from glassnet.data.signals.scaling import FeaturesEncoder
from glassnet.data.signals.spectrum import Bands
from glassnet.export import c_text as c
from glassnet.export.c_ends import Store


def spectrum_code(name: str, bands: Bands, frame: int, rate: float) -> tuple[str, int]:
    """It defines NAME_add_powers, with so many bytes of constants. `frame` is a power of two."""
    cosines = np.cos(2 * np.pi * np.arange(frame) / frame).astype(np.float32)
    tables = {"places": bands.places(frame, rate), "cosines": cosines}
    arrays = {k: c.array(f"{name}_{k}", v, f"{name.upper()}_FLASH") for k, v in tables.items()}
    code = c.template(__file__, "spectrum.h", name=name, bands=bands.size, frame=frame, **arrays)
    return code, sum(table.nbytes for table in tables.values())


def scaling_code(encoder: FeaturesEncoder, name: str, store: Store) -> tuple[str, str]:
    """A table, and the loop that uses it to make the network's inputs from `features`."""
    macro, scaling = name.upper(), np.array([encoder.centres, encoder.scales], np.float32).T
    figure = f"{macro}_FLOAT({name}_scaling[i][{{}}])".format
    scaled = f"((features[i] - {figure(0)}) / {figure(1)})"
    table = c.array(f"{name}_scaling", scaling, f"{macro}_FLASH")
    loop = c.loop("i", f"{macro}_FEATURES", [f"x[i] = {store(scaled)};"])
    return f"// Each feature's centre and scale.\n{table}", loop
