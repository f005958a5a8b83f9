"""`glassnet site`."""

import io
import sys
from pathlib import Path

from glassnet.cli.console import as_typed, note, progress_bar, show
from glassnet.cli.lab import LESSONS, PAGES
from glassnet.cli.options import argument, option, output_option
from glassnet.errors import GlassnetError


def site(
    model: str | None = argument("[MODEL]", "A model file for the site to open on."),
    output: Path | None = output_option("The folder to write the site in.", metavar="DIR"),
    serve: Path | None = option("Share a built site with this computer's network.", metavar="DIR"),
    host: str | None = option("With --serve: only this address, such as 127.0.0.1."),
    port: int | None = option("With --serve: the port, or else a free one.", min=0, max=65535),
    lessons: Path | None = LESSONS,
    pages: str | None = PAGES,
    base: str | None = option(
        "A copy of the pretrained base for photos, or none.", metavar="FOLDER"
    ),
) -> None:
    """Make the lab a website, so that pupils install nothing."""
    if output is None and (serve is None or model or lessons or pages or base):
        raise GlassnetError(
            "Say where to write the site, with -o DIR. Then share it with --serve DIR."
        )
    if serve is None and (host, port) != (None, None):
        raise GlassnetError("--host and --port go with --serve DIR.")
    if output is not None:
        _build(model, output, lessons, pages, base)
    if serve is not None:
        _serve(serve, host, port)


def _build(
    model: str | None, folder: Path, lessons: Path | None, pages: str | None, base: str | None
) -> None:
    from glassnet.lab.opening import first_model
    from glassnet.lab.site.building import build_site
    from glassnet.model import load

    file = None if model is None else first_model(model, in_tab=True)
    if file and load(file).encoder.entry.writing:
        note("A model can repeat the text that it learned, to anyone who visits this site.")
    with progress_bar("Building the site") as advance:
        manifest = build_site(folder, file, advance, lessons, pages, base)
    size = sum((folder / path).stat().st_size for path in manifest.files)
    show(f"Wrote the site in {folder} ({size / 1e6:.0f} MB).")
    sharing = f"glassnet site --serve {as_typed(folder)}"
    note(f"Copy that folder to any web host, or share it with: {sharing}")


def _serve(folder: Path, host: str | None, port: int | None) -> None:
    from glassnet.lab.site.building import check_extra

    check_extra("psutil", "segno")
    import segno
    from rich.console import Console
    from rich.text import Text

    from glassnet.lab.site.serving import EVERY_NETWORK, SiteServer

    server = SiteServer(folder, host or EVERY_NETWORK, port)
    first, *others = server.addresses
    show(f"The site is at {first}")
    code = io.StringIO()
    segno.make_qr(first).terminal(code, border=2, compact=True)
    # The blocks are the light part, so the colours must not depend on the terminal's theme.
    for line in code.getvalue().splitlines():
        Console().print(Text(line, "bright_white on black"), soft_wrap=True)
    if others:
        show(f"If that does not open, try {' or '.join(others)}")
    sys.stdout.flush()
    note("Press Ctrl-C to stop it.")
    server.run()
