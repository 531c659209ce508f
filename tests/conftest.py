import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

import ergoscope
from tests.drawn_people import BLUE, facing_camera, scenes, write_clip
from tests.generated import packing_dataset, sensor_dataset
from tests.programs import program

MODULES = ("ergoscope", "distributed.cli.dask_scheduler", "distributed.cli.dask_worker")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the real recordings in ../shared")
    return folder


@pytest.fixture(scope="session")
def demo_study(tmp_path_factory):
    """Shared by all tests: copy it before changing it."""
    folder = tmp_path_factory.mktemp("demo") / "study"
    ergoscope.demo(folder)
    return folder


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Three seconds at 30 frames/s, with sound and a location, of someone raising both arms sideways."""
    time_s = np.arange(90) / 30
    body = facing_camera(time_s, arm_plane=85, arm_elevation=np.interp(time_s, [0.8, 1.6], [16, 110]))
    return write_clip(tmp_path_factory.mktemp("clip") / "arms.mp4", scenes([(body, BLUE)]), time_s, sound=True)


@pytest.fixture(scope="session", autouse=True)
def _own_feature_cache(tmp_path_factory):
    os.environ["ERGOSCOPE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def study(demo_study, tmp_path):
    return shutil.copytree(demo_study, tmp_path / "studies" / "packing")


@pytest.fixture
def processes():
    """Starts programs, and kills them when the test ends."""
    started = []

    def start(*command, **options):
        options = {"stdout": subprocess.DEVNULL} | options
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", *map(str, command)] if command[0] in MODULES else list(map(str, command)),
                text=True,
                **options,
            )
        )
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        expect.set_options(timeout=60_000)
        yield page
        assert not errors


@pytest.fixture(scope="session")
def packing_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packing")
    ergoscope.train(packing_dataset(folder / "data"), folder / "model")
    return folder / "model"


@pytest.fixture(scope="session")
def sensor_data(tmp_path_factory):
    return sensor_dataset(tmp_path_factory.mktemp("sensors"))
