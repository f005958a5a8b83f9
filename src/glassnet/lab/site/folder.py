"""A site's folder. Its manifest lists the site's own files, and no other is replaced or served."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ValidationError

from glassnet.errors import GlassnetError
from glassnet.files import write_whole
from glassnet.lab.site.bundles import Bundle
from glassnet.lab.site.sources import Files

MANIFEST = "glassnet-site.json"


def _inside(path: str) -> str:
    if path.startswith("/") or ".." in PurePosixPath(path).parts or set(path) & set("\\:"):
        raise ValueError("it leaves the folder")
    return path


class Manifest(BaseModel):
    made_by: Literal["glassnet site"]
    model: str | None  # the name of the one that the site opens on
    bundles: dict[str, Bundle]
    files: list[Annotated[str, AfterValidator(_inside)]]


def read_manifest(folder: Path) -> Manifest | None:
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        return None


def check_free(folder: Path, paths: list[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise GlassnetError(f"{folder} is a file. A site needs a folder.")
    earlier = read_manifest(folder)
    for path in sorted(set(paths) - set(earlier.files if earlier else ())):
        if (folder / path).exists() and path != ".nojekyll":
            raise GlassnetError(
                f"{folder / path} is not from a glassnet site, and would be replaced."
                f" Choose another folder, such as {folder / 'lab'}."
            )


def write_site(folder: Path, files: Files, manifest: Manifest) -> None:
    """If this is cut short, the manifest still lists every file, so building again mends it."""
    check_free(folder, manifest.files)
    earlier = read_manifest(folder)
    stale = sorted(set(earlier.files) - set(manifest.files)) if earlier else []
    folder.mkdir(parents=True, exist_ok=True)
    meanwhile = (earlier or manifest).model_copy(update={"files": manifest.files + stale})
    write_whole(folder / MANIFEST, meanwhile.model_dump_json())
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / path, content)
    for path in stale:
        (folder / path).unlink(missing_ok=True)
    write_whole(folder / MANIFEST, manifest.model_dump_json())
