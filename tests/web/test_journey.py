"""The assessor's whole journey, in Chromium."""

import json
import os
import subprocess
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from playwright.sync_api import expect

import ergoscope
from tests.programs import eventually, free_port


@pytest.fixture
def serve(processes):
    port = free_port()

    def start(folder):
        server = processes("ergoscope", "review", folder, "--no-browser", "--port", port, stdout=subprocess.PIPE)
        return server, server.stdout.readline().split()[-1]

    return start


def snap(page, name):
    """Set ERGOSCOPE_SCREENSHOTS to a folder to keep a picture of each screen."""
    if folder := os.environ.get("ERGOSCOPE_SCREENSHOTS"):
        page.wait_for_timeout(500)
        page.screenshot(path=Path(folder) / f"{name}.png")


def drag(page, lane, start, end):
    box = page.locator(lane).bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + 12)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + 12, steps=4)
    page.mouse.up()


def name_span(page, start, end, label):
    drag(page, "#ribbon", start, end)
    page.fill("#naming input", label)
    page.keyboard.press("Enter")
    expect(page.locator("#ribbon:not(.postures) div").get_by_text(label).first).to_be_visible()


def test_from_a_dropped_video_to_exports(page, serve, clip, tmp_path):
    server, address = serve(tmp_path)
    page.goto(address)
    page.set_input_files("#drop input", clip)
    expect(page.locator("#headline")).to_contain_text("risk")
    before = int(page.inner_text("#headline .chip"))

    page.click("[data-tab=entries]")
    page.fill("#entries [name=load]", "12")
    page.keyboard.press("Tab")
    expect(page.locator("#toast")).to_contain_text("not a number with a unit")
    page.fill("#entries [name=load]", "12 kg")
    page.keyboard.press("Tab")
    expect(page.locator("#entries")).to_contain_text("12 kg is applied throughout")
    assert int(page.inner_text("#headline .chip")) > before
    snap(page, "entries")

    name_span(page, 0.02, 0.4, "=1+1")
    name_span(page, 0.5, 0.95, "<script>alert(1)</script>")
    drag(page, "#ribbon", 0.502, 0.45)
    page.click("[data-tab=worksheet]")
    page.click("#scrub", position={"x": 900, "y": 40})
    expect(page.locator("#clock")).to_contain_text("0:02")
    assert page.evaluate("document.querySelector('video').currentTime") == pytest.approx(2.1, abs=0.2)
    page.click("[data-key=reba_trunk]")
    page.fill("#override [name=score]", "4")
    page.fill("#override [name=reason]", "bent behind the bench")
    snap(page, "override")
    page.click("#override .primary")
    expect(page.locator("[data-key=reba_trunk]")).to_contain_text("machine: 1")
    page.click("#exclude")
    expect(page.locator("#worksheet")).to_contain_text("no score")
    page.keyboard.press("Control+z")
    expect(page.locator("[data-key=reba_trunk]")).to_contain_text("overridden")
    page.click("#blur")
    drag(page, "#stage", 0.3, 0.4)
    edits = tmp_path / "arms" / "edits.json"
    eventually(lambda: json.loads(edits.read_text())["edits"][-1]["kind"] == "blur")

    server.kill()
    server.wait()
    serve(tmp_path)
    page.reload()
    expect(page.locator("[data-key=reba_trunk]")).to_contain_text("overridden")
    snap(page, "video")
    page.click("[data-tab=sign]")
    page.fill("[name=assessor]", "The assessor")
    page.click("#sign-now")
    expect(page.locator("#sign")).to_contain_text("current")
    page.click("#pin")
    expect(page.locator("#sign")).to_contain_text("superseded")
    snap(page, "sign")

    page.click(".menu summary")
    for kind in ("pdf", "xlsx", "csv", "eaf"):
        with page.expect_download() as download:
            page.click(f"[href='export.{kind}']")
        download.value.save_as(tmp_path / f"out.{kind}")
    assert (tmp_path / "out.pdf").read_bytes().startswith(b"%PDF")
    labels = pl.read_csv(tmp_path / "out.csv")
    assert labels["label"].to_list() == ["'=1+1", "<script>alert(1)</script>"]
    assert labels["start_s"][1] == pytest.approx(1.35, abs=0.03)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert (book["segments"]["D2"].value, book["segments"]["D2"].data_type) == ("=1+1", "s")
    assert "bent behind the bench" in [cell.value for cell in book["overrides"][2]]
    for kind in ("csv", "eaf"):
        again = ergoscope.analyze(tmp_path / "arms/skeleton.parquet", tmp_path / kind, labels=tmp_path / f"out.{kind}")
        assert {row["label"] for row in again["actions"]} == {"=1+1", "<script>alert(1)</script>"}


def test_the_other_screens(page, serve, study):
    _, address = serve(study)
    page.goto(address)
    expect(page.locator("#stage img")).to_be_visible()
    snap(page, "figure")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#naming input")).to_have_value("lift to bench")
    page.click("[data-tab=method-niosh]")
    page.locator(".event summary").first.click()
    page.locator("[name=origin_reach]").first.fill("70 cm")
    page.keyboard.press("Tab")
    expect(page.locator(".event summary").first).to_contain_text("limit 0.0 kg, by the reach")
    snap(page, "lifts")
    page.locator("#stage").click()
    for key in ("Home", *["Shift+ArrowRight"] * 8, "i", "Shift+ArrowRight", "o"):
        page.keyboard.press(key)
    found = page.locator(".event").count()
    page.click("text=Add the selected span as a lift")
    expect(page.locator(".event")).to_have_count(found + 1)

    page.click(".logo")
    snap(page, "start")
    page.fill("[name=load]", "2 kg")
    page.click("text=Compare >> nth=-1")
    expect(page.locator("main")).to_contain_text("Better. REBA, 10 → 9")
    snap(page, "compare")

    page.goto(address.split("study/")[0] + "calculators")
    expect(page.locator("#niosh")).to_contain_text("10.1 kg")
    page.click("#niosh .add-task")
    expect(page.locator("#niosh")).to_contain_text("Composite index")
    page.fill("#reba [name=trunk_flexion]", "70")
    expect(page.locator("[data-key=reba_trunk] td:nth-child(4)")).to_have_text("4")
    snap(page, "calculators")


def test_a_few_labelled_cycles_label_the_rest(page, serve, demo_study, tmp_path):
    pl.read_csv(demo_study / "segments.csv").head(10).write_csv(tmp_path / "some.csv")
    ergoscope.analyze(demo_study / "skeleton.parquet", tmp_path / "s", labels=tmp_path / "some.csv")
    page.goto(serve(tmp_path / "s")[1])
    page.click("[data-tab=steps]")
    page.click("#suggest")
    expect(page.locator("#steps")).to_contain_text("Least certain first")
    expect(page.locator("#ribbon div", has_text="tape box")).to_have_count(5)
    snap(page, "steps")
