"""Keeping a local server local: other sites can neither read it nor act on it."""

from collections.abc import Awaitable, Callable

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from ergoscope.data.errors import InputError
from ergoscope.report.pages import render

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
MAX_BODY_BYTES = 2_000_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def page(template: str, **values: object) -> str:
    return render(f"web/{template}", **values)


def problem(status: int, message: str) -> Response:
    return JSONResponse({"problem": message}, status)


def guarded_app(any_host: bool = False) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.mount("/static", StaticFiles(packages=[("ergoscope.web", "static")]))

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        host, length = request.headers.get("host", ""), request.headers.get("content-length", "")
        if not any_host and (host if host.endswith("]") else host.rpartition(":")[0] or host) not in LOOPBACK:
            return problem(403, "This server answers only on localhost.")
        foreign = (
            request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and request.headers.get("sec-fetch-mode") != "navigate"
        )
        if foreign or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return problem(403, "Requests from other sites are refused.")
        if (
            request.method == "POST"
            and request.url.path != "/upload"
            and not (length.isdecimal() and int(length) <= MAX_BODY_BYTES)
        ):
            return problem(413, "The request is too large, or does not state its length.")
        response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    app.exception_handler(InputError)(lambda _, error: problem(400, str(error)))
    app.exception_handler(FileNotFoundError)(lambda _, error: problem(404, "There is no such study or file."))
    return app
