"""A simulated body as other pose networks would give it."""

import json

import numpy as np

from ergoscope.data.arrays import unit
from ergoscope.data.skeleton import JOINTS
from ergoscope.formats.layouts import LAYOUTS

SIZE = (1920, 1080)


def in_layout(skeleton, layout, variant=0):
    """(frames, points, 3) in metres, z up. A point that the body lacks is NaN."""
    point = {name: skeleton.joint(name) for name in JOINTS}
    head = point["head"]
    forward, up = unit(point["head_front"] - head), unit(point["head_top"] - head)
    point["nose"] = head + 0.085 * forward - 0.022 * up
    for side, left in (("left", np.cross(up, forward)), ("right", np.cross(forward, up))):
        point[f"{side}_ear"] = head + 0.068 * left
        point[f"{side}_eye"] = head + 0.057 * forward + 0.018 * up + 0.029 * left
    return np.stack([point.get(name, np.nan * head) for name in LAYOUTS[layout][variant]], 1)


def in_camera(xyz, aside_m=0.0, distance_m=4.0):
    """As a level camera at hip height has it, looking along y: x right, y down, z away."""
    return (xyz - [-aside_m, -distance_m, 1])[..., [0, 2, 1]] * [1, -1, 1]


def in_pixels(xyz, **place):
    seen = in_camera(xyz, **place)
    return np.array(SIZE) / 2 + 0.8 * SIZE[0] * seen[..., :2] / seen[..., 2:]


def write_openpose(folder, frames, name="cam01_{:012}_keypoints.json"):
    """`frames` maps each frame's number to its people's (points, 2)."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, people in frames.items():
        triples = [np.nan_to_num(np.column_stack([xy, 0.65 + 0 * xy[:, 0]])) for xy in people]
        listed = [{"person_id": [-1], "pose_keypoints_2d": one.ravel().tolist()} for one in triples]
        (folder / name.format(number)).write_text(json.dumps({"version": 1.3, "people": listed}))
    return folder
