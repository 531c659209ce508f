"""The calculators' page, and their answers."""

from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse

from ergoscope.assessments.fields import Strict, form_fields
from ergoscope.assessments.method import Method
from ergoscope.assessments.registry import calculator_named, calculators
from ergoscope.pipeline.calculators import calculated
from ergoscope.report.pages import blocks_html
from ergoscope.web.guard import page

Tasks = Annotated[list[dict[str, str | bool | None]], Body(min_length=1, max_length=50)]


def calculator_routes() -> APIRouter:
    routes = APIRouter()

    @routes.get("/calculators", response_class=HTMLResponse)
    def show() -> str:
        """Methods that take the same values share a form."""
        sharing: dict[type[Strict], list[Method]] = {}
        for method in calculators().values():
            assert method.calculator is not None
            sharing.setdefault(method.calculator, []).append(method)
        forms = [(form_fields(model), methods) for model, methods in sharing.items()]
        return page("calculators.html", forms=sorted(forms, key=lambda form: len(form[1])))

    @routes.post("/calculate/{name}")
    def answer(name: str, tasks: Tasks) -> str:
        method = calculator_named(name)
        outcome = calculated(method, {}, tasks) if method.takes_several_tasks else calculated(method, tasks[0])
        return blocks_html([*outcome.notices, *outcome.blocks])

    return routes
