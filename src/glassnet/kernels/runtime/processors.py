"""What kernels are compiled for: this computer's processor, or WebAssembly in a browser."""

import os
import sys
from typing import NamedTuple


class Processor(NamedTuple):
    """In LLVM's words."""

    triple: str
    name: str
    features: str

    @property
    def is_x86(self) -> bool:
        return self.triple.startswith("x86_64")

    @property
    def is_webassembly(self) -> bool:
        return self.triple.startswith("wasm")

    @property
    def register_lanes(self) -> int:
        """The floats in one vector register."""
        features = self.features.split(",")
        return 16 if "+avx512f" in features else 8 if "+avx" in features else 4

    @property
    def register_floats(self) -> int:
        """The floats in all of them. WebAssembly must expect to run on x86, which has fewest."""
        has_few = self.is_webassembly or (self.is_x86 and self.register_lanes < 16)
        return self.register_lanes * (16 if has_few else 32)


# Only what Safari 16.4 runs. "mvp" is the first WebAssembly, with no later feature.
WEBASSEMBLY = Processor(
    "wasm32-unknown-unknown",
    "mvp",
    "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals",
)


def _host() -> Processor:
    if sys.platform == "emscripten":
        return WEBASSEMBLY
    from llvmlite import binding

    name = os.environ.get("NUMBA_CPU_NAME")
    try:
        features = "" if name else binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot ask every system
        features = ""
    features = os.environ.get("NUMBA_CPU_FEATURES", features)
    return Processor(binding.get_process_triple(), name or binding.get_host_cpu_name(), features)


HOST = _host()
