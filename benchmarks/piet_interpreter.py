"""The Piet interpreter's speed against repiet's, and the compiler's pictures against two peers.

python -m benchmarks.piet_interpreter speed
python -m benchmarks.piet_interpreter agreement
"""

import argparse
import contextlib
import io
import random
import statistics
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from repiet.compiler import Compile

from glassnet.data.codels import read_codels, to_picture
from glassnet.piet.compiler import compile_brainfuck
from tests.piet.peers import LONG_PROGRAMS, halting_programs, run_beef, run_picture, run_repiet

BOTTLES = Path(__file__).resolve().parents[2] / "shared/data/piet/programs/99bottles.png"
ROUNDS = 15


def with_glassnet():
    return run_picture(read_codels(BOTTLES))[0]


def with_repiet(level):
    with contextlib.redirect_stdout(io.StringIO()):  # its optimiser talks as it works
        code = Compile(str(BOTTLES), "py", level, codel_size=1)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(code, {"__name__": "__main__"})
    return output.getvalue().encode()


def speed():
    runners = {"glassnet": with_glassnet}
    runners |= {f"repiet -O{level}": partial(with_repiet, level) for level in range(3)}
    seconds = {name: [] for name in runners}
    for _ in range(ROUNDS):
        for name, runner in runners.items():
            started = perf_counter()
            output = runner()
            seconds[name].append(perf_counter() - started)
            assert output == BOTTLES.with_suffix(".out").read_bytes(), name
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, median in medians.items():
        print(f"{name:12} {median * 1000:6.1f} ms {median / medians['glassnet']:5.1f}x")


def agreement():
    programs = [*halting_programs(random.Random(0), 1000), *LONG_PROGRAMS]
    agreed = 0
    with tempfile.TemporaryDirectory() as scratch:
        picture = Path(scratch, "program.png")
        for number, (source, given) in enumerate(programs):
            to_picture(compile_brainfuck(source, marked=number % 2 == 1).codels).save(picture)
            wanted = run_beef("beef", source, given, Path(scratch))
            if run_picture(read_codels(picture), given)[0] == run_repiet(picture, given) == wanted:
                agreed += 1
            else:
                print(f"They differ on {source} with the input {given}")
    print(f"beef, glassnet and repiet agree on {agreed:,} of {len(programs):,} programs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "agreement"])
    {"speed": speed, "agreement": agreement}[parser.parse_args().what]()
