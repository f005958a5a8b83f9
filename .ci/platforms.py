"""Checks that glassnet installs and is right on computers other than this one.

    python .ci/platforms.py [wheels] [size] [intel-mac] [atom] [arm]

It needs uv. `atom` and `arm` need Debian's qemu-user, and `arm` needs mmdebstrap and root. Those
two take some minutes each, so `.ci/run` leaves them out.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
MAX_MEGABYTES = 650
DRAW_PHOTO = """
from PIL import Image, ImageDraw, ImageFont
page = Image.new("RGB", (400, 200), "ivory")
ImageDraw.Draw(page).text((60, 50), "305.8", "navy", ImageFont.load_default(80))
page.save("photo.jpg")
"""


def run(*command, **options):
    return subprocess.run([*map(str, command)], capture_output=True, text=True, **options)


def succeed(*command, **options):
    result = run(*command, **options)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
    return result.stdout


def wheels(folder):
    """Wherever Numba has a wheel, everything else must have one."""
    (folder / "numba.in").write_text("numba>=0.62", encoding="ascii")
    failures = []
    for system in SYSTEMS:
        served = []
        for python in PYTHONS:
            where = "--python-platform", system, "--python-version", python
            resolve = "uv", "pip", "compile", "--only-binary=:all:", "--prerelease=disallow", *where
            if run(*resolve, folder / "numba.in").returncode == 0:
                result = run(*resolve, ROOT / "pyproject.toml")
                served.append(f"{python} (FAILS)" if result.returncode else python)
                failures += [f"{system}, {python}: {result.stderr}"] * bool(result.returncode)
        print(f"{system}: {', '.join(served)}")
        failures += [f"{system}: Numba has no wheel at all."] * (not served)
    if failures:
        sys.exit("\n".join(failures))


def size(folder):
    succeed(sys.executable, "-m", "venv", folder / "env")
    succeed(folder / "env/bin/pip", "install", ROOT)
    megabytes = int(succeed("du", "-s", "--block-size=1MB", folder / "env").split()[0])
    packages = len(succeed(folder / "env/bin/pip", "freeze").splitlines())
    print(f"A fresh environment takes {megabytes} MB, in {packages} packages.")
    if megabytes > MAX_MEGABYTES:
        sys.exit(f"The limit is {MAX_MEGABYTES} MB.")


def intel_mac(folder):
    """Not a Mac, but the older Numba that it gets."""
    install(folder, "numba<0.63")
    check_answers(folder, sys.executable)


def atom(folder):
    install(folder)
    check_answers(folder, "qemu-x86_64", "-cpu", "Denverton", Path(sys.executable).resolve())


def arm(folder):
    system, sources = folder / "debian", Path("/etc/apt/sources.list.d/debian.sources")
    debian = "--variant=extract", "--architectures=arm64", "--include=python3,libstdc++6"
    succeed("mmdebstrap", *debian, "--skip=check/qemu", "", system, sources)
    python = "qemu-aarch64", "-cpu", "cortex-a72", "-L", system, system / "usr/bin/python3"
    version = succeed(*python, "--version").split()[1]
    install(folder, "--python-platform", "aarch64-manylinux_2_28", "--python-version", version)
    check_answers(folder, *python)


def install(folder, *options):
    where = "--python", sys.executable, "--target", folder / "libraries"
    succeed("uv", "pip", "install", "--compile-bytecode", *where, ROOT, *options)


def check_answers(folder, *python):
    """MNIST, a table and a photo, with kernels that are compiled there."""
    settings = {"PYTHONPATH": folder / "libraries", "NUMBA_CACHE_DIR": folder / "cache"}
    environment = os.environ | {name: str(value) for name, value in settings.items()}

    def glassnet(*arguments):
        command = *python, "-S", "-m", "glassnet", *arguments, "--json"
        return json.loads(succeed(*command, cwd=folder, env=environment))

    digits = glassnet("train", "mnist", "--epochs", 2)
    table = glassnet("train", ROOT / "examples/bikes.csv", "--target", "kind")
    succeed(*python, "-S", "-c", DRAW_PHOTO, cwd=folder, env=environment)
    [photo] = glassnet("read", "photo.jpg")
    print(
        f"MNIST {digits['test_accuracy']:.2%}, table {table['test_accuracy']:.2%}, {photo['lines']}"
    )
    is_right = digits["test_accuracy"] > 0.9 and table["test_accuracy"] > table["baseline"] + 0.2
    if not (is_right and digits["engine"] == "compiled" and photo["lines"] == ["305.8"]):
        sys.exit("That is wrong.")


CHECKS = {"wheels": wheels, "size": size, "intel-mac": intel_mac, "atom": atom, "arm": arm}

if __name__ == "__main__":
    os.environ["UV_PYTHON_DOWNLOADS"] = "never"
    for name in sys.argv[1:] or CHECKS:
        print(f"== {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            CHECKS[name](Path(scratch))
