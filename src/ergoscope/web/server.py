"""`ergoscope review`."""

import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse

from ergoscope.data.errors import InputError
from ergoscope.data.keywords import taking
from ergoscope.pipeline.comparison import Side, compare_studies
from ergoscope.pipeline.options import PathName
from ergoscope.study.store import is_study, load_origin
from ergoscope.study.what_if import WhatIf
from ergoscope.web.calculator_routes import calculator_routes
from ergoscope.web.guard import guarded_app, problem
from ergoscope.web.start_page import start_page
from ergoscope.web.study_routes import study_routes
from ergoscope.workbench import library as libraries
from ergoscope.workbench.library import Library


@taking()
def review(study: PathName | None = None, *, port: int = 0, browser: bool = True) -> None:
    """Serve the workbench, until Ctrl+C.

    Parameters
    ----------
    study
        A study to open, or a folder of studies for the start page. The default is the current folder.
    port
        On this computer. The default is any free one.
    browser
        Whether to open the page. Its address is printed either way.

    Examples
    --------
    >>> import _thread, threading
    >>> _ = ergoscope.demo("demo")
    >>> threading.Timer(3, _thread.interrupt_main).start()  # Ctrl+C after three seconds
    >>> ergoscope.review("demo", browser=False)
    Ergoscope is at http://127.0.0.1:.../study/demo/
    Press Ctrl+C to stop it.
    """
    folder = Path(study or ".").resolve()
    if not folder.is_dir():
        raise InputError("is not a study or a folder of studies. Check the path.", study)
    opened = is_study(folder) and bool(load_origin(folder))
    with suppress(KeyboardInterrupt), socket.create_server(("127.0.0.1", port)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/" + (f"study/{quote(folder.name)}/" if opened else "")
        print(f"Ergoscope is at {address}\nPress Ctrl+C to stop it.", flush=True)
        if browser:
            webbrowser.open(address)
        app = workbench_app(Library(folder.parent if opened else folder))
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])


def workbench_app(library: Library) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        library.close()

    app = guarded_app()
    app.router.lifespan_context = lifespan
    app.include_router(study_routes(library))

    @app.get("/", response_class=HTMLResponse)
    def start() -> str:
        return start_page(library)

    @app.post("/upload")
    async def upload(request: Request, name: str) -> Any:
        too_large = problem(413, f"The file is over the limit of {libraries.MAX_UPLOAD_BYTES / 1e9:g} GB.")
        if int(request.headers.get("content-length", 0)) > libraries.MAX_UPLOAD_BYTES:
            return too_large
        path, whole = library.reserve(name), False
        try:
            with path.open("wb") as file:
                async for chunk in request.stream():
                    if file.tell() + len(chunk) > libraries.MAX_UPLOAD_BYTES:
                        return too_large
                    file.write(chunk)
            whole = True
        finally:
            if not whole:
                path.unlink()
        return library.analyse(path)

    @app.get("/job/{number}")
    def job(number: int) -> dict[str, Any]:
        if not 0 <= number < len(library.jobs):
            raise FileNotFoundError(number)
        return asdict(library.jobs[number])

    @app.get("/compare", response_class=HTMLResponse)
    def compare(before: str, after: str, load: str = "", coupling: str = "", height: str = "", reach: str = "") -> str:
        try:
            what_if = WhatIf(load, coupling, height, reach)
            return compare_studies(Side.stored(library.folder(before)), Side.stored(library.folder(after)), what_if)[1]
        except InputError as error:
            return start_page(library, str(error))

    app.include_router(calculator_routes())
    return app
