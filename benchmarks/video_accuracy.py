"""Angles, landmarks and scores from real footage against their references, with MediaPipe beside us."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import mediapipe, row, run_parts
from ergoscope import InputError
from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.methods.reba.scoring import PART_RANGES, combine
from ergoscope.assessments.posture.findings import Findings
from ergoscope.data.arrays import UP, angle_between_deg, known_mean
from ergoscope.data.skeleton import JOINTS, SIDES, Skeleton, both_sides
from ergoscope.formats.skeletons import read_skeletons
from ergoscope.pipeline.reading import Reading
from ergoscope.pipeline.recordings import read_recording
from ergoscope.pose.layout import LANDMARK
from ergoscope.risk.posture import measure
from ergoscope.risk.thresholds import preset
from ergoscope.video.source import open_source


@cache
def ours(path, rate_hz=None, exact=False):
    return read_recording(path, Reading(rate_hz=rate_hz, exact=exact))


@cache
def peer_rows(*paths):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(mediapipe(f"{folder}/peer.npz", *paths), check=True, capture_output=True)
        return {Path(name): values for name, values in np.load(f"{folder}/peer.npz").items()}


def peer(path, *batch):
    """MediaPipe's world landmarks as a skeleton, with the camera's vertical for gravity."""
    rows = peer_rows(*(batch or [path]))[path]
    point = {name: rows[:, index, [3, 5, 4]] * [1, 1, -1] for name, index in LANDMARK.items()}
    joints = {name: point[name] for name in JOINTS if name in point}
    joints |= {
        "head": (point["left_ear"] + point["right_ear"]) / 2,
        "neck": (point["left_shoulder"] + point["right_shoulder"]) / 2,
    }
    return Skeleton.from_joints(open_source(path).time_s[: len(rows)], joints)


def seven_angles(skeleton):
    """Trunk from vertical, and each upper arm from the trunk, elbow and knee, from the best estimates."""
    joint = skeleton.joint
    trunk = sum(joint(f"{side}_shoulder") - joint(f"{side}_hip") for side in SIDES)
    angles = [angle_between_deg(trunk, UP)]
    for side in SIDES:
        shoulder, elbow, wrist, hip, knee, ankle = (
            joint(f"{side}_{part}") for part in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        )
        pairs = (-trunk, elbow - shoulder), (elbow - shoulder, wrist - elbow), (knee - hip, ankle - knee)
        angles += [angle_between_deg(*pair) for pair in pairs]
    return np.stack(angles, 1)


def hands(skeleton):
    """Centimetres: the wrists' height above the ankles, and their reach along the floor from between them."""
    offset = 50 * sum(skeleton.joint(f"{side}_wrist") - skeleton.joint(f"{side}_ankle") for side in SIDES)
    return np.column_stack([offset[:, 2], np.hypot(offset[:, 0], offset[:, 1])])


def error(found, truth, shift_s=0.0, measures=seven_angles):
    time_s = found.time_s + shift_s
    expected = [np.interp(time_s, truth.time_s, column, np.nan, np.nan) for column in measures(truth).T]
    return known_mean(np.abs(measures(found) - np.stack(expected, 1)), 0)


def opencap(data):
    row("Mean absolute error, degrees", "squat", "walk", "mean")
    clips = {data / "opencap" / f"{name}.mp4": shift_s for name, shift_s in (("squat", -0.01), ("walk", 0))}
    table = lambda path, name: read_skeletons(path.with_suffix(f".{name}.csv"))[0][0]  # noqa: E731
    filmed = {
        "Ergoscope": lambda path: ours(path).skeletons[0],
        "Ergoscope, f32": lambda path: ours(path, exact=True).skeletons[0],
        "Ergoscope, every frame": lambda path: ours(path, np.inf).skeletons[0],
        "MediaPipe": peer,
    }
    for name, estimate in filmed.items():
        errors = [float(error(estimate(path), table(path, "mocap"), shift_s).mean()) for path, shift_s in clips.items()]
        row(name, *errors, sum(errors) / 2)
    for name in ("wham", "opencap_monocular"):
        errors = [float(error(table(path, name), table(path, "mocap")).mean()) for path in clips]
        row(f"{name}, as published", *errors, sum(errors) / 2)
    for path, shift_s in clips.items():
        row(
            f"{path.stem}: hand height and reach, cm",
            *error(ours(path).skeletons[0], table(path, "mocap"), shift_s, hands).tolist(),
        )


def landmarks(data):
    row("Distance from MediaPipe's 2D points, % of body height", "mean")
    for path in (data / "opencap/squat.mp4", data / "opencap/walk.mp4", data / "comfi/video/Lifting.mp4"):
        track, rows = ours(path, np.inf).footage.tracks[0], peer_rows(path)[path]
        theirs = rows[np.searchsorted(open_source(path).time_s, track.time_s).clip(0, len(rows) - 1), :, :2]
        height = np.nanpercentile(np.ptp(theirs[..., 1], axis=1), 90) / 0.94
        row(path.name, float(100 * np.nanmean(np.linalg.norm(track.xy - theirs, axis=-1)) / height))


def views(data):
    row("Tilted cameras, degrees", "between the views", "view 1 from the reference", "view 2")
    truth = read_skeletons(data / "pose2sim/single/triangulated.trc")[0][0]
    for name, estimate in (("Ergoscope", lambda path: ours(path).skeletons[0]), ("MediaPipe", peer)):
        first, second = (estimate(data / f"pose2sim/single/cam0{view}.mp4") for view in (1, 2))
        row(name, *(float(error(*pair).mean()) for pair in ((first, second), (first, truth), (second, truth))))


def upright(data):
    """Model-labelled moments in which the subject stands straight."""
    row("Standing straight", "trunk from vertical", "knees", "REBA")
    for name, start_s, end_s in (
        ("comfi/video/Upper.mp4", 0, 0.5),
        ("comfi/video/SitToStand.mp4", 3.9, 4.6),
        ("utd_mhad/sample_videos/a7_s5_t2.avi", 0, 0.3),
        ("utd_mhad/sample_videos/a7_s6_t1.avi", 0, 0.3),
        ("hard_videos/people_enter_and_leave.mp4", 28, 40),
    ):
        for who, skeleton in (("Ergoscope", ours(data / name).skeletons[0]), ("MediaPipe", peer(data / name))):
            part = skeleton.take((skeleton.time_s >= start_s) & (skeleton.time_s <= end_s))
            angles = known_mean(seven_angles(part), 0).tolist()
            row(
                f"{Path(name).stem}, {who}",
                angles[0],
                (angles[3] + angles[6]) / 2,
                int(np.median(REBA.scores(findings(part)).total)),
            )


def findings(skeleton):
    return Findings(measure(skeleton), {}, preset("default", from_camera=True))


def stills(data):
    """A still in which nobody is found counts as a miss. Both sides get the published load, coupling and activity."""
    table = pl.read_csv(data / "autoreba/reba_scores.csv").drop_nulls(list(PART_RANGES))
    paths = [data / "autoreba" / name for name in table["image"]]
    row(f"{len(paths)} stills, % agreeing", "found", "trunk", "upper arm", "REBA", "REBA within 1", "level")
    for who, estimate in (
        ("Ergoscope", lambda path: ours(path).skeletons[0]),
        ("MediaPipe", lambda path: peer(path, *paths)),
    ):
        hits = np.zeros(6)
        for path, given in zip(paths, table.fill_null(0).iter_rows(named=True)):
            try:
                found = REBA.scores(findings(estimate(path)))
            except InputError:
                continue
            if found.total[0]:
                given |= {part: min(given[part], most) for part, most in PART_RANGES.items()}
                line = {name.removeprefix("reba_"): int(values[0, 0]) for name, values in found.measured.items()}
                sides = [{part: line.get(f"{side}_{part}", line.get(part)) for part in PART_RANGES} for side in SIDES]
                total, truth = max(combine(given | side)[""] for side in sides), combine(given)[""]
                arm = max(line[name] for name in both_sides("upper_arm"))
                hits += [
                    1,
                    line["trunk"] == given["trunk"],
                    arm == given["upper_arm"],
                    total == truth,
                    abs(total - truth) <= 1,
                    REBA.level_index(total) == REBA.level_index(truth),
                ]
        row(who, *(round(100 * count / len(paths)) for count in hits))


if __name__ == "__main__":
    run_parts(__doc__, opencap, landmarks, views, upright, stills)
