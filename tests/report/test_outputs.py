"""The page, the PDF, the spreadsheet and the workbench say the same."""

import re
from pathlib import Path

import jinja2
import pytest
from fastapi.testclient import TestClient

import ergoscope
from ergoscope import report
from ergoscope.assessments.registry import methods
from ergoscope.report.lines import lines_of
from ergoscope.report.pages import render
from ergoscope.simulate.jobs import packing_job
from ergoscope.web.server import workbench_app
from ergoscope.workbench.library import Library
from ergoscope.workbench.open_study import OpenStudy
from tests.documents import html_text, pdf_text, xlsx_text

MARKUP = '#panic() *a* <b> $x$ "q" =1+1 \\ &amp;'


@pytest.fixture(scope="module")
def warned(tmp_path_factory):
    """A study with many warnings, and users' text that looks like markup."""
    folder, (skeleton, steps) = tmp_path_factory.mktemp("warned") / "study", packing_job(4)
    skeleton.confidence[len(skeleton) // 2 :] = 0
    task = {"job": {"name": MARKUP, "notes": MARKUP}, "action": {"lift crate": {"load": "9kg"}}}
    labels = [(*step[:2], step.label.replace("tape box", MARKUP)) for step in steps]
    ergoscope.assess(skeleton, task, load="12kg", labels=labels).save(folder)
    opened = OpenStudy(folder)
    opened.sign("The assessor")
    opened.apply({"kind": "exclude", "person": 1, "start_s": 0, "end_s": 1})
    opened.refresher.finish()
    return opened


@pytest.mark.parametrize(("kind", "read"), [("html", html_text), ("pdf", pdf_text), ("xlsx", xlsx_text)])
def test_every_word_of_the_report_is_in_each_output(warned, tmp_path, kind, read):
    text = read(ergoscope.export(warned.folder, tmp_path / f"report.{kind}"))
    for warning in ("Some entries apply to nothing.", "of the recording is scored.", "this report is not signed."):
        assert warning in text
    assert MARKUP in text
    cells = [cell for line in lines_of(warned.assessed.report().blocks) for cell in line.cells]
    assert len(cells) > 500
    found = text.replace(" ", "").casefold()
    worded = [cell for cell in cells if re.search("[a-z]{3}", cell)]
    assert [cell for cell in worded if cell.replace(" ", "").casefold() not in found] == []


def test_the_workbench_shows_the_same_warnings(warned):
    client = TestClient(workbench_app(Library(warned.folder.parent)), "http://localhost")
    panels = client.get("/study/study/state").json()["panels"]
    assert len(warned.assessed.notices) >= 3
    assert all(notice.title in panels["result"] for notice in warned.assessed.notices)


def test_an_undefined_name_in_a_template_is_an_error():
    with pytest.raises(jinja2.UndefinedError, match="rows"):
        render("images.html", name="jobs")


def test_the_report_names_no_method():
    names = re.compile("|".join(rf"\b{method.name}\b" for method in methods()), re.IGNORECASE)
    files = [path for path in Path(report.__file__).parent.rglob("*.*") if path.suffix != ".pyc"]
    assert len(files) > 10
    assert [path.name for path in files if names.search(path.read_text("utf-8"))] == []
