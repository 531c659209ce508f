"""MediaPipe's pose loop, in its own environment: `mediapipe_loop.py OUT.npz FILE...`."""

import sys
from pathlib import Path

import cv2
import mediapipe
import numpy as np

results = {}
for path in sys.argv[2:]:
    capture, rows = cv2.VideoCapture(path), []
    with mediapipe.solutions.pose.Pose(static_image_mode=Path(path).suffix == ".jpg", model_complexity=1) as pose:
        while (image := capture.read()[1]) is not None:
            found = pose.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
            height, width = np.array(image.shape[:2]) / max(image.shape)
            if found.pose_landmarks:
                points = zip(found.pose_landmarks.landmark, found.pose_world_landmarks.landmark)
                rows.append([(p.x * width, p.y * height, p.visibility, w.x, w.y, w.z) for p, w in points])
            else:
                rows.append(np.full((33, 6), np.nan))
    results[path] = np.array(rows, np.float32)
np.savez(sys.argv[1], **results)
