"""A file that recordings are added to, and that loses none while another program has it open."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from glassnet.errors import GlassnetError
from glassnet.files import unused_path, write_whole

Addition = Callable[[bytes], bytes]  # from what the file holds to what it should hold


class GrowingFile:
    """Excel lets nobody replace a file that it has open. Until it does, a spare holds it all."""

    def __init__(self, path: Path, read: Callable[[Path], bytes]) -> None:
        """`read` gives a file's content, or fails if nothing can be added to it."""
        self.path, self._read = path, read
        self._saved = read(path)
        self._waiting: list[Addition] = []
        self._spare: Path | None = None
        self._problem = ""
        self.additions = 0

    @property
    def place(self) -> Path:
        """The file that has everything in it."""
        return self._spare or self.path

    @property
    def notes(self) -> list[str]:
        note = (
            f"Nothing is lost: everything is in {self._spare} instead, since {self.path} could not"
            f" be changed. Is it open in Excel or another program? ({self._problem})"
        )
        return [note] if self._spare else []

    def add(self, addition: Addition) -> None:
        self._waiting.append(addition)
        try:
            self._saved = self._read(self.path)  # with whatever the user has changed meanwhile
            write_whole(self.path, content := self._whole())
        except (GlassnetError, OSError) as error:
            self._problem = str(error)
            self._write_spare()
        else:
            if self._spare:
                with contextlib.suppress(OSError):
                    self._spare.unlink()
            self._saved, self._waiting, self._spare = content, [], None
        self.additions += 1

    def _whole(self) -> bytes:
        content = self._saved
        for addition in self._waiting:
            content = addition(content)
        return content

    def _write_spare(self) -> None:
        fresh = (unused_path(path) for path in (self.path, Path.home() / self.path.name))
        for spare in filter(None, (self._spare, *fresh)):
            with contextlib.suppress(GlassnetError):
                write_whole(spare, self._whole())
                self._spare = spare
                return
        raise GlassnetError(self._problem)
