"""`ergoscope review`."""

import socket
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import uvicorn
from fastapi import Body, FastAPI, Request
from fastapi.responses import HTMLResponse

from ergoscope.api.calculators import niosh, typed_worksheets
from ergoscope.api.comparison import comparison
from ergoscope.data.errors import InputError
from ergoscope.pipeline.options import PathName
from ergoscope.study.store import is_study, load_origin
from ergoscope.web.guard import guarded_app, page, problem
from ergoscope.web.study_routes import study_routes
from ergoscope.workbench import library as libraries
from ergoscope.workbench.library import Library


def review(study: PathName | None = None, *, port: int = 0, browser: bool = True) -> None:
    """Open the workbench on a study, or its start page on a folder of studies, by default the current one."""
    folder = Path(study or ".").resolve()
    if not folder.is_dir():
        raise InputError("is not a study or a folder of studies. Check the path.", study)
    opened = is_study(folder) and bool(load_origin(folder))
    with socket.create_server(("127.0.0.1", port)) as listener:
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
        return page("start.html", studies=library.studies(), root=library.root)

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
            return comparison(library.folder(before), library.folder(after), load, coupling, height, reach)[1]
        except InputError as error:
            return page("start.html", studies=library.studies(), root=library.root, problem=str(error))

    @app.get("/calculators", response_class=HTMLResponse)
    def calculators() -> str:
        return page("calculators.html")

    @app.post("/niosh")
    def lifting(tasks: Annotated[list[dict[str, str | bool | None]], Body(min_length=1, max_length=50)]) -> str:
        return page("panels/niosh.html", result=niosh(tasks=list(tasks)))

    @app.post("/worksheet")
    def worksheet(typed: Annotated[dict[str, str | bool | None], Body()]) -> str:
        sheets = typed_worksheets(typed)
        return "".join(page("panels/worksheet.html", posture=sheets, method=method) for method in ("reba", "rula"))

    return app
