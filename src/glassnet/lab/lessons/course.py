"""The course: a folder for each language, with `course.toml` and a file for each lesson."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.files import write_whole
from glassnet.lab.lessons.lesson import Lesson

ORIGINALS = Path(__file__).with_name("en")
MAX_FILE_BYTES = 1_000_000

F = TypeVar("F", bound=Frozen)

_COURSE = "course.toml"
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


class Language(Frozen):
    language: str  # in that language
    words: dict[str, str] = Field(default_factory=dict)  # on buttons, labels and headings


def course_json(folder: Path | None = None) -> bytes:
    """Everything that the Learn page shows. What a teacher's `folder` lacks is in English."""
    own = _languages(folder) if folder else {}
    english = [ORIGINALS, *([own.pop("en")] if "en" in own else [])]
    layers = {"en": english} | {code: [*english, place] for code, place in own.items()}
    return json.dumps({code: _course(places) for code, places in layers.items()}).encode()


def copy_originals(folder: Path, language: str) -> list[Path]:
    """Write the English files for a teacher to change, but none over a file that is there."""
    _check_language(language)
    (folder / language).mkdir(parents=True, exist_ok=True)
    copies = {file: folder / language / file.name for file in sorted(ORIGINALS.glob("*.toml"))}
    missing = {file: copy for file, copy in copies.items() if not copy.exists()}
    for file, copy in missing.items():
        write_whole(copy, file.read_bytes())
    return list(missing.values())


def _languages(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise GlassnetError(f"{folder} is not a folder. `glassnet lessons` makes one.")
    found = {place.name: place for place in sorted(folder.iterdir()) if _files(place)}
    if not found or _files(folder):
        raise GlassnetError(
            f"Lessons go in a folder for their language, such as {folder / 'en' / '8-mine.toml'}."
            " Name the folder that holds those folders."
        )
    for code in found:
        _check_language(code)
    return {code.lower(): place for code, place in found.items()}


def _check_language(code: str) -> None:
    if not _LANGUAGE.fullmatch(code):
        raise GlassnetError(f"Name a language by its code, such as fr or pt-BR, and not {code}.")


def _files(place: Path) -> dict[str, Path]:
    found = {file.name.lower(): file for file in place.glob("[!.]*")}
    return {name: file for name, file in found.items() if name.endswith(".toml")}


def _course(places: list[Path]) -> dict[str, Any]:
    """A file in a later place stands in for the one of that name in an earlier place."""
    files: dict[str, Path] = {}
    words: dict[str, str] = {}
    for place in places:
        files |= _files(place)
        if file := files.pop(_COURSE, None):
            course = _read(file, Language)
            if words and (unknown := course.words.keys() - words.keys()):
                raise GlassnetError(f"{file}: the page has no word called {min(unknown)}.")
            words |= course.words
    # A copy that is not yet translated must not be a second "English" in the list.
    is_named = course.language != "English" or places[-1].name.lower() == "en"
    lessons = [
        {"name": name.removesuffix(".toml"), **_read(files[name], Lesson).model_dump()}
        for name in sorted(files, key=_by_number)
    ]
    language = course.language if is_named else places[-1].name
    return {"language": language, "words": words, "lessons": lessons}


def _by_number(name: str) -> tuple[float, str]:
    number = re.match(r"\d+", name)
    return (int(number[0]) if number else float("inf")), name


def _read(file: Path, kind: type[F]) -> F:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise GlassnetError(f"{file} is past the limit of {MAX_FILE_BYTES:,} bytes for a lesson.")
    try:
        return kind.model_validate(tomllib.loads(file.read_text("utf-8-sig")))
    except UnicodeDecodeError:
        raise GlassnetError(f"{file} is not in UTF-8. Save it again with that encoding.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise GlassnetError(f"{file} cannot be read as TOML: {error}.") from None
    except ValidationError as error:
        first = error.errors()[0]
        named = (part for part in first["loc"] if "[" not in str(part))  # not pydantic's own types
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in named)
        problem = first["msg"].removeprefix("Value error, ")
        raise GlassnetError(f"{file}{', ' if place else ''}{place}: {problem}.") from None
