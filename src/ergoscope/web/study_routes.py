"""The routes of one open study."""

import tempfile
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import FileResponse, HTMLResponse

from ergoscope.assessments.assessment import LEAD
from ergoscope.assessments.conditions import Conditions
from ergoscope.assessments.entries import overridable
from ergoscope.assessments.fields import form_fields
from ergoscope.assessments.method import Method
from ergoscope.assessments.registry import methods, posture_methods
from ergoscope.assessments.summary import people_rows
from ergoscope.assessments.task import JobDetails
from ergoscope.pipeline.exports import write_export
from ergoscope.pipeline.outputs import VIDEO
from ergoscope.report.colours import label_colours
from ergoscope.report.pages import blocks_html, text_html
from ergoscope.web.guard import page
from ergoscope.workbench import views
from ergoscope.workbench.library import Library
from ergoscope.workbench.open_study import REVISIONS
from ergoscope.workbench.panels import Panels

Seconds = Annotated[float, Query(ge=0, le=1e9)]


def _methods_with_a_tab() -> list[Method]:
    return [method for method in methods() if method not in posture_methods() or method.entries]


def _panels(shown: Panels) -> dict[str, str]:
    """By the element that each fills."""
    assessment, job = shown.assessment, shown.assessment.job
    panels: dict[str, str] = {
        "headline": text_html(shown.headline()),
        "chart": blocks_html([shown.chart()]),
        "result": blocks_html(shown.result()),
        "entries": page("panels/entries.html", shown=shown, steps=job.timeline.labels, fields=form_fields(Conditions)),
        "steps": page("panels/steps.html", shown=shown, job=job, cycles=assessment.cycles),
        "people": page("panels/people.html", people=people_rows(assessment), worker=job.recording.origin.person),
        "sign": page("panels/sign.html", revisions=shown.assessed.revisions, fields=form_fields(JobDetails)),
    }
    for method in _methods_with_a_tab():
        heading, model = method.event_entries or ("", None)
        panels[f"method-{method.name}"] = page(
            "panels/method.html",
            shown=shown,
            method=method,
            fields=form_fields(method.entries) if method.entries else [],
            event_heading=heading,
            event_fields=form_fields(model) if model else [],
        )
    return panels


def _inside(folder: Path, *parts: str) -> Path:
    path = folder.joinpath(*parts)
    if not path.is_file() or not path.resolve().is_relative_to(folder):
        raise FileNotFoundError(path)
    return path


def study_routes(library: Library) -> APIRouter:
    routes = APIRouter(prefix="/study/{name}")

    @routes.get("/", response_class=HTMLResponse)
    def workbench(name: str) -> str:
        study = library.opened(name)
        return page(
            "workbench.html",
            name=name,
            origin=study.assessed.study.edited.origin,
            has_footage=study.source is not None,
            has_video=(study.folder / VIDEO).is_file(),
            worksheets=posture_methods(),
            methods=_methods_with_a_tab(),
        )

    @routes.get("/state")
    def state(name: str, start_s: Seconds = 0, end_s: Seconds = 1e9) -> dict[str, Any]:
        assessed = library.opened(name).assessed
        shown, job, why = Panels(assessed, start_s, end_s), assessed.assessment.job, assessed.assessment.explanation
        return {
            "panels": _panels(shown),
            "segments": shown.segments(),
            "label_colours": label_colours(job.timeline.labels),
            "task": tomllib.loads(assessed.study.task_text),
            "edit_count": len(assessed.study.edits),
            "overridable": {key: part._asdict() for key, part in overridable().items()},
            "marks": [posture.time_s for posture in why.postures] if why else [],
            "labelled": bool(len(job.recording.timeline)),
            "person": job.recording.origin.person,
        }

    @routes.get("/status")
    def status(name: str) -> dict[str, Any]:
        study = library.opened(name)
        video, fingerprint = study.folder / VIDEO, study.assessed.study.fingerprint
        return {
            "fingerprint": fingerprint,
            "busy": study.refresher.busy,
            "problem": study.refresher.problem,
            "video": video.is_file() and video.stat().st_mtime,
        }

    @routes.get("/moment", response_class=HTMLResponse)
    def moment(name: str, time_s: Seconds, method: str = LEAD.name) -> str:
        chosen = next((one for one in posture_methods() if one.name == method), None)
        if chosen is None:
            raise FileNotFoundError(method)
        return blocks_html(views.worksheet_at(library.opened(name).assessed.assessment.job, chosen, time_s))

    @routes.get("/picture")
    def picture(
        name: str,
        time_s: Seconds,
        view: Literal["figure", "footage"] = "figure",
        turn: Annotated[float, Query(ge=-1e4, le=1e4)] = 0,
    ) -> Response:
        study = library.opened(name)
        job, source = study.assessed.assessment.job, study.source if view == "footage" else None
        content = views.footage_at(job, source, time_s) if source else views.figure_at(job, time_s, turn)
        return Response(content, 200 if content else 204, media_type="image/jpeg")

    @routes.get("/video")
    def video(name: str) -> FileResponse:
        return FileResponse(_inside(library.folder(name), VIDEO))

    @routes.post("/edit")
    def edit(name: str, given: Annotated[dict[str, Any], Body()]) -> None:
        library.opened(name).apply(given)

    @routes.post("/undo")
    def undo(name: str, count: Annotated[int, Body(embed=True)]) -> None:
        library.opened(name).undo(count)

    @routes.post("/suggest")
    def suggest(name: str) -> int:
        return library.start(name, library.opened(name).suggest)

    @routes.post("/sign")
    def sign(name: str, assessor: Annotated[str, Body(embed=True)]) -> int:
        return library.opened(name).sign(assessor)

    @routes.get("/revision/{number}.pdf")
    def revision(name: str, number: int) -> FileResponse:
        return FileResponse(
            _inside(library.folder(name), REVISIONS, str(number), "report.pdf"),
            filename=f"{name} revision {number}.pdf",
        )

    @routes.get("/export.{kind}")
    def export(name: str, kind: Literal["pdf", "xlsx", "html", "csv", "eaf"]) -> Response:
        study = library.opened(name)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / f"export.{kind}"
            write_export(study.assessed, study.source, path)
            named = FileResponse(
                path, filename=f"{name}.{kind}", content_disposition_type="inline" if kind == "html" else "attachment"
            )
            return Response(path.read_bytes(), headers=named.headers)

    return routes
