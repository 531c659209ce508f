import gzip

import numpy as np
import polars as pl
import pytest

from ergoscope import InputError
from ergoscope.formats.capture import Hints
from ergoscope.formats.skeleton_table import write_skeletons
from ergoscope.formats.skeletons import read_skeletons
from ergoscope.risk.angles import joint_angles
from tests.bodies import SEATED, body

STOOP = {"trunk_flexion": 50, "knee_flexion": 25, "heading": 30, "left_arm_elevation": 60}


def table(skeleton, matrix=None):
    columns = {"time_s": skeleton.time_s}
    for name in (f"{s}_{p}" for s in ("left", "right") for p in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")):
        points = skeleton.joint(name) @ (np.eye(3) if matrix is None else np.array(matrix)).T
        columns |= {f"{name}_{axis}": values.round(5) for axis, values in zip("xyz", points.T)}
    return pl.DataFrame(columns).write_csv()


def read(tmp_path, text, **hints):
    (tmp_path / "take.csv").write_bytes(text.encode())
    return read_skeletons(tmp_path / "take.csv", Hints(**hints))[0][0]


def assert_stoops(skeleton):
    angles = joint_angles(skeleton)
    found = [angles[name][0] for name in ("trunk_flexion", "left_knee_flexion", "left_upper_arm_flexion")]
    assert found == pytest.approx([50, 25, 60], abs=0.1)
    assert np.linalg.norm(skeleton.joint("left_knee") - skeleton.joint("left_hip"), axis=1) == pytest.approx(0.41, 0.01)
    assert skeleton.time_s == pytest.approx(np.arange(10) / 20)


@pytest.mark.parametrize("scale", [1, 100, 1000, 39.37])
@pytest.mark.parametrize(
    "axes",
    [
        np.eye(3),
        [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
        [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
    ],
)
def test_units_up_axis_and_handedness_are_found(tmp_path, scale, axes):
    assert_stoops(read(tmp_path, table(body(**STOOP), scale * np.array(axes))))


@pytest.mark.parametrize(
    "posture", [SEATED, {"trunk_flexion": 95}, {"knee_flexion": 130, "trunk_flexion": 50, "leg_forward": 20}]
)
def test_up_is_found_in_postures_that_are_never_upright(tmp_path, posture):
    found = joint_angles(read(tmp_path, table(body(heading=90, **posture))))["trunk_flexion"][0]
    assert found == pytest.approx(posture.get("trunk_flexion", 0), abs=0.1)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t").upper(),
        lambda text: text.replace(",", ", ").replace("_", " "),
        lambda text: "\ufeffTake 3, line 2\n\n" + text.replace("\n", "\r\n\r\n") + ",,,\r\n",
        lambda text: text.replace("\n0.", "\n00:00."),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n".join([text.split("\n")[0], *reversed(text.split("\n")[1:])]),
    ],
)
def test_a_table_as_people_save_it_reads_the_same(tmp_path, saved):
    assert_stoops(read(tmp_path, saved(table(body(**STOOP)))))


def test_what_is_ambiguous_asks_for_an_option(tmp_path):
    lying = table(body(**STOOP), [[0, 0, 1], [1, 0, 0], [0, 1, 0]])
    with pytest.raises(InputError, match="--up"):
        read(tmp_path, lying)
    assert_stoops(read(tmp_path, lying, up="x"))
    with pytest.raises(InputError, match="--units"):
        read(tmp_path, table(body(**STOOP), 7 * np.eye(3)))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("\n0.1,", "\nsoon,"), "row 4 has “soon” under time_s"),
        (lambda text: text.replace("left_hip", "left_flank"), "has no left hip"),
        (lambda text: text.partition("\n")[0], "no rows"),
        (lambda text: text.partition("\n")[2], "no header row"),
        (lambda text: text.replace("left_knee_x", "left_knee_y"), "2 columns named"),
        (lambda text: "", "is empty"),
    ],
)
def test_bad_tables_are_named(tmp_path, spoil, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, spoil(table(body())))


def test_a_gzipped_table_is_read(tmp_path):
    (tmp_path / "take.csv.gz").write_bytes(gzip.compress(table(body(**STOOP)).encode()))
    assert_stoops(read_skeletons(tmp_path / "take.csv.gz")[0][0])


def test_our_own_file_comes_back_unchanged(tmp_path):
    lying = body(trunk_flexion=90, leg_forward=-90)
    write_skeletons(tmp_path / "s.parquet", [lying])
    np.testing.assert_array_equal(read_skeletons(tmp_path / "s.parquet")[0][0].position_m, lying.position_m)
