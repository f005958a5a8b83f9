"""Exports in the real thing: what the tests and benchmarks/programs.py both do with them."""

import io
import json
import re
import subprocess
from pathlib import Path

import numpy as np
from intelhex import IntelHex

from glassnet.kinds.recordings import movements
from tests.microbit.rig import Bench, Board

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


def makecode_hex(folder, models, main, boards="both"):
    """The universal .hex that MakeCode compiles from main.ts and these models, by name."""
    for name, model in models.items():
        model.export(folder / f"{name}.ts")
    (folder / "main.ts").write_text(main, "utf-8")
    done = subprocess.run(["node", TOOLS / "makecode.cjs", boards], cwd=folder, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-3000:]
    return (folder / "built" / "binary.hex").read_text("ascii")


def printed_by(hex_text, version, seconds):
    """The lines that a board prints, until it prints "done"."""
    bench = Bench()
    if ":0400000A" in hex_text:  # which starts each board's part of a universal file
        board = bench.add(hex_text, version)
    else:
        flash = IntelHex(io.StringIO(re.sub(r"(?m)^:.{6}0E.*\n", "", hex_text)))  # less the source
        memory = {start: flash.gets(start, end - start) for start, end in flash.segments()}
        bench.boards.append(board := Board(bench, memory, version))
    board.bench.run_until(lambda: "done" in board.text(), seconds)
    return [line.strip() for line in board.text().splitlines()[:-1] if line.strip() != "done"]


def asking_in_makecode(name, model, examples):
    """Lines for main.ts, which print the answer for each example, and then its confidence."""
    has_slots = 0 < len(model.encoder.fields) <= 12
    is_text = [column.kind != "number" for column in model.encoder.fields]
    lines = []
    for example in examples:
        if has_slots:
            cells = zip(example, is_text, strict=True)
            example = [str(c or "") if text else np.nan if c is None else c for c, text in cells]
        answer = (
            f"{name}Model.answer({json.dumps(example)[slice(1, -1) if has_slots else slice(None)]})"
        )
        if model.decoder.kind == "class":
            names = json.dumps(
                [json.dumps(n) if isinstance(n, bool) else str(n) for n in model.decoder.names]
            )
            answer = f"[{names}.indexOf({answer}), {name}Model.confidence()]"
        lines.append(f"serial.writeLine(JSON.stringify({answer}))\n")
    return "".join(lines)


def gestures_named(board, recordings):
    """What a board prints after "gesture" during each recording, as it is held and moved."""
    board.bench.run_until(lambda: "ready" in board.text(), seconds=5)
    held, named = movements.FLAT, []
    for readings in recordings:
        parts = movements.lead_in(readings, held, 50), movements.played(readings, 50)
        before, held = len(board.lines("gesture")), parts[1][-1]
        for x, y, z in movements.in_milli_g(np.vstack(parts)):
            board.chip.acceleration = (-x if board.version == 1 else x, -y, z)
            board.bench.run(0.02)
        named.append([line.strip() for line in board.lines("gesture")[before:]])
    return named
