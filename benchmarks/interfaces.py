"""One table of times through every interface: python benchmarks/interfaces.py [GROUP ...]

A row has a peer where one does the same job. With --earlier, the commands' peer is another
installation of glassnet. Each time is a median after one call to warm up, and the two take turns.
"""

import argparse
import base64
import dataclasses
import functools
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path
from time import perf_counter, sleep

import numpy as np

import glassnet

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
FASHION = "/usr/share/datasets/fashion-mnist"  # where Debian puts it
GLASSNET = (sys.executable, "-m", "glassnet")


def timed(*calls):
    """The median seconds of each. Quick ones are repeated for 0.05 s at a turn."""
    seconds = [[] for _ in calls]
    for call in calls:
        call()
    for _ in range(arguments.turns):
        for call, times in zip(calls, seconds, strict=True):
            sleep(0.1 * (len(calls) > 1))  # the other's threads spin for a moment before they rest
            end = perf_counter() + 0.05
            while (started := perf_counter()) < end:
                call()
                times.append(perf_counter() - started)
    return [statistics.median(times) for times in seconds]


def row(what, ours, peer="", theirs=None):
    own, *other = timed(*filter(None, (ours, theirs)))
    beside = f"{other[0] * 1000:11.3f} ms{other[0] / own:7.2f} x  {peer}" if other else ""
    print(f"  {what:58}{own * 1000:11.3f} ms{beside}", flush=True)
    return other and other[0] / own


def run(program, words):
    done = subprocess.run([*program, *words.split()], capture_output=True, text=True, check=True)
    return done.stdout


def succeeds(call):
    """An earlier glassnet may lack the command, and a kind may lack an export."""
    try:
        call()
    except (subprocess.CalledProcessError, glassnet.GlassnetError):
        return False
    return True


@functools.cache
def table(rows):
    """Twenty numbers a row, and one of three classes that depends on them. Also as a CSV file."""
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 20))
    y = (np.tanh(x @ rng.normal(size=(20, 8))) @ rng.normal(size=(8, 3))).argmax(axis=1)
    header = ",".join([*(f"x{i}" for i in range(20)), "kind"])
    np.savetxt(f"{rows}.csv", np.c_[x, y], "%.5g", ",", header=header, comments="")
    return x, y


def prediction():
    digits = glassnet.mnist()
    models = {
        "train mnist": glassnet.train(digits, epochs=2),
        "cnn": glassnet.train(digits, preset="cnn", epochs=1),
        "digits": glassnet.load("digits"),
    }
    beside_onnxruntime(models, digits, (1, 100, 1_000, 10_000))


def other_predictions():
    """Odd widths and small batches, on digits and on clothes, which have fewer blank pixels."""
    for data in (glassnet.mnist(), glassnet.read_data(FASHION)):
        few = dataclasses.replace(data, train=data.train.take(np.arange(4_000)))
        shapes = ("16,16", "70,30", "100", "512,256", "conv24,conv40,pool,100")
        models = {s: glassnet.train(few, layers=s, activation="relu", epochs=1) for s in shapes}
        beside_onnxruntime(models, data, (1, 5, 37, 3_000))


def beside_onnxruntime(models, data, counts):
    import onnxruntime

    ratios = {"bytes": [], "floats": []}
    for name, model in models.items():
        model.export("model.onnx")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("GLASSNET_THREADS", 0))
        session = onnxruntime.InferenceSession("model.onnx", options)
        for count in counts:
            pixels = data.test.inputs[:count, ..., 0]
            floats = pixels.astype(np.float32)
            theirs = functools.partial(session.run, ["probabilities"], {"pixels": floats})
            ours = [functools.partial(model.predict_proba, x) for x in (pixels, floats)]
            *own, other = timed(*ours, theirs)
            for kind, seconds in zip(ratios, own, strict=True):
                ratios[kind].append(other / seconds)
                print(
                    f"  {f'predict_proba: {name}, {kind}, batch of {count:,}':58}"
                    f"{seconds * 1000:11.3f} ms{other * 1000:11.3f} ms"
                    f"{other / seconds:7.2f} x  onnxruntime",
                    flush=True,
                )
    for kind, values in ratios.items():
        mean = statistics.geometric_mean(values)
        print(f"  For {kind}: the geometric mean is {mean:.2f}, and the worst {min(values):.2f}")


def python():
    digits, model = glassnet.mnist(), glassnet.load("digits")
    row("mnist()", glassnet.mnist)
    row('load("digits")', lambda: glassnet.load("digits"))
    row("save the digits model", lambda: model.save("saved.safetensors"))
    row("evaluate a dense model on MNIST", scorer(glassnet.train(digits, epochs=1), digits.test))
    for rows in (300, 30_000):
        x, _ = table(rows)
        row(
            f"read_data: {rows:,} rows",
            read := lambda n=rows: glassnet.read_data(f"{n}.csv", target="kind"),
        )
        data = read()
        row(f"train, with its score: {rows:,} rows", functools.partial(glassnet.train, data))
        model = glassnet.train(data, epochs=1)
        row(f"predict: {rows:,} rows", functools.partial(model.predict, x))
    row("predict: 1 row", lambda: model.predict(x[:1]))


def scorer(model, examples):
    return lambda: glassnet.evaluate(model, examples)


def estimators():
    from sklearn.neural_network import MLPClassifier

    from glassnet.estimators import GlassClassifier

    warnings.simplefilter("ignore")
    for rows in (300, 30_000):
        x, y = table(rows)
        ours = GlassClassifier(hidden_layer_sizes=(64,), epochs=10, batch_size=64)
        theirs = MLPClassifier((64,), max_iter=10, batch_size=64)
        fits = (functools.partial(each.fit, x, y) for each in (ours, theirs))
        row(f"fit, 10 epochs: {rows:,} rows", next(fits), "MLPClassifier", next(fits))
        calls = (functools.partial(each.predict_proba, x) for each in (ours, theirs))
        row(f"predict_proba: {rows:,} rows", next(calls), "MLPClassifier", next(calls))


def commands():
    table(300), table(30_000)
    Path("a.bf").write_text("++++++++[>++++++++<-]>+.", "utf-8")
    lines = [
        "--help",
        "train xor -o {own}xor",
        "train mnist -o {own}mnist",
        "evaluate {own}mnist mnist",
        "inspect {own}mnist -o {own}figures",
        "export {own}mnist --to onnx -o {own}mnist.onnx",
        "export digits --to c --int8 -o {own}digits.h",
        "microbit build {own}mnist --mode single -o {own}board",
        *(f"train {rows}.csv --target kind -o {{own}}table" for rows in (300, 30_000)),
        "predict {own}table 30000.csv -o {own}answers.csv",
        "train sample-gestures -o {own}wand",
        "microbit build {own}wand --mode single -o {own}wand-board",
        "microbit build {own}xor --mode neurons -o {own}boards",
        "microbit simulate {own}boards",
        "export {own}mnist --to js -o {own}mnist.js",
        "export tiny --to c --int8 -o {own}tiny.h",
        "import {own}mnist.onnx -o {own}imported",
        "site -o {own}site",
        "piet compile a.bf -o {own}a.png",
        "piet run {own}a.png",
        "piet translate {own}a.png",
    ]
    for line in lines:
        if not arguments.only or line.startswith(tuple(arguments.only)):
            ours = functools.partial(run, GLASSNET, line.format(own="new-"))
            theirs = functools.partial(run, [arguments.earlier], line.format(own="old-"))
            has_peer = arguments.earlier and succeeds(theirs)
            row(line.format(own=""), ours, "earlier", has_peer and theirs)


def writing():
    """Text, through Python, the command and the JavaScript export."""
    model = glassnet.load("alice")
    model.export("alice.mjs")
    for count, length in ((1, 60), (1, 2_000), (50, 60)):
        what, options = f"{count} x {length:,} letters", {"count": count, "length": length}
        row(f"generate: {what}", functools.partial(model.generate, "The", **options))
        words = f"generate alice --prompt The --count {count} --length {length}"
        row(f"the command: {what}", functools.partial(run, GLASSNET, words))
        script = f'import {{ generate }} from "./alice.mjs"; generate("The", {json.dumps(options)})'
        Path("write.mjs").write_text(script, "utf-8")
        row(f"JavaScript, in Node: {what}", functools.partial(run, ["node"], "write.mjs"))


def first_of(source, count):
    """A file with that many of a shared table's rows, or of each class in a shared zip."""
    source = SHARED / source
    part = Path(f"{count}-{source.name}")
    if source.suffix == ".csv":
        part.write_bytes(b"".join(source.read_bytes().splitlines(keepends=True)[: count + 1]))
        return part
    with zipfile.ZipFile(source) as whole, zipfile.ZipFile(part, "w") as some:
        for _, names in itertools.groupby(sorted(whole.namelist()), os.path.dirname):
            for name in itertools.islice(names, count):
                some.writestr(name, whole.read(name))
    return part


def onnx_runner(path, count):
    """With made-up examples, which take as long as real ones."""
    import onnxruntime

    session, feed = onnxruntime.InferenceSession(path), {}
    for each in session.get_inputs():
        shape = [
            n if isinstance(n, int) else 16_000 if i else count for i, n in enumerate(each.shape)
        ]
        dtype = {"tensor(string)": object, "tensor(double)": "f8"}.get(each.type, "f4")
        feed[each.name] = np.full(shape, "2012-01-01 10:00" if dtype is object else 0.5, dtype)
    return functools.partial(session.run, None, feed)


def learning_from(source, counts, target=None):
    """One kind of file, small and large: learning it, answering it, and exporting the model."""
    for count in counts:
        path, option = first_of(source, count), f"--target {target}" if target else ""
        read = functools.partial(glassnet.read_data, path, target=target)
        row(f"read_data {path}", read)
        data = read()
        row(f"train on {path}", functools.partial(glassnet.train, data))
        glassnet.train(data).save("own.safetensors")
        for words in (
            f"train {path} {option} -o new",
            f"predict own.safetensors {path} -o new.csv",
        ):
            row(f"the command: {words.partition(' -')[0]}", functools.partial(run, GLASSNET, words))
    model = glassnet.load("own.safetensors")
    for name in ("own.onnx", "own.mjs"):
        if succeeds(export := functools.partial(model.export, name)):
            row(f"export {name}", export)
    for count in (1, 100) if Path("own.onnx").exists() else ():
        row(f"onnxruntime runs the export: {count}", onnx_runner("own.onnx", count))
    Path("own.onnx").unlink(missing_ok=True)


def sentences():
    learning_from("text/phones.csv", (50, 1_000), "feeling")


def photos():
    learning_from("photos/flowers.zip", (3, 30))


def sounds():
    learning_from("sounds/spoken-digits.zip", (3, 30))


def tables():
    learning_from("tables/bike-hire.csv", (100, 10_000), "count")


def reading():
    from glassnet.handwriting import read_page

    for photo in ("numbers/sums_04.jpg", "pages/multi_2.jpg"):
        path = Path(shutil.copy(SHARED / "handwriting" / photo, "."))
        row(f"read_page {path}", functools.partial(read_page, path))
        row(f"the command: read {path}", functools.partial(run, GLASSNET, f"read {path}"))


def busy():
    """Training while another program spins on every core."""

    def train(words, **environment):
        command = [*GLASSNET, "train", "mnist", "-o", "busy", *words.split()]
        subprocess.run(command, env={**os.environ, **environment}, capture_output=True, check=True)

    spinning = [sys.executable, "-c", "while True: pass"]
    others = [subprocess.Popen(spinning) for _ in range(os.cpu_count())]
    try:
        for words in ("", "--layers 128", "--preset quick"):
            alone = functools.partial(train, words, GLASSNET_THREADS="1")
            row(f"train mnist {words}", functools.partial(train, words), "one thread", alone)
    finally:
        for process in others:
            process.kill()


def lab():
    """Its logic alone. benchmarks/lab.py and static_site.py add a real browser."""
    from glassnet.lab.logic import Lab

    logic = Lab(store=Path("store"), folder=Path("models"))

    def ask(route, content=b"", **message):
        reply = json.loads(logic.handle(route, json.dumps(message), content)[0])
        while "ticket" in reply:
            reply = json.loads(logic.handle(route, json.dumps(reply))[0])
        assert "error" not in reply, reply
        return reply["result"]

    ink = np.kron(glassnet.mnist().test.inputs[0, ..., 0], np.ones((10, 10), np.uint8))
    drawing = {"side": 280, "ink": base64.b64encode(ink.tobytes()).decode()}
    on_digits = functools.partial(ask, workspace="digits/textbook")
    row("open the Digits page", lambda: ask("start/enter", name="digits/textbook"))
    row("read a drawing", lambda: on_digits("looking/try_drawing", drawing=drawing))
    row("find the mistakes", lambda: on_digits("looking/mistakes"))
    row("save the project", lambda: ask("project/save_file"))
    for rows in (300, 30_000):
        table(rows)
        content = Path(f"{rows}.csv").read_bytes()
        row(f"bring {rows:,} rows", functools.partial(ask, "data/bring", content, file="a.csv"))
    logic.close()


if __name__ == "__main__":
    features = (writing, sentences, photos, sounds, tables, reading)
    every = (prediction, other_predictions, python, estimators, commands, *features, busy, lab)
    groups = {group.__name__: group for group in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=[*groups], help=", ".join(groups))
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--earlier", help="the full path of another glassnet command")
    parser.add_argument("--only", nargs="*", help="time only the commands that start so")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in arguments.groups:
            print(name)
            groups[name]()
        os.chdir(Path.home())
