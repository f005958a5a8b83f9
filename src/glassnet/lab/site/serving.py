"""Sharing a built site with a classroom. It gives out the site's own files, and does no more."""

import ipaddress
import socket
from pathlib import Path

import psutil
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from glassnet.errors import GlassnetError
from glassnet.lab.hosts.ports import WebServer
from glassnet.lab.site.folder import read_manifest

USUAL_PORT = 8643
EVERY_NETWORK = "0.0.0.0"
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "vmware", "virtualbox", "utun")


class SiteFiles(StaticFiles):
    def __init__(self, folder: Path) -> None:
        if not read_manifest(folder):
            raise GlassnetError(
                f"{folder} is not a glassnet site. Build it with: glassnet site -o {folder}"
            )
        super().__init__(directory=folder)
        self._folder = folder
        self._paths: set[Path] = set()

    async def get_response(self, path: str, scope: Scope) -> Response:
        path = "index.html" if path == "." else path
        if Path(path) not in self._paths and (manifest := read_manifest(self._folder)):
            self._paths = set(map(Path, manifest.files))  # it may have been built again
        try:
            if Path(path) not in self._paths:
                raise HTTPException(404)
            response = await super().get_response(path, scope)
        except HTTPException as error:
            return Response(error.detail, error.status_code, media_type="text/plain")
        lasts = Path(path).parts[0] == "bundles"
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if lasts else "no-cache"
        return response


class SiteServer(WebServer):
    def __init__(self, folder: Path, host: str = EVERY_NETWORK, port: int | None = None) -> None:
        super().__init__(SiteFiles(folder), host, port, USUAL_PORT)
        hosts = network_addresses() or ["127.0.0.1"] if host == EVERY_NETWORK else [host]
        self.addresses = [f"http://{each}:{self.port}/" for each in hosts]


def network_addresses() -> list[str]:
    """This computer's, with the one that a classroom most likely shares first."""
    states, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family == socket.AF_INET and name in states and states[name].isup:
                address = ipaddress.ip_address(entry.address)
                if not (address.is_loopback or address.is_link_local):
                    is_virtual = name.lower().startswith(_VIRTUAL)
                    found.append((is_virtual, not address.is_private, entry.address))
    return [address for *_, address in sorted(found)]
