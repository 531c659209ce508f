"""Other pose networks' 2D layouts through the 2D-to-3D network: our own 2D points, reduced to each, against mocap."""

import numpy as np

from benchmarks.common import row, run_parts
from benchmarks.video_accuracy import error, ours
from ergoscope import Skeleton
from ergoscope.data.arrays import known_mean
from ergoscope.data.skeleton import SEEN
from ergoscope.formats.layouts import LAYOUTS
from ergoscope.formats.skeletons import read_skeletons
from ergoscope.pose.layout import LANDMARK
from ergoscope.risk.angles import joint_angles

CLIPS = {"squat": -0.01, "walk": 0}
"""With the mocap's time at the video's start."""


def reduced(footage, layout, drop_hidden=False):
    """Other networks score a plainly seen point about 0.65, and some leave out what is hidden."""
    track, names = footage.tracks[0], LAYOUTS[layout][0]
    triples = np.zeros((len(track), len(names), 3))
    for index, name in enumerate(names):
        if name in LANDMARK:
            visibility = track.visibility[:, LANDMARK[name]]
            triples[:, index, :2] = track.xy[:, LANDMARK[name]] * footage.size_px.max()
            triples[:, index, 2] = visibility * (1 if layout == "mediapipe" else 0.65)
            triples[drop_hidden & (visibility < SEEN), index] = 0
    return Skeleton.from_array(triples, layout, time_s=track.time_s, picture_size=tuple(footage.size_px))


def opencap(data):
    """The reference has no head, so the neck is compared with that from the video."""
    row("Mean absolute error, degrees", *CLIPS, "mean", "neck flexion, from the video's")
    estimates = {"The video itself": lambda recording: recording.skeletons[0]}
    for layout in ("mediapipe", "halpe", "body_25", "coco", "h36m"):
        estimates[layout] = lambda recording, layout=layout: reduced(recording.footage, layout)
    estimates["body_25, hidden points left out"] = lambda recording: reduced(recording.footage, "body_25", True)
    for name, estimate in estimates.items():
        errors, necks = [], []
        for clip, shift_s in CLIPS.items():
            recording = ours(data / "opencap" / f"{clip}.mp4")
            found, truth = estimate(recording), read_skeletons(data / "opencap" / f"{clip}.mocap.csv")[0][0]
            errors.append(float(error(found, truth, shift_s).mean()))
            neck, from_video = (joint_angles(one)["neck_flexion"] for one in (found, recording.skeletons[0]))
            necks.append(float(known_mean(np.abs(neck - from_video), 0)))
        row(name, *errors, sum(errors) / 2, sum(necks) / 2)


if __name__ == "__main__":
    run_parts(__doc__, opencap)
