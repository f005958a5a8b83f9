"""Real files through a built site, which must make of them what the installed lab does.

Usage: python -m benchmarks.site_files SITE DATA [WORD]
DATA is a folder like ../shared/data. With WORD, only the paths that have it are tried.
"""

import base64
import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.lab.asking import Asker, RefusedError
from tests.lab.hosting import plain_host

SEND = """async ([route, message, name, encoded]) => {
  const { call } = await import("./shell/main.js");
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  const file = name ? new File([bytes], name) : undefined;
  return call(route, { ...message, file }).then((result) => ({ result }), (e) => e.message);
}"""


def own_data(lab, file):
    lab("data/bring", file=file)
    found = lab("data/summary")
    state = found["state"] or {}
    return [found[key] for key in ("notes", "problem", "table")], state.get("examples")


def recordings(lab, file):
    lab("classes/clear", classes="gestures")
    found = lab("classes/open_file", classes="gestures", file=file)
    return [(each["name"], len(each["examples"])) for each in found["classes"]], found["notes"]


def digit(lab, file):
    return lab("looking/try_picture", workspace="digits/digits", file=file)["answer"]


def numbers(lab, file):
    return [[cell["text"] for cell in row] for row in lab("photo/upload", file=file)["rows"]]


def program(lab, file):
    return lab("piet/upload", file=file)["source"], lab("piet/run", given="5\n3\n")["output"]


def text(lab, file):
    found = lab("words/bring", file=file)
    return found["letters"], found["opening"], found["parameters"]


KINDS = {
    "gestures/**/*": recordings,
    "tables/*": own_data,
    "text/*.csv": own_data,
    "text/*.txt": text,
    "piet/programs/*.[pg][ni][gf]": program,
    "piet/glyphs/*.png": program,
    "handwriting/single/*": digit,
    "handwriting/pages/*": numbers,
    "handwriting/numbers/*": numbers,
    "photos/*.zip": own_data,
}


def outcome(read, lab, path):
    try:
        return read(lab, (path.name, path.read_bytes()))
    except RefusedError as error:
        return f"Refused: {error}"


def main() -> None:
    site, data, word = [*sys.argv[1:], ""][:3]
    with sync_playwright() as playwright, plain_host(Path(site)) as host:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(service_workers="block").new_page()
        page.goto(f"{host.address}#learn")

        def on_site(route, file=("", b""), **message):
            encoded = base64.b64encode(file[1]).decode()
            reply = page.evaluate(SEND, [route, message, file[0], encoded])
            if isinstance(reply, str):
                raise RefusedError(reply)
            return reply["result"]

        installed, tried, same = Asker(), 0, 0
        for pattern, read in KINDS.items():
            for path in sorted(Path(data).glob(pattern)):
                if path.is_dir() or path.name == "manifest.tsv" or word not in str(path):
                    continue
                wanted, started = outcome(read, installed, path), time.perf_counter()
                found = outcome(read, on_site, path)
                tried, same = tried + 1, same + (found == wanted)
                refusal = found if str(found).startswith("Refused") else ""
                said = refusal if found == wanted else f"differs:\n  {wanted}\n  {found}"
                seconds = time.perf_counter() - started
                print(f"{seconds:5.1f} s  {path.relative_to(data)} {said}", flush=True)
        print(f"{same} of {tried} files gave the same")


if __name__ == "__main__":
    main()
