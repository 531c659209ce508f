"""The 2D-to-3D network on held-out corpus subjects and on generated postures, seen by simulated cameras."""

import numpy as np

from benchmarks.common import arguments, row
from benchmarks.video_accuracy import findings
from ergoscope.assessments.methods.reba import REBA
from ergoscope.pose.pose3d import estimate_3d
from ergoscope.pose.pose3d_network import RATED_ANGLES
from ergoscope.simulate.body import pose_body
from ergoscope.simulate.jobs import RELAXED, walking
from training.motion_bank import read_corpus
from training.simulated_tracks import CENTRE, filmed
from training.work_motion import work_take

ANGLES = (
    "trunk_flexion",
    "trunk_twist",
    "trunk_side_bend",
    "neck_flexion",
    "left_upper_arm_abduction",
    "left_elbow_flexion",
    "left_knee_flexion",
)
FLAGS = {"reba_neck_position": 1, "reba_neck_turned": 0, "reba_trunk_turned": 0, "reba_left_upper_arm_abducted": 0}


def pairs(takes, down_deg=5, causal=False):
    rng = np.random.default_rng(1)
    for take in takes:
        track, truth = filmed(rng, take, rng.uniform(0, 360), down_deg)
        yield findings(estimate_3d(track, CENTRE, causal=causal)), findings(truth)


def report(title, results):
    results = list(results)
    print(f"\n{title}")
    row("Angle", "Signed error", "Absolute error", "Stated ±", "% within the ±")
    for name in ANGLES:
        miss = np.concatenate([found.posture.angle[name] - truth.posture.angle[name] for found, truth in results])
        stated = np.concatenate([found.posture.error[name] for found, _ in results])
        row(
            name,
            *(float(np.nanmean(values)) for values in (miss, np.abs(miss), stated, 100.0 * (np.abs(miss) <= stated))),
        )
    row("Adjustment", "% hits", "% false alarms")
    for name, neutral in FLAGS.items():
        found, truth = (
            np.concatenate([REBA.scores(pair[side]).line(name) > neutral for pair in results]) for side in (0, 1)
        )
        row(name, float(100 * found[truth].mean()), float(100 * found[~truth].mean()))


def main(data):
    assert set(ANGLES) <= set(RATED_ANGLES)
    held_out = [take.take(slice(0, 900, 2)) for take in read_corpus(data / "mocap_corpus", held_out=True)]
    rng = np.random.default_rng(99)
    report("Held-out subjects, level camera", pairs(held_out))
    report("Held-out subjects, looking down 45°", pairs(held_out, 45))
    report("Held-out subjects, level camera, causal", pairs(held_out, causal=True))
    report("Generated work postures", pairs(work_take(rng).take(slice(0, None, 2)) for _ in range(150)))

    time_s = np.arange(45) / 15
    print()
    row("From 60 directions", "% of frames with the point")
    for title, take, names in (
        ("Looking down 30°", pose_body(time_s, {**RELAXED, "neck_flexion": 30}), ["reba_neck_position"]),
        ("Twisting 45°", pose_body(time_s, {**RELAXED, "trunk_twist": 45}), ["reba_trunk_turned"]),
        ("Walking straight", walking(time_s), ["reba_neck_position", "reba_neck_turned", "reba_trunk_turned"]),
    ):
        found = [found for found, _ in pairs([take] * 60)]
        shares = (np.mean([REBA.scores(one).line(name) > FLAGS[name] for one in found]) for name in names)
        row(title, *(f"{name} {100 * share:.0f}" for name, share in zip(names, shares)))
    standing = [found for found, _ in pairs([pose_body(time_s, RELAXED)] * 60)]
    worst = [
        max(float(np.abs(one.posture.angle[name]).mean()) for one in standing)
        for name in ("trunk_flexion", "left_knee_flexion")
    ]
    row(
        "Standing straight, the worst trunk, knee and REBA", *worst, max(REBA.scores(one).job_score for one in standing)
    )


if __name__ == "__main__":
    main(arguments(__doc__).data)
