"""Files on their way in and out. A request carries a file's content, and never a path."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request, Response

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile

_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class Upload(InMemoryFile):
    """Its name is safe to use as a file's."""

    @contextmanager
    def as_file(self) -> Iterator[Path]:
        """A scratch copy, for readers that take a path. Their errors name the user's file."""
        with tempfile.TemporaryDirectory(prefix="glassnet-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, self.name)
            path.write_bytes(self.content)
            try:
                yield path
            except GlassnetError as error:
                raise GlassnetError(str(error).replace(folder + os.sep, "")) from error


def safe_name(name: str) -> str:
    """A plain file name on every system, with no folder in it."""
    plain = re.sub(r"[^\w. ()-]+", "_", re.split(r"[/\\]", name)[-1])[-60:].strip(". ")
    return f"_{plain}" if _WINDOWS_DEVICES.match(plain) else plain or "file"


def attachment(name: str, content: bytes | str) -> Response:
    """A response that the page's `download` saves under that name."""
    disposition = f"attachment; filename*=UTF-8''{quote(safe_name(name))}"
    return Response(content, 200, {"Content-Disposition": disposition}, "application/octet-stream")


async def _uploaded(request: Request, name: str = "") -> Upload:
    return Upload(safe_name(name), await request.body())


Uploaded = Annotated[Upload, Depends(_uploaded)]
