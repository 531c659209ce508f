"""Clocks, axes and names that cannot be what was meant."""

import numpy as np
import polars as pl
import pytest

from ergoscope import InputError, Skeleton
from ergoscope.formats import registry
from ergoscope.formats.capture import Capture, Hints
from ergoscope.formats.data_frames import memory_table
from ergoscope.formats.kinect import read_kinect
from ergoscope.formats.layouts import LAYOUTS
from ergoscope.formats.skeletons import read_poses, read_skeletons
from ergoscope.pipeline.skeletons import in_3d
from tests.bodies import body
from tests.formats.keypoints import SIZE, in_layout, in_pixels

NAMES = LAYOUTS["coco"][0]
TIME_S = np.arange(300) / 25


def bending(time_s):
    return in_layout(body(time_s, trunk_flexion=30 + 30 * np.sin(2 * time_s)), "coco")


XYZ = bending(TIME_S)


def table(values, dropped=(), **clock):
    columns = {f"{n}_{axis}": v for n, point in zip(NAMES, values.transpose(1, 2, 0)) for axis, v in zip("xyz", point)}
    return memory_table(pl.DataFrame(clock | columns).drop(dropped))


@pytest.mark.parametrize("jitter_m", [0, 0.01])
def test_a_wrong_clock_is_refused(jitter_m):
    xyz = XYZ + np.random.default_rng(0).normal(0, jitter_m, XYZ.shape)
    for read in (
        lambda: Skeleton.from_array(xyz, "coco", time_s=TIME_S * 1000),
        lambda: Skeleton.from_array(xyz, "coco", 0.04),
        lambda: Skeleton.from_array(in_pixels(xyz), "coco", 0.04, picture_size=SIZE),
        lambda: read_poses(table(xyz, time=TIME_S * 1000), Hints()),
    ):
        with pytest.raises(InputError, match="clock is wrong"):
            read()
    assert read_poses(table(xyz, time_ms=TIME_S * 1000), Hints())[0].time_s == pytest.approx(TIME_S)


@pytest.mark.parametrize("held", [1, 10, 300])
@pytest.mark.parametrize("jitter_m", [0, 0.003])
def test_slow_sampling_is_accepted(held, jitter_m):
    random = np.random.default_rng(0)
    xyz = XYZ[random.permutation(300).repeat(held)[:300]] + random.normal(0, jitter_m, XYZ.shape)
    assert Skeleton.from_array(xyz, "coco", 0.025).time_s[1] == 40


def test_a_body_on_its_head_is_refused_and_one_that_lies_or_stoops_is_not():
    with pytest.raises(InputError, match=r"on its head.* to z"):
        Skeleton.from_array(XYZ, "coco", 25, up="-z")
    with pytest.raises(InputError, match="on its head"):
        read_poses(table(XYZ, time_s=TIME_S), Hints(up="-z"))
    for up in ("x", "-x", "y"):
        Skeleton.from_array(in_layout(body(), "coco"), "coco", 20, up=up)
    Skeleton.from_array(in_layout(body(trunk_flexion=130), "coco"), "coco", 20, up="z")


@pytest.mark.parametrize("typed", ["left_kne", "lfet_knee", "left_knie", "LKnea"])
def test_a_misspelt_joint_is_noted(typed):
    names = [typed if name == "left_knee" else name for name in NAMES]
    for values, size in ((XYZ[:5], None), (in_pixels(XYZ[:5]), SIZE)):
        notes = Skeleton.from_array(values, names, 25, picture_size=size).notes
        assert any(f"“{typed}”" in note and "left_knee" in note for note in notes)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_have_no_misspellings(layout):
    assert "“" not in str(Skeleton.from_array(in_layout(body(), layout), layout, 20).notes)


@pytest.mark.parametrize(
    ("source", "hints"),
    [
        (table(XYZ, "left_knee_z", time_s=TIME_S), Hints()),
        (table(XYZ, "left_knee_z", frame=np.arange(300)), Hints(frame_rate_hz=25)),
        (table(in_pixels(XYZ[:5]), "left_knee_y", time_s=TIME_S[:5]), Hints(picture_size_px=SIZE)),
    ],
)
def test_a_missing_axis_is_noted(source, hints):
    assert "left_knee has no column for" in str(in_3d(read_poses(source, hints), hints, "")[0].notes)


def test_a_reader_may_use_the_files_own_names(monkeypatch, tmp_path):
    own = [name.replace("left_", "L").replace("right_", "R") for name in NAMES]
    joints = dict(zip(own, XYZ.swapaxes(0, 1))) | {"pelvis": XYZ[:, 11]}
    capture = Capture(TIME_S, joints, {"Lknee": np.full(300, 0.7), "pelvis": np.ones(300)})
    monkeypatch.setattr(registry.Format, "read", lambda *_: [capture])
    (tmp_path / "take.trc").write_text("any")
    (found,), _ = read_skeletons(tmp_path / "take.trc")
    expected = Skeleton.from_array(XYZ, "coco", 25, confidence=[0.7 if name == "Lknee" else 1 for name in own])
    np.testing.assert_allclose(found.position_m, expected.position_m, atol=1e-6)
    np.testing.assert_allclose(found.confidence, expected.confidence)


def test_an_impossible_bone_is_no_estimate():
    xyz = XYZ.copy()
    xyz[7, NAMES.index("left_wrist")] += 2
    assert set(Skeleton.from_array(xyz, "coco", 25).confidence[7]) == {0, 1}


def test_a_kinect_joint_that_is_seldom_tracked_is_no_estimate(tmp_path):
    joints = np.full((10, 25, 4), 2)
    joints[2:, 14, 3], joints[8:, 13, 3] = 1, 1
    np.savetxt(tmp_path / "take.csv", np.c_[np.arange(10) * 333_333, joints.reshape(10, -1)], "%d", ",")
    (capture,) = read_kinect(tmp_path / "take.csv", Hints())
    assert not capture.confidence["left_ankle"].any() and capture.confidence["left_knee"][-1] == 0.3
