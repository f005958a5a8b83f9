"""The web application: the pages' routes, their files, and errors in plain words."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from glassnet.errors import GlassnetError
from glassnet.lab.pages import ROUTERS
from glassnet.lab.safety import Gate, error_response
from glassnet.lab.tabs import Setup, Tabs
from glassnet.lab.wire import for_page


def create_app(setup: Setup) -> FastAPI:
    tabs = Tabs(setup)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        for tab in tabs:
            tab.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.state.tabs = tabs
    app.add_middleware(Gate)
    for router in ROUTERS:
        app.include_router(router, prefix="/api")
    # Windows' registry may call scripts plain text, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))

    app.exception_handler(GlassnetError)(_refused)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(Exception)(_failed)
    return app


async def _refused(request: Request, error: GlassnetError) -> Response:
    return error_response(400, for_page(error.note))


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    field = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "request")
    return error_response(400, f"Check the {field.replace('_', ' ')}. {first['msg']}.")


async def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, MemoryError):
        return error_response(500, "This computer ran out of memory. Try something smaller.")
    return error_response(500, "glassnet itself went wrong. Its terminal has the details.")
