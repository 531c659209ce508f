import contextlib
import itertools

import ezc3d
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ergoscope import InputError
from ergoscope.formats.joint_names import match
from ergoscope.formats.skeletons import read_skeletons
from ergoscope.risk.angles import joint_angles
from tests.bodies import body

RIGS = {
    "mixamo": ("mixamorig:{Side}" + part for part in ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")),
    "xsens": ("{Side}" + part for part in ("Collar", "Shoulder", "Elbow", "Wrist", "Hip", "Knee", "Ankle")),
    "blender": (part + ".{S}" for part in ("shoulder", "upper_arm", "forearm", "hand", "thigh", "shin", "foot")),
    "poser": ("{s}" + part for part in ("Collar", "Shldr", "ForeArm", "Hand", "Thigh", "Shin", "Foot")),
    "biped": ("Bip01 {S} " + part for part in ("Clavicle", "UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot")),
}
RIGS = {name: tuple(parts) for name, parts in RIGS.items()}


def bvh(rig="mixamo", order="ZXY"):
    """A T-pose, then five frames of a 40° stoop with hanging arms and the knees bent 35°, turned 70° about y."""
    turns = []

    def joint(name, offset, turn=(0, 0, 0), *children):
        turns.append(Rotation.from_euler("zxy", turn, degrees=True).as_euler(order, degrees=True))
        channels = " ".join(f"{axis}rotation" for axis in order)
        inside = "".join(joint(*child) for child in children) or "End Site\n{\nOFFSET 0 1 0\n}\n"
        return f"JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 {channels}\n{inside}}}\n"

    arms, legs, still = [], [], (0, 0, 0)
    for side, x in (("Left", 1), ("Right", -1)):
        collar, arm, fore, hand, thigh, shin, foot = (
            n.format(Side=side, S=side[0], s=side[0].lower()) for n in RIGS[rig]
        )
        forearm = (fore, f"{29 * x} 0 0", still, (hand, f"{25 * x} 0 0"))
        arms.append((collar, f"{3 * x} 50 0", still, (arm, f"{15 * x} 0 0", (-85 * x, 0, 0), forearm)))
        legs.append((thigh, f"{9 * x} 0 0", (0, -20, 0), (shin, "0 -41 0", (0, 35, 0), (foot, "0 -41 0"))))
    spine = ("Spine", "0 0 0", (0, 40, 0), ("Neck", "0 55 0", (0, 15, 0), ("Head", "0 10 0")), *arms)
    hierarchy = joint("Hips", "0 90 0", (0, 0, 70), spine, *legs).replace("JOINT", "ROOT", 1)
    rows = [" ".join(f"{value:.4f}" for value in np.ravel(turns) * on) for on in (0, 1, 1, 1, 1, 1)]
    return f"HIERARCHY\n{hierarchy}MOTION\nFrames: 6\nFrame Time: 0.1\n" + "\n".join(rows) + "\n"


def read(path, content=None):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_skeletons(path)[0][0]


@pytest.mark.parametrize(
    ("rig", "order"), list(zip(itertools.cycle(RIGS), map("".join, itertools.permutations("XYZ"))))
)
def test_bvh_in_any_rotation_order_and_naming(tmp_path, rig, order):
    skeleton = read(tmp_path / "take.bvh", bvh(rig, order))
    angles = joint_angles(skeleton)
    found = [
        angles[name][0] for name in ("trunk_flexion", "neck_flexion", "right_knee_flexion", "left_upper_arm_abduction")
    ]
    assert found == pytest.approx([40, 15, 35, 5], abs=0.1)
    assert skeleton.time_s == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5])


MARKERS = {
    f"{side[0].upper()}{part.capitalize()}": f"{side}_{part}"
    for side in ("left", "right")
    for part in ("shoulder", "elbow", "hip", "knee", "ankle")
}


def trc():
    stoop = body(trunk_flexion=40)
    points = np.hstack([stoop.joint(joint)[:, [1, 2, 0]] * 1000 for joint in MARKERS.values()])
    rows = ["\t".join([str(i + 1), str(i / 20), *(f"{v:.2f}" for v in row)]) for i, row in enumerate(points)]
    header = [
        "PathFileType\t4",
        "DataRate\tNumFrames\tUnits",
        "20\t10\tmm",
        "Frame#\tTime\t" + "\t\t\t".join(MARKERS),
        "\t\tX1\tY1\tZ1",
        "",
    ]
    return "\n".join(header + rows)


def c3d(path):
    stoop, file = body(np.arange(200) / 20, trunk_flexion=40), ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [20]
    file["parameters"]["POINT"]["LABELS"]["value"] = [f"Worker:{name}" for name in MARKERS]
    points = np.stack([stoop.joint(joint).T * 1000 for joint in MARKERS.values()], axis=1)
    file["data"]["points"] = np.concatenate([points, np.ones_like(points[:1])]).astype(float)
    file.write(str(path))
    return path.read_bytes()


def test_marker_files(tmp_path):
    for skeleton in (read(tmp_path / "a.trc", trc()), read(tmp_path / "a.c3d", c3d(tmp_path / "b.c3d"))):
        assert joint_angles(skeleton)["trunk_flexion"] == pytest.approx(40, abs=0.1)
        assert np.isnan(skeleton.joint("left_wrist")).all()


def test_marker_names():
    found = match(["LSHO", "RElbow", "LElbow", "r_knee_study", "Heel_L", "LTHI", "box1"], rig=False)
    assert set(found) == {"left_shoulder", "right_elbow", "left_elbow", "right_knee", "left_heel"}


@pytest.mark.parametrize("suffix", ["bvh", "trc", "c3d"])
def test_cut_short_and_wrong_files_are_refused(tmp_path, suffix):
    whole = {"bvh": bvh().encode(), "trc": trc().encode(), "c3d": c3d(tmp_path / "b.c3d")}[suffix]
    for content in (whole[: len(whole) * 3 // 4], whole[:100], b"\x89PNG\xff" * 200, b"hello"):
        with pytest.raises(InputError, match=f"take.{suffix}"):
            read(tmp_path / f"take.{suffix}", content)


@pytest.mark.parametrize(("suffix", "text"), [("bvh", bvh()), ("trc", trc())], ids=["bvh", "trc"])
def test_damage_gives_a_skeleton_or_a_message(tmp_path, suffix, text):
    rng, words, read_whole = np.random.default_rng(0), text.replace("\n", " \n ").replace("\t", " \t ").split(" "), 0
    for _ in range(150):
        damaged = list(words)
        damaged[rng.integers(len(words))] = rng.choice(
            ["", "}", "{", "nan", "1e30", "JOINT", "\n", "-", "Xposition", '"']
        )
        with contextlib.suppress(InputError):
            read_whole += (
                len(read(tmp_path / f"take.{suffix}", " ".join(damaged).replace(" \n ", "\n").replace(" \t ", "\t")))
                > 0
            )
    assert 0 < read_whole < 150


def test_xml_entities_are_refused(tmp_path):
    with pytest.raises(InputError, match="entities"):
        read(tmp_path / "a.mvnx", '<!DOCTYPE m [<!ENTITY a "aaaa">]><mvnx>&a;</mvnx>')


def test_every_real_file_is_read_or_refused_with_its_reason(shared):
    for path in (shared / "data" / "mocap_files").iterdir():
        if path.name in ("sources.csv", "pyomeca_box_one_arm.c3d"):
            with pytest.raises(InputError, match="shoulder"):
                read(path)
        else:
            flexion = joint_angles(read(path))["trunk_flexion"]
            assert abs(flexion[0] if "stoop" in path.name else np.nanmedian(flexion)) < 15, path.name


def test_one_take_agrees_across_two_formats_and_has_no_legs(shared):
    first, second = (joint_angles(read(shared / f"data/mocap_files/xsens_upper_body.{end}")) for end in ("bvh", "mvnx"))
    np.testing.assert_allclose(
        *([np.median(values) for values in angles.values()] for angles in (first, second)), atol=3
    )
    assert np.isnan(first["left_knee_flexion"]).all()
