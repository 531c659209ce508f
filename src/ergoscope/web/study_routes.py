"""The routes of one open study."""

import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import FileResponse, HTMLResponse

from ergoscope.pipeline.exports import write_export
from ergoscope.pipeline.outputs import VIDEO
from ergoscope.web.guard import page
from ergoscope.workbench import views
from ergoscope.workbench.library import Library
from ergoscope.workbench.open_study import REVISIONS

Seconds = Annotated[float, Query(ge=0, le=1e9)]
_PANELS = ("headline", "chart", "entries", "steps", "lifts", "people", "sign")


def _inside(folder: Path, *parts: str) -> Path:
    path = folder.joinpath(*parts)
    if not path.is_file() or not path.resolve().is_relative_to(folder):
        raise FileNotFoundError(path)
    return path


def study_routes(library: Library) -> APIRouter:
    routes = APIRouter(prefix="/study/{name}")

    @routes.get("/", response_class=HTMLResponse)
    def workbench(name: str) -> str:
        bench = library.workbench(name)
        return page(
            "workbench.html",
            name=name,
            origin=bench.results.study.origin,
            has_footage=bench.source is not None,
            has_video=(bench.folder / VIDEO).is_file(),
        )

    @routes.get("/state")
    def state(name: str, start_s: Seconds = 0, end_s: Seconds = 1e9) -> dict[str, Any]:
        shown = views.state(library.workbench(name).results, start_s, end_s)
        summary = shown["s"]
        panels = {panel: page(f"panels/{panel}.html", **shown) for panel in _PANELS}
        facts = {key: shown[key] for key in ("segments", "label_colours", "task", "edit_count", "overridable")}
        marks = [posture["time_s"] for posture in summary.get("postures", [])]
        return facts | {
            "panels": panels,
            "marks": marks,
            "labelled": summary["labelled"],
            "person": summary["source"]["person"],
        }

    @routes.get("/status")
    def status(name: str) -> dict[str, Any]:
        bench = library.workbench(name)
        video, fingerprint = bench.folder / VIDEO, bench.results.saved.fingerprint
        return {
            "fingerprint": fingerprint,
            "busy": bench.refresher.busy,
            "problem": bench.refresher.problem,
            "video": video.is_file() and video.stat().st_mtime,
        }

    @routes.get("/moment", response_class=HTMLResponse)
    def moment(name: str, time_s: Seconds, method: Literal["reba", "rula", "owas"] = "reba") -> str:
        return page(
            "panels/worksheet.html", posture=views.moment(library.workbench(name).results, time_s), method=method
        )

    @routes.get("/picture")
    def picture(
        name: str,
        time_s: Seconds,
        view: Literal["figure", "footage"] = "figure",
        turn: Annotated[float, Query(ge=-1e4, le=1e4)] = 0,
    ) -> Response:
        bench = library.workbench(name)
        source = bench.source if view == "footage" else None
        content = (
            views.footage_at(bench.results, source, time_s) if source else views.figure_at(bench.results, time_s, turn)
        )
        return Response(content, 200 if content else 204, media_type="image/jpeg")

    @routes.get("/video")
    def video(name: str) -> FileResponse:
        return FileResponse(_inside(library.folder(name), VIDEO))

    @routes.post("/edit")
    def edit(name: str, given: Annotated[dict[str, Any], Body()]) -> None:
        library.workbench(name).apply(given)

    @routes.post("/undo")
    def undo(name: str, count: Annotated[int, Body(embed=True)]) -> None:
        library.workbench(name).undo(count)

    @routes.post("/suggest")
    def suggest(name: str) -> int:
        return library.start(name, library.workbench(name).suggest)

    @routes.post("/sign")
    def sign(name: str, assessor: Annotated[str, Body(embed=True)]) -> int:
        return library.workbench(name).sign(assessor)

    @routes.get("/revision/{number}.pdf")
    def revision(name: str, number: int) -> FileResponse:
        return FileResponse(
            _inside(library.folder(name), REVISIONS, str(number), "report.pdf"),
            filename=f"{name} revision {number}.pdf",
        )

    @routes.get("/export.{kind}")
    def export(name: str, kind: Literal["pdf", "xlsx", "html", "csv", "eaf"]) -> Response:
        bench = library.workbench(name)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / f"export.{kind}"
            write_export(bench.results, bench.source, path)
            named = FileResponse(
                path, filename=f"{name}.{kind}", content_disposition_type="inline" if kind == "html" else "attachment"
            )
            return Response(path.read_bytes(), headers=named.headers)

    return routes
