import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ergoscope import InputError, Skeleton
from ergoscope.formats.capture import UNITS_M
from ergoscope.formats.layouts import LAYOUTS
from ergoscope.risk.angles import joint_angles
from tests.bodies import assess, body, seconds
from tests.formats.keypoints import SIZE, in_camera, in_layout, in_pixels

STOOP = {"trunk_flexion": 40, "knee_flexion": 30, "heading": -30}
COCO = in_layout(body(**STOOP), "coco")
PIXELS = in_pixels(COCO)
Y_UP = COCO[..., [0, 2, 1]] * [1, 1, -1]


def angles(skeleton, *names):
    return [np.median(joint_angles(skeleton)[name]) for name in names or ("trunk_flexion", "left_knee_flexion")]


def scored(xy, score=0.65):
    return np.dstack([xy, np.full(xy.shape[:2], score)])


@pytest.mark.parametrize(("layout", "variant"), [(name, n) for name in LAYOUTS for n in range(len(LAYOUTS[name]))])
def test_every_layout_gives_the_angles(layout, variant):
    name = "OpenPose" if layout.startswith(("body", "coco_")) else layout.upper()
    assert angles(Skeleton.from_array(in_layout(body(**STOOP), layout, variant), name, 20)) == pytest.approx(
        [40, 30], abs=0.1
    )


@given(
    neck=st.tuples(st.integers(-30, 50), st.integers(-30, 30), st.integers(-50, 50)),
    trunk=st.integers(0, 90),
    heading=st.integers(0, 359),
    units=st.sampled_from(list(UNITS_M)),
    up=st.sampled_from("xyz"),
    mirror=st.sampled_from([1, -1]),
)
def test_the_nose_and_ears_give_the_neck_in_any_axes(neck, trunk, heading, units, up, mirror):
    names = ("neck_flexion", "neck_side_bend", "neck_twist")
    xyz = in_layout(body(**dict(zip(names, neck)), trunk_flexion=trunk, heading=heading, elbow_flexion=0), "coco")
    xyz = np.roll(xyz * [mirror, 1, 1], "zxy".index(up), -1) / UNITS_M[units]
    skeleton = Skeleton.from_array(xyz, "coco", 20, units=units, up=up)
    assert angles(skeleton, *names, "trunk_flexion") == pytest.approx([*neck, trunk], abs=0.2)


@given(
    st.sampled_from(["coco", "h36m"]),
    st.integers(0, 100),
    st.integers(0, 130),
    st.integers(0, 170),
    st.integers(0, 359),
)
def test_layouts_of_one_length_are_told_apart(layout, trunk, knee, arm, heading):
    xyz = in_layout(body(trunk_flexion=trunk, knee_flexion=knee, arm_elevation=arm, heading=heading), layout)
    Skeleton.from_array(xyz, layout, 20, up="z")
    with pytest.raises(InputError, match=f'joints="{layout}"'):
        Skeleton.from_array(xyz, "coco" if layout == "h36m" else "h36m", 20, up="z")


def test_lists_whole_numbers_and_single_poses_are_taken_and_nothing_is_changed():
    millimetres = (COCO * 1000).round().astype(np.int16)
    for xyz in (millimetres, millimetres.tolist(), millimetres[0]):
        assert angles(Skeleton.from_array(xyz, LAYOUTS["coco"][0], 20, units="mm")) == pytest.approx([40, 30], abs=0.5)
    mirrored = COCO * [-1, 1, 1]
    mirrored.flags.writeable = False
    assert len(repr(Skeleton.from_array(mirrored, "coco", 20))) < 80


def test_what_is_missing_or_doubtful_is_unknown():
    xyz, confidence = COCO.copy(), np.ones(COCO.shape[:2])
    xyz[0, 13], xyz[1, 13], confidence[2, 13], confidence[3, 0] = np.nan, 0, 0.2, 0.2
    found = joint_angles(Skeleton.from_array(xyz, "coco", 20, confidence=confidence))
    assert np.flatnonzero(np.isnan(found["left_knee_flexion"])).tolist() == [0, 1, 2]
    assert np.flatnonzero(np.isnan(found["neck_flexion"])).tolist() == [3]


@pytest.mark.parametrize(
    ("xyz", "options", "message"),
    [
        (COCO[:, :15], {}, "has 15 joints"),
        (COCO, {"joints": ["left_hip"]}, "names 1"),
        (COCO, {"joints": "kinect"}, "one of coco"),
        (COCO, {"joints": list("abcdefghijklmnopq")}, "both shoulders"),
        (COCO.transpose(0, 2, 1), {}, "transpose"),
        (COCO.reshape(10, -1), {}, "shape"),
        (COCO[:0], {}, "shape"),
        ([[[1, 2, 3], [1]]], {}, "equal length"),
        (COCO * np.nan, {}, "has no left shoulder"),
        (Y_UP, {}, 'up="y"'),
        (COCO * 1000, {}, 'units="mm"'),
        (Y_UP * 100, {}, 'units="cm".*up="y"'),
        (COCO, {"units": "mm"}, "Check units="),
        (COCO * [1, 1, 0], {}, "flat.*picture_size="),
        (PIXELS, {}, "picture_size="),
        (scored(PIXELS), {}, "picture_size="),
        (scored(PIXELS / SIZE, np.linspace(0.5, 0.9, 17)), {"up": "-y"}, "picture_size="),
        (PIXELS, {"picture_size": (640, 360)}, "Check picture_size="),
        (PIXELS * [1, -1] + [0, 1080], {"picture_size": SIZE}, "upside down"),
        (in_camera(COCO), {"picture_size": SIZE, "confidence": 1}, "picture_size="),
        (PIXELS * np.nan, {"picture_size": SIZE}, "never shows"),
        (COCO, {"rate_hz": None}, "rate_hz="),
        (COCO, {"rate_hz": 0}, "rate_hz="),
        (COCO, {"rate_hz": None, "time_s": np.zeros(10)}, "must rise"),
        (COCO, {"confidence": np.ones(3)}, "confidence="),
        (COCO, {"confidence": np.full(17, 90)}, "0 to 1"),
    ],
)
def test_what_would_be_misread_names_its_remedy(xyz, options, message):
    with pytest.raises(InputError, match=message):
        Skeleton.from_array(xyz, **{"joints": "coco", "rate_hz": 20} | options)


@pytest.mark.parametrize("layout", ["coco", "halpe", "h36m", "body_25", "mediapipe"])
@pytest.mark.parametrize("given_as", [lambda xy: xy, lambda xy: xy / SIZE, scored])
def test_2d_keypoints_keep_the_legs(layout, given_as):
    xy = given_as(in_pixels(in_layout(body(seconds(2), **STOOP), layout)))
    if layout == "mediapipe" and xy.shape[2] == 3:
        xy[..., 2] = 0.99
    skeleton = Skeleton.from_array(xy, layout, 20, picture_size=SIZE)
    assert angles(skeleton) == pytest.approx([40, 30], abs=8)
    assert skeleton.from_camera and assess(skeleton).findings.scored.all()


def test_part_of_a_face_gives_no_neck_and_part_of_a_foot_no_other_knee():
    xy = in_pixels(in_layout(body(seconds(2), **STOOP), "halpe"))
    whole = Skeleton.from_array(xy, "halpe", 20, picture_size=SIZE)
    xy[:, [0, 20]] = np.nan
    part = Skeleton.from_array(xy, "halpe", 20, picture_size=SIZE)
    assert np.isnan(joint_angles(part)["neck_flexion"]).all()
    assert angles(part) == pytest.approx(angles(whole), abs=4)


def test_frames_without_keypoints_stay_as_unknown():
    xy = in_pixels(in_layout(body(seconds(2), **STOOP), "coco"))
    xy[:10] = 0
    flexion = joint_angles(Skeleton.from_array(xy, "coco", 20, picture_size=SIZE))["trunk_flexion"]
    assert np.isnan(flexion).tolist() == [True] * 10 + [False] * 30
