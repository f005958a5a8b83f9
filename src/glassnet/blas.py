"""Holds the library behind NumPy's matrix products to GLASSNET_THREADS."""

import os
import sys

_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def limit_threads() -> None:
    chosen = os.environ.get("GLASSNET_THREADS", "")
    if not (chosen.isdecimal() and int(chosen)):  # the engine names a wrong value
        return
    for name in _VARIABLES:  # a library reads these as it loads
        own = os.environ.get(name, "")
        if not (own.isdecimal() and 0 < int(own) <= int(chosen)):
            os.environ[name] = chosen
    if "numpy" in sys.modules:
        from threadpoolctl import ThreadpoolController

        for library in ThreadpoolController().select(user_api="blas").lib_controllers:
            library.set_num_threads(min(library.num_threads, int(chosen)))
