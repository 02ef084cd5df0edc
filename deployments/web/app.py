"""The library as an application, and as a server beside Prefect's."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from assay.errors import AssayError, NotFoundError, TransientError
from assay.render.html.shell import palette_css
from deployments.credential import SIGN_IN_PATH
from deployments.web import across, reports, runs
from deployments.web.access import Access
from deployments.web.site import Site, page


def build_app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.middleware("http")(Access(site.credential))
    app.get(SIGN_IN_PATH)(lambda: page("sign_in"))
    app.post(SIGN_IN_PATH)(lambda: Response(status_code=204))
    app.get("/static/palette.css")(lambda: Response(palette_css(), media_type="text/css"))
    app.mount("/static", StaticFiles(packages=[("deployments.web", "static")]))
    for pages in (reports, runs, across):
        app.include_router(pages.router)
    for kind in (AssayError, HTTPException, RequestValidationError, httpx.HTTPError):
        app.add_exception_handler(kind, _explain)
    return app


@contextmanager
def serving(site: Site, listener: socket.socket) -> Iterator[None]:
    server = uvicorn.Server(uvicorn.Config(build_app(site), log_level="error", timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(5)


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, message = error.status_code, "There is no such page." if error.status_code == 404 else error.detail
        case RequestValidationError():
            status, message = 400, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors())
        case httpx.HTTPError():
            status, message = 502, f"The Prefect server did not answer ({type(error).__name__}). Try again."
        case _:
            status = 404 if isinstance(error, NotFoundError) else 503 if isinstance(error, TransientError) else 400
            message = str(error)
    return page("error", status, message=message, is_framed=request.headers.get("Sec-Fetch-Dest") == "iframe")
