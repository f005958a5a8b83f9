"""The gate that every request passes, so that only the lab's own pages can use the lab."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glassnet.lab.state.store import MAX_PROJECT_BYTES

MAX_UPLOAD_BYTES = 100_000_000  # static/shell/api.js says so before it sends one
MAX_MESSAGE_BYTES = 4_000_000

# Any port, so that a tunnel works. Any other name may be a web site's, pointed at this computer.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; base-uri 'none';"
    " form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)


def error_response(status: int, message: str) -> JSONResponse:
    """The one form of an error. The page shows its message as it is."""
    return JSONResponse({"error": message}, status)


def _refusal(headers: Headers, path: str) -> JSONResponse | None:
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return error_response(403, "The lab answers only at 127.0.0.1 and localhost.")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return error_response(403, "The lab answers only its own pages.")

    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal():
        return error_response(411, "A request must state its length.")
    limit = MAX_PROJECT_BYTES if path == "/api/project/open_file" else MAX_UPLOAD_BYTES
    if int(length) > limit + MAX_MESSAGE_BYTES:
        size, most = f"{int(length) / 1e6:,.1f} MB", f"{limit / 1e6:,.0f} MB"
        return error_response(413, f"That is {size}, and the lab's limit is {most}.")
    return None
