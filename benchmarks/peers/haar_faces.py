"""OpenCV's Haar cascades, which share nothing with the product's detectors: `haar_faces.py STEP FILE...`."""

import json
import sys

import cv2

cascades = [
    cv2.CascadeClassifier(f"{cv2.data.haarcascades}haarcascade_{name}.xml")
    for name in ("frontalface_alt2", "profileface")
]
found = {}
for path in sys.argv[2:]:
    capture, found[path], index = cv2.VideoCapture(path), [], 0
    while (image := capture.read()[1]) is not None:
        if index % int(sys.argv[1]) == 0:
            scale = min(1, 960 / max(image.shape))
            grey = cv2.resize(
                cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
            )
            boxes = [box for cascade in cascades for box in cascade.detectMultiScale(grey, 1.15, 8)]
            found[path] += [[index, *map(int, box)] for box in boxes]
        index += 1
print(json.dumps(found))
