"""Compiling: announced, cached, and right for other processors."""

import functools
import json
import platform
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from llvmlite import binding, ir

from glassnet.data.pictures.idx import MNIST_FOLDER, read_split
from glassnet.kernels.compiler.writer import Writer
from glassnet.kernels.ops import copying, products
from glassnet.kernels.runtime import ahead, cache, driver, pointers, vectors
from glassnet.kernels.runtime.driver import Driver, Program
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Longs
from glassnet.kernels.runtime.processors import HOST, WEBASSEMBLY

TRAIN = ("train", "mnist", "--epochs", 1, "--json")
FACTOR = 2


def scaled(number):
    return FACTOR * number


def first_scaled(numbers: Longs, unused: int) -> int:
    return scaled(numbers[0])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return tmp_path / "glassnet" / "kernels"


def answer():
    return Kernel(first_scaled)(np.array([21], np.int64), 0)


def test_the_first_run_says_that_it_compiles_and_the_second_needs_no_numba(cli, folder):
    assert "Compiling" in cli("train", "xor").stderr
    again = cli("train", "xor", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "llvmlite" in again and "numba" not in again and "Compiling" not in again


@pytest.fixture
def second_process(monkeypatch):
    """Each test gets its own, and can wait for it to end."""
    started, start = [], subprocess.Popen

    def popen(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setenv("GLASSNET_THREADS", "2")
    monkeypatch.setattr(subprocess, "Popen", popen)
    monkeypatch.setattr(ahead, "_process", functools.cache(ahead._process.__wrapped__))
    return started


def jobs_of(*kernels):
    """As in a new process, which has loaded none of them."""
    return [(Kernel(each.function), each.variants(HOST)[0]) for each in kernels]


@pytest.mark.parametrize("processor", [HOST, WEBASSEMBLY], ids=["here", "for a browser"])
def test_a_second_process_compiles_all_but_the_first_kernel(folder, second_process, processor):
    jobs = jobs_of(copying.deliver, copying.clear, copying.copy)
    ahead.share(jobs, processor)
    second_process[0].communicate()
    assert [k.needs_compiling(variant, processor) for k, variant in jobs] == [True, False, False]


def test_a_driver_hands_over_what_it_lacks_from_the_far_end(folder, monkeypatch):
    (clear, _), (copy, _), (add_rows, _) = jobs_of(copying.clear, copying.copy, products.add_rows)
    x = np.zeros(16, np.float32)
    monkeypatch.setattr(ahead, "hand_over", hand_over := mock.Mock())
    calls = [(clear, x, 16), (copy, x, x, 0), (add_rows, x, x, 0, 16), (copy, x, x, 0)]
    Driver([Program(chunk=calls)], 1, 1, None)
    assert [k for k, _ in hand_over.call_args.args[0]] == [add_rows, copy]


def test_no_process_starts_with_one_core_or_one_kernel(folder, second_process, monkeypatch):
    ahead.share(jobs_of(copying.clear))
    monkeypatch.setenv("GLASSNET_THREADS", "1")
    ahead.share(jobs_of(copying.clear, copying.copy))
    assert not second_process


def test_the_second_process_may_have_ended(folder, second_process):
    ahead.share(jobs := jobs_of(copying.clear, copying.copy))
    second_process[0].kill()
    second_process[0].wait()
    with mock.patch.object(second_process[0], "stdin") as pipe:
        ahead.share(jobs)
    pipe.write.assert_not_called()  # which raises SIGPIPE
    assert all(kernel.address(variant) for kernel, variant in jobs)


def test_with_numba_switched_off_it_says_so_and_uses_numpy(cli, folder):
    result = cli("train", "xor", env={"NUMBA_DISABLE_JIT": "1"})
    assert "NUMBA_DISABLE_JIT is set. Training uses plain NumPy" in result.stderr
    assert not folder.exists()


WITH_NUMBA_BROKEN = """
import sys, numpy as np, glassnet
sys.modules["numba.core"] = None
model = glassnet.load("tiny")
print([len(model.predict(np.full((3, 28, 28), 9, kind))) for kind in ("uint8", "float32")])
"""


def test_pictures_are_still_read_if_numba_breaks_after_a_first_run(folder, monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "1")
    Kernel(driver._drive.function).code(driver._ONLY_VARIANT, HOST)
    assert subprocess.check_output([sys.executable, "-c", WITH_NUMBA_BROKEN]).strip() == b"[3, 3]"


def test_primitives_never_ask_llvm_what_a_pointer_points_at():
    """llvmlite is dropping typed pointers. Here a primitive gets none."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(Writer.VOID, [ir.PointerType()] * 2), "f")
    code, (floats, longs) = Writer(ir.IRBuilder(function.append_basic_block())), function.args
    floats.element, longs.element = code.FLOAT, code.I64
    count = pointers.read_count.write(code, longs)
    vectors.transpose_tile.write(code, floats, longs, floats, count, count)
    vectors.store.write(code, floats, count, vectors.load.write(code, floats, count))
    pointers.zero_floats.write(code, floats, count)
    pointers.call_kernel.write(code, longs, floats, floats)
    code.ret_void()
    binding.parse_assembly(str(module)).verify()


@pytest.mark.parametrize(
    "damage",
    [lambda code: b"", lambda code: code[:-9], lambda code: code[:99] + b"?" + code[100:]],
    ids=["emptied", "cut", "changed"],
)
def test_a_damaged_cache_is_compiled_again(folder, damage):
    answer()
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert answer() == 42 and len(file.read_bytes()) == len(whole)


@pytest.mark.parametrize("error", [PermissionError(13, "Denied"), OSError(28, "No space left")])
def test_it_works_with_nowhere_to_cache(folder, monkeypatch, error):
    def fail(path, content):
        path.touch()
        raise error

    monkeypatch.setattr(Path, "write_bytes", fail)
    assert answer() == 42 and not any(folder.iterdir())


def test_code_for_another_processor_is_never_loaded(folder):
    answer()
    (ours,) = folder.iterdir()
    assert Kernel(first_scaled).code((np.dtype(np.int64), None), WEBASSEMBLY).startswith(b"\0asm")
    (theirs,) = set(folder.iterdir()) - {ours}
    theirs.replace(ours)
    assert answer() == 42


def test_the_cache_notices_another_feature_and_a_constant_in_a_callee(folder, monkeypatch):
    key = cache.key_of("name", (first_scaled,), HOST)
    assert cache.key_of("name", (first_scaled,), HOST) == key
    assert cache.key_of("name", (first_scaled,), HOST._replace(features="+sse2")) != key
    monkeypatch.setitem(globals(), "FACTOR", 3)
    assert cache.key_of("name", (first_scaled,), HOST) != key


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs an x86 processor")
def test_a_processor_with_only_short_vectors_learns_the_same(cli):
    oldest = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "+sse2"}
    ours, theirs = (json.loads(cli(*TRAIN, env=env).stdout) for env in ({}, oldest))
    assert theirs["epoch_losses"] == pytest.approx(ours["epoch_losses"], rel=1e-3)


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "glassnet", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "train" in result.stdout and "typer" in result.stderr
    assert "numba" not in result.stderr and "numpy" not in result.stderr


def test_the_unzipped_digits_are_checked_like_any_cache(folder):
    images = read_split(MNIST_FOLDER, "test").images
    (copy,) = (folder.parent / "mnist").iterdir()
    whole = copy.read_bytes()
    for content in (whole, b"", whole[:-1], whole[:999] + b"?" + whole[1000:]):
        copy.write_bytes(content)
        np.testing.assert_array_equal(read_split(MNIST_FOLDER, "test").images, images)
        assert copy.read_bytes() == whole
