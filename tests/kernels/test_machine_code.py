"""The inner loops of products are clean on every processor. Reading them needs no such machine."""

import re
from collections import Counter, defaultdict

import pytest

from glassnet.kernels.compiler.assembling import compile_kernel
from glassnet.kernels.compiler.webassembly import decorated_with
from glassnet.kernels.ops.products import multiply
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.processors import WEBASSEMBLY, Processor

X86 = "x86_64-unknown-linux-gnu"
PROCESSORS = {
    "AVX2": Processor(X86, "znver3", "+avx,+avx2,+fma"),
    "AVX-512, AMD": Processor(X86, "znver5", "+avx,+avx512f"),
    "AVX-512, Intel": Processor(X86, "icelake-server", "+avx,+avx512f"),
    "Arm": Processor("aarch64-unknown-linux-gnu", "apple-m1", "+neon"),
    "WebAssembly": WEBASSEMBLY,
    # It is the browser that gives WebAssembly's values their registers. At worst it has these 16.
    "SSE": Processor(X86, "x86-64-v2", "+sse4.2"),
}
INSTRUCTIONS = {
    "products": r"^(vfn?m(add|sub)\d+ps|v?mulps|fml[as](\.4s|\s+v)|fmul(\.4s|\s+v)|f32x4\.mul)",
    "stores": r"^(?!.*Spill)(v?(p?mov|p?extr)\w*\s+[%$].*\)(\s|$)|st[rup1-4]+\b|\w+\.store)",
    "spills": r"\b(16|32|64)-byte (Folded )?(Spill|Reload)",
    "shuffles": r"^(v?(p?shuf|perm|p?unpck|insert|extract|p?align)|zip|uzp|trn|tbl|i8x16\.shuf)",
}
# A product is whatever lets the processor choose the length of its vectors.
PRODUCTS = [
    kernel for kernel in decorated_with(Kernel) if "lanes" in kernel.function.__annotations__
]


def inner_loops(assembly):
    """The number of each kind of instruction, in each loop that holds no other."""
    blocks = re.split(r"(?m)^(?=\.?LBB\d+_\d+:|\S+ %bb\.\d+:)", assembly)
    headers = (re.match(r"\.?L(BB\w+):", block) for block in blocks if "Inner Loop Header" in block)
    inner, loops = {header[1] for header in headers if header}, defaultdict(Counter)
    for block in blocks:
        for name in inner & set(re.findall(r"(?:^\.?L|in Loop: Header=)(BB\w+)", block)):
            for line in map(str.strip, block.splitlines()):
                loops[name].update(k for k, form in INSTRUCTIONS.items() if re.search(form, line))
                loops[name]["stores"] += line[:3] == "stp" and "Spill" not in line  # a pair
    return [*loops.values()]


def summing_loops(kernel, variant, processor):
    """Those that keep their sums in registers, or add each product to memory."""
    code = compile_kernel(kernel.function, kernel.parameters, variant, processor, "k", as_text=True)
    loops = (loop for loop in inner_loops(code.decode()) if loop["products"])
    return [loop for loop in loops if loop["stores"] in (0, loop["products"])]


def is_clean(loop):
    """SSE needs a shuffle to put a number in every lane."""
    return not loop["spills"] and loop["shuffles"] <= loop["products"] / 2


@pytest.mark.parametrize("kernel", PRODUCTS, ids=lambda k: k.name(k.variants(WEBASSEMBLY)[0]))
def test_no_product_spills_its_sums_or_fills_with_shuffles(kernel):
    faults = {}
    for name, processor in PROCESSORS.items():
        variants = kernel.variants(processor)
        loops = {kernel.name(each): summing_loops(kernel, each, processor) for each in variants}
        assert any(loops.values()), f"No product was found for {name}."
        faults |= {(name, n): found for n, found in loops.items() if not all(map(is_clean, found))}
    assert not faults


@pytest.mark.parametrize(
    ("name", "lanes"), [("AVX-512, AMD", 48), ("AVX-512, Intel", 48), ("AVX2", 32), ("Arm", 32)]
)
def test_a_vector_that_does_not_suit_the_registers_is_noticed(name, lanes):
    chunk, rows, _, *others = multiply.variants(PROCESSORS[name])[0]
    loops = summing_loops(multiply, (chunk, rows, lanes, *others), PROCESSORS[name])
    assert not all(map(is_clean, loops))
