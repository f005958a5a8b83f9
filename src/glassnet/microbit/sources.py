"""A board's files: the MicroPython in board/, its settings.py, and any main.py of the user's."""

import ast
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from glassnet.data.targets.decoders import Decoder
from glassnet.errors import GlassnetError
from glassnet.export.columns import NEVER
from glassnet.export.programs.assembly import ACTIVATION_FILES, literal
from glassnet.microbit.kit import Files

_BOARD_CODE = Path(__file__).with_name("board")
_LINE_LENGTH = 96
_OPTIONAL = re.compile(rb"^(.*)  # if (.*)\n", re.MULTILINE)


class Setting(NamedTuple):
    name: str
    value: object
    meaning: str = ""  # always glassnet's own words, since it becomes a comment


def program_files(main: str, *others: str) -> Files:
    """`main` becomes main.py, which a board runs when it starts. The others keep their names."""
    return {"main.py": source(main)} | modules(*others)


def modules(*names: str) -> Files:
    return {f"{Path(name).name}.py": source(name) for name in names}


def activation_files(*names: str) -> Files:
    return modules(*(f"activations/{name}" for name in names))


def only_for(needs: Collection[str], code: bytes) -> bytes:
    """A V1 has no room for code that it never runs. A line that ends in `# if X` needs X."""
    return _OPTIONAL.sub(lambda line: line[1] + b"\n" if line[2].decode() in needs else b"", code)


def settings_file(heading: str, settings: list[Setting]) -> Files:
    lines = [f"# {heading}"]
    for name, value, meaning in settings:
        line = f"{name} = {literal(value)}"
        if meaning and len(line) + len(meaning) > _LINE_LENGTH:
            lines += [f"# {meaning}", line]
        else:
            lines.append(f"{line}  # {meaning}" if meaning else line)
    return {"settings.py": "\n".join([*lines, ""]).encode("ascii")}


def answer_settings(decoder: Decoder) -> list[Setting]:
    """Several amounts have a tuple for each figure."""
    amounts = [(a.scale, a.centre, a.limits or (-NEVER, NEVER)) for a in decoder.quantities]
    figures = amounts[0] if amounts else (1, 0, (-NEVER, NEVER))
    scale, centre, limits = zip(*amounts, strict=True) if len(amounts) > 1 else figures
    return [
        Setting("ANSWER", decoder.kind, "what the outputs stand for"),
        Setting("SCALE", scale, "a number is output * SCALE + CENTRE"),
        Setting("CENTRE", centre),
        Setting("LIMITS", limits),
    ]


def source(name: str) -> bytes:
    file = ACTIVATION_FILES.get(name.removeprefix("activations/"), _BOARD_CODE / f"{name}.py")
    return file.read_text(encoding="ascii").encode()


def read_own_program(path: Path) -> bytes:
    """Checked for what would fail only on the board, and without any byte order mark."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        program = ast.parse(text)
    except SyntaxError as error:
        raise GlassnetError(f"{path}, line {error.lineno or 1}: {error.msg}.") from None
    except ValueError:
        raise GlassnetError(f"{path} is not UTF-8 text. Save it as that, and try again.") from None
    if not program.body:
        raise GlassnetError(f"{path} is empty.")
    for node in ast.walk(program):
        if isinstance(node, ast.JoinedStr):
            raise GlassnetError(
                f"{path}, line {node.lineno}: a micro:bit has no f-strings. Use % or str.format."
            )
    return text.encode()
