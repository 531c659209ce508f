"""Videos of drawn people, which the pose networks accept, so that tests need no recording."""

from fractions import Fraction

import av
import cv2
import numpy as np

from ergoscope.simulate.body import pose_body
from ergoscope.simulate.jobs import RELAXED

SKIN, HAIR = (222, 170, 138), (52, 36, 26)
BLUE, RED = ((50, 95, 165), (45, 48, 62)), ((190, 50, 45), (150, 135, 100))


def facing_camera(time_s, **controls):
    return pose_body(time_s, {**RELAXED, "arm_elevation": 16, "leg_outward": 4, "heading": -90, **controls})


def draw_person(image, skeleton, frame, clothes=BLUE, scale=190):
    """As seen along +y. Returns the head's centre in pixels."""
    height, width = image.shape[:2]

    def at(point):
        point = skeleton.joint(point)[frame] if isinstance(point, str) else point
        return np.array([width / 2 + point[0] * scale, height / 2 + (0.9 - point[2]) * scale])

    def line(a, b, colour, metres):
        ends = [(point * 8).astype(int).tolist() for point in (a, b)]
        cv2.line(image, *ends, colour, max(1, int(metres * scale)), cv2.LINE_AA, 3)

    def limb(a, b, colour, metres):
        line(at(a), at(b), [0.7 * c for c in colour], metres)
        line(at(a), at(b), colour, 0.72 * metres)

    shirt, trousers = clothes
    for side in ("left", "right"):
        limb(f"{side}_knee", f"{side}_ankle", trousers, 0.12)
        limb(f"{side}_hip", f"{side}_knee", trousers, 0.165)
        limb(f"{side}_heel", f"{side}_toe", (30, 26, 24), 0.09)
    limb("neck", "head", SKIN, 0.1)
    trunk = np.array([at(name) for name in ("left_shoulder", "right_shoulder", "right_hip", "left_hip")])
    trunk += (trunk.mean(0) - trunk) * [[0.2, 0], [0.2, 0], [-0.4, 0.2], [-0.4, 0.2]]
    cv2.fillConvexPoly(image, trunk.astype(np.int32), shirt, cv2.LINE_AA)
    cv2.polylines(image, [trunk.astype(np.int32)], True, shirt, int(0.08 * scale), cv2.LINE_AA)
    for side in ("left", "right"):
        limb(f"{side}_shoulder", f"{side}_elbow", shirt, 0.1)
        limb(f"{side}_elbow", f"{side}_wrist", SKIN, 0.07)
        limb(f"{side}_wrist", f"{side}_hand", SKIN, 0.08)
    head = at("head") + np.array([0, 0.03 * scale])
    for (x0, y0, x1, y1), colour, metres in (
        ((0, -0.035, 0, -0.01), HAIR, 0.18),
        ((0, 0, 0, 0.045), SKIN, 0.15),
        *(((s * 0.02, -0.018, s * 0.05, -0.018), HAIR, 0.008) for s in (1, -1)),
        *(((s * 0.027, 0.003, s * 0.04, 0.003), (40, 30, 30), 0.013) for s in (1, -1)),
        ((-0.008, 0.045, 0.008, 0.045), (175, 120, 95), 0.012),
        ((-0.02, 0.075, 0.02, 0.075), (150, 75, 70), 0.012),
    ):
        line(head + np.array([x0, y0]) * scale, head + np.array([x1, y1]) * scale, colour, metres)
    return head


def room(width=640, height=400):
    image = np.full((height, width, 3), (205, 205, 198), np.uint8)
    image[int(0.72 * height) :] = (140, 132, 120)
    return image


def scenes(people, **options):
    """A picture for each frame of the (skeleton, clothes) pairs."""
    for frame in range(len(people[0][0])):
        image = room()
        for skeleton, clothes in people:
            draw_person(image, skeleton, frame, clothes, **options)
        yield cv2.GaussianBlur(image, (0, 0), 0.8)


def write_clip(path, images, time_s, codec="libx264", rotation=0, container=None, sound=False):
    with av.open(str(path), "w", options=container or {}) as file:
        file.metadata["location"] = "+47.6062-122.3321/"
        stream = file.add_stream(codec, 30, {"x265-params": "log-level=none"} if codec == "libx265" else {})
        stream.codec_context.time_base = Fraction(1, 1000)
        audio = file.add_stream("aac", 16000, layout="mono") if sound else None
        for index, (image, at_s) in enumerate(zip(images, time_s)):
            image = np.ascontiguousarray(np.rot90(image, -rotation // 90))
            if index == 0:
                stream.height, stream.width = image.shape[:2]
                if rotation:
                    stream.set_display_rotation(rotation)
            frame = av.VideoFrame.from_ndarray(image, "rgb24")
            frame.pts, frame.time_base = round(at_s * 1000), Fraction(1, 1000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
        if audio:
            tone = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), "fltp", "mono")
            tone.sample_rate = 16000
            file.mux(audio.encode(tone) + audio.encode())
    return path
