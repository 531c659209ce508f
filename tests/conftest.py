from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

import ergoscope
from tests.drawn_people import BLUE, facing_camera, scenes, write_clip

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
