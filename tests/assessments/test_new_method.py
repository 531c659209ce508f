"""A method that is added as one file shows everywhere."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

import ergoscope
from tests.documents import html_text, pdf_text, xlsx_text
from tests.programs import free_port


@pytest.fixture(scope="module")
def with_toy(tmp_path_factory):
    """The folder and environment in which the program is a copy that has the toy method."""
    folder = tmp_path_factory.mktemp("toy")
    package = shutil.copytree(Path(ergoscope.__file__).parent, folder / "copy/ergoscope")
    shutil.copy(Path(__file__).with_name("toy_method.py"), package / "assessments/methods")
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(package.parent)}}


@pytest.fixture(scope="module")
def run(with_toy):
    def command(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "ergoscope", *arguments], capture_output=True, text=True, **with_toy
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return command


@pytest.fixture(scope="module")
def folder(with_toy, run):
    """It holds `demo`, and `sore`, which has the toy's example entered."""
    run("demo")
    sore = shutil.copytree(with_toy["cwd"] / "demo", with_toy["cwd"] / "sore")
    task = (sore / "task.toml").read_text("utf-8")
    assert re.search(r"\[stoop_index\]\n# bad_back_factor = 2 +# multiplies the index", task)
    (sore / "task.toml").write_text(task.replace("# bad_back_factor", "bad_back_factor"), "utf-8")
    assert "Too stooped" in run("rescore", "sore")
    return with_toy["cwd"]


def index(study):
    return json.loads((study / "summary.json").read_text("utf-8"))["stoop_index"]["index"]


def test_it_is_in_the_summary_and_the_tables(folder):
    share = pl.read_csv(folder / "sore/stoops.csv")["share"].item()
    assert share == pytest.approx((pl.read_csv(folder / "sore/frames.csv")["stoop_deg"] > 20).mean())
    assert (index(folder / "demo"), index(folder / "sore")) == (round(10 * share, 2), round(20 * share, 2))


@pytest.mark.parametrize(("kind", "read"), [("html", html_text), ("pdf", pdf_text), ("xlsx", xlsx_text)])
def test_it_is_in_every_report(folder, run, kind, read):
    run("export", "sore", "-o", f"sore.{kind}")
    text = read(folder / f"sore.{kind}")
    for words in (
        "The Stoop Index (version 1)",
        "This index is made up.",
        "Share stooped",
        f"{index(folder / 'sore'):g}",
    ):
        assert words in text


def test_it_is_compared(folder, run):
    before, after = index(folder / "demo"), index(folder / "sore")
    assert f"Stoop index goes from {before} to {after}" in run("compare", "demo", "sore", "-o", "change.html")
    page = html_text(folder / "change.html")
    assert f"{after:.2f} Too stooped worse" in page
    assert "Stoop index: bad back factor 1 2" in page


def test_it_is_in_a_batch(folder, run):
    (folder / "recordings").mkdir()
    shutil.copy(folder / "demo/skeleton.parquet", folder / "recordings")
    # A batch that was made before the method existed takes it up.
    ergoscope.batch(folder / "recordings", folder / "plant")
    run("batch", "recordings", "-o", "plant")
    jobs = json.loads((folder / "plant/batch.json").read_text("utf-8"))["jobs"]
    assert jobs[0]["stoop-index"] == index(folder / "demo")
    assert "Stoop index" in html_text(folder / "plant/index.html")


def test_it_has_a_calculator_command(run):
    assert json.loads(run("calculate", "stoop-index", "bad_back_factor=0,5", "--json")) == {"index": 5}


def test_it_has_a_form_and_a_calculator_in_the_workbench(folder, with_toy, processes, page):
    study, port = shutil.copytree(folder / "demo", folder / "edited"), free_port()
    server = processes("ergoscope", "review", study, "--no-browser", "--port", port, stdout=subprocess.PIPE, **with_toy)
    page.goto(server.stdout.readline().split()[-1])
    page.get_by_role("tab", name="Stoop").click()
    panel = page.locator("#method-stoop-index")
    expect(panel).to_contain_text("This index is made up.")
    panel.get_by_label("Bad back factor").fill("2")
    page.keyboard.press("Tab")
    expect(panel).to_contain_text(f"{index(folder / 'sore'):.2f}")
    assert tomllib.loads((study / "task.toml").read_text("utf-8"))["stoop_index"] == {"bad_back_factor": 2}

    page.goto(f"http://127.0.0.1:{port}/calculators")
    page.get_by_label("Bad back factor").fill("0.25")
    expect(page.locator("#stoop-index .answer")).to_contain_text("2.50")
