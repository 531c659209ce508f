"""Faces that an independent detector finds in the source videos, and in every frame and picture that comes out."""

import base64
import json
import re
import subprocess
import tempfile
from pathlib import Path

import ergoscope
from benchmarks.common import arguments, mediapipe, row


def faces(step, *paths):
    found = subprocess.check_output(mediapipe(str(step), *paths, script="haar_faces.py"))
    return [hit for hits in json.loads(found).values() for hit in hits]


def main(data, scratch):
    videos = [
        *data.glob("pose2sim/*/*.mp4"),
        *(p for p in data.glob("hard_videos/*") if p.suffix in (".mp4", ".mov", ".mkv")),
    ]
    row("Video", "Faces in every 5th source frame", "In the annotated video (frame, x, y, w, h)", "In the pictures")
    for video in sorted(videos):
        try:
            ergoscope.analyze(video, scratch / "study", overwrite=True)
        except ergoscope.InputError:
            continue
        pictures = []
        for data_url in re.findall(r"image/jpeg;base64,([^\"]+)", (scratch / "study" / "report.html").read_text()):
            pictures.append(scratch / f"{len(pictures)}.jpg")
            pictures[-1].write_bytes(base64.b64decode(data_url))
        row(
            video.relative_to(data),
            len(faces(5, video)),
            faces(1, scratch / "study" / "annotated.mp4"),
            faces(1, *pictures),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(arguments(__doc__).data, Path(folder))
