"""Making people unrecognisable."""

import cv2
import numpy as np

from ergoscope.data.arrays import Array


def blur_circles(image: Array, circles: Array) -> None:
    """Replace each circle (x, y, radius in picture units) with a wash of its own colours, three cells across."""
    height, width = image.shape[:2]
    pixels = circles * max(height, width)
    for x, y, radius in pixels[np.argsort(-pixels[:, 2])] + [0, 0, 2]:
        left, right, top, bottom = (
            int(np.clip(v, 0, most))
            for v, most in (
                (x - radius, width),
                (x + radius + 1, width),
                (y - radius, height),
                (y + radius + 1, height),
            )
        )
        patch = image[top:bottom, left:right]
        if patch.size:
            wash = cv2.resize(cv2.resize(patch, (3, 3), interpolation=cv2.INTER_AREA), patch.shape[1::-1])
            mask = cv2.circle(
                np.zeros(patch.shape[:2], np.uint8), (round(x - left), round(y - top)), round(radius), 1, -1
            )
            cv2.copyTo(wash, mask, patch)


def blur_background(image: Array, outline: Array | None) -> Array:
    """Blur all but the hull of the `outline` points, in picture units, with a margin."""
    long_side = max(image.shape[:2])
    small = cv2.resize(
        image,
        None,
        fx=max(48 / long_side, 1 / min(image.shape[:2])),
        fy=max(48 / long_side, 1 / min(image.shape[:2])),
        interpolation=cv2.INTER_AREA,
    )
    blurred = cv2.resize(cv2.GaussianBlur(small, (0, 0), 1.2), image.shape[1::-1])
    if outline is not None:
        hull = cv2.convexHull((outline.clip(-1, 2) * long_side).astype(np.int32))
        mask = cv2.fillConvexPoly(np.zeros(image.shape[:2], np.uint8), hull, 1)
        cv2.polylines(mask, [hull], True, 1, max(1, int(0.12 * np.ptp(hull, axis=0).max())))
        cv2.copyTo(image, mask, blurred)
    return blurred
