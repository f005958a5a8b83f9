"""Exports in the real thing: what the tests and benchmarks/programs.py both do with them."""

import json
import subprocess
from pathlib import Path

import numpy as np

from tests.microbit.rig import Bench

TOOLS = Path(__file__).with_name("tools")

_ASKING = """
import json, sys
for name, examples in json.load(open("examples.json")):
    module, results = __import__(name), []
    for example in examples:
        try:
            chances = module.probabilities(example) if hasattr(module, "probabilities") else None
            results.append([module.predict(example), chances])
        except ValueError as error:
            results.append([str(error), None])
    print(json.dumps(results))
"""


def flat_rows(raw):
    """Each example as one list, with None for an empty cell."""
    if isinstance(raw, dict):
        raw = zip(*(np.asarray(cells, object).tolist() for cells in raw.values()), strict=True)
    elif isinstance(raw, np.ndarray):
        raw = raw.reshape(len(raw), -1).tolist()
    return [[cell if cell == cell else None for cell in row] for row in raw]


def in_python(command, folder, cases):
    """For each model and its examples, an answer and probabilities for each example."""
    for i, (model, _) in enumerate(cases):
        model.export(folder / f"model{i}.py")
    asked = [(f"model{i}", examples) for i, (_, examples) in enumerate(cases)]
    (folder / "examples.json").write_text(json.dumps(asked, ensure_ascii=False), "utf-8")
    (folder / "asking.py").write_text(_ASKING, "utf-8")
    printed = subprocess.check_output([*command, "asking.py"], cwd=folder)
    return [json.loads(line) for line in printed.splitlines()]


def in_scratch(folder, jobs):
    """A job has a `model`, and `inputs`, `typed` replies or `drawings`. See tools/scratch.cjs."""
    files = [folder / f"{i}.sb3" for i in range(len(jobs))]
    for job, file in zip(jobs, files, strict=True):
        job["model"].export(file)
    jobs = [job | {"model": 0, "file": str(file)} for job, file in zip(jobs, files, strict=True)]
    command = ["node", TOOLS / "scratch.cjs", folder / "results.json"]
    done = subprocess.run(command, input=json.dumps(jobs), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr[-2000:]
    return json.loads((folder / "results.json").read_bytes())


def makecode_hex(folder, models, main):
    """The universal .hex that MakeCode compiles from main.ts and these models, by name."""
    for name, model in models.items():
        model.export(folder / f"{name}.ts")
    (folder / "main.ts").write_text(main, "utf-8")
    done = subprocess.run(["node", TOOLS / "makecode.cjs"], cwd=folder, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-3000:]
    return (folder / "built" / "binary.hex").read_text("ascii")


def printed_by(hex_text, version, seconds):
    """The lines that a board prints, until it prints "done"."""
    board = Bench().add(hex_text, version)
    board.bench.run_until(lambda: "done" in board.text(), seconds)
    return [line.strip() for line in board.text().splitlines()[:-1] if line.strip() != "done"]
