"""A user's own main.py, checked here for what would otherwise fail only on the board."""

import ast
from pathlib import Path

from glassnet.errors import GlassnetError


def read_own_program(path: Path) -> bytes:
    """Without the byte order mark that some editors write, which MicroPython cannot read."""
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
