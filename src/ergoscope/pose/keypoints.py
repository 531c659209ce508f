"""Skeletons from another pose network's 2D keypoints."""

from dataclasses import replace

import numpy as np

from ergoscope.data.arrays import Array, known_mean, norm
from ergoscope.data.keypoints import Keypoints
from ergoscope.data.series import usual_step_s
from ergoscope.data.skeleton import JOINT, SEEN, Skeleton, both_sides, opposite
from ergoscope.data.tracks import Track
from ergoscope.pose.association import person_numbers
from ergoscope.pose.flips import repair_flips
from ergoscope.pose.identities import SHORTEST_S, prominence
from ergoscope.pose.layout import FACE, LANDMARK, OPPOSITE_LANDMARK, SHOULDERS
from ergoscope.pose.outliers import repair_outliers
from ergoscope.pose.pose3d import camera_pose, estimate_3d
from ergoscope.pose.pose3d_network import BONE, BONES

_DROPOUT_S = 0.25
"""A point that is missing for no longer than this is interpolated."""
_FEET = dict.fromkeys(both_sides("heel"), 0.7) | dict.fromkeys(both_sides("toe"), 0.92)
"""How far along its bone a pose network marks each."""
_FEET_PASSES = 3
_EARS_PER_EYES = 2.3
"""How much further apart the ears are than the eyes."""


def skeletons_from(keypoints: Keypoints, stature_m: float) -> list[Skeleton]:
    """Everyone whose shoulders show. Unless the source numbers them, the main worker is first."""
    shown = (keypoints.visibility[:, SHOULDERS] >= SEEN).any(1)
    if not shown.any():
        return []
    kept = replace(keypoints, frame=keypoints.frame[shown], xy=keypoints.xy[shown])
    numbers = person_numbers(kept) if keypoints.person is None else keypoints.person[shown]
    time_s, visibility = kept.time_s[kept.frame], keypoints.visibility[shown]
    people = (np.flatnonzero(numbers == number) for number in np.unique(numbers))
    tracks = [_track(time_s[rows], kept.xy[rows], visibility[rows]) for rows in people]
    centre = np.array(keypoints.size_px) / max(keypoints.size_px) / 2
    if keypoints.person is None:
        fewest = min(SHORTEST_S / usual_step_s(keypoints.time_s), max(map(len, tracks)) / 2)
        tracks = [track for track in tracks if len(track) >= fewest]
        tracks.sort(key=lambda track: -prominence(track, centre))
    return [_skeleton(replace(track, person=number), centre, stature_m) for number, track in enumerate(tracks, 1)]


def _skeleton(track: Track, centre: Array, stature_m: float) -> Skeleton:
    """The network was not trained on ankles without feet. Where they are missing, it is shown its own guess of them."""
    missing = {name: track.visibility[:, LANDMARK[name]] == 0 for name in _FEET}
    if any((frames & (track.visibility[:, LANDMARK[BONES[name]]] > 0)).any() for name, frames in missing.items()):
        for _ in range(_FEET_PASSES):
            track = _with_feet(track, centre, missing)
    skeleton = estimate_3d(track, centre, stature_m)
    for name, frames in missing.items():
        skeleton.confidence[frames, JOINT[name]] = 0
    return skeleton


def _with_feet(track: Track, centre: Array, missing: dict[str, Array]) -> Track:
    bones = camera_pose(track, centre).bones
    legs = [(LANDMARK[BONES[end]], LANDMARK[end], BONE[end]) for end in both_sides("knee", "ankle")]
    starts, ends, leg_bones = np.array(legs).T
    scale = norm(track.xy[:, ends] - track.xy[:, starts]).sum(1) / norm(bones[:, leg_bones, :2]).sum(1)
    xy, visibility = track.xy.copy(), track.visibility.copy()
    for name, frames in missing.items():
        ankle = LANDMARK[BONES[name]]
        xy[frames, LANDMARK[name]] = (xy[:, ankle] + _FEET[name] * scale[:, None] * bones[:, BONE[name], :2])[frames]
        visibility[frames, LANDMARK[name]] = visibility[frames, ankle]
    return replace(track, xy=xy, visibility=visibility)


def _track(time_s: Array, xy: Array, visibility: Array) -> Track:
    """The 2D-to-3D network knows BlazePose's habits, which places every point, hidden or not. In place."""
    for point in range(xy.shape[1]):
        _bridge_dropouts(time_s, xy[:, point], visibility[:, point])
    _complete_face(xy, visibility)
    for name in both_sides("shoulder", "hip"):
        point, twin = LANDMARK[name], LANDMARK[opposite(name)]
        behind = np.isnan(xy[:, point, 0])
        xy[behind, point], visibility[behind, point] = xy[behind, twin], visibility[behind, twin]
    # What is still missing has no visibility, and only needs a harmless place.
    for stand_in in (xy[:, OPPOSITE_LANDMARK], known_mean(xy[:, SHOULDERS], 1)[:, None]):
        xy = np.where(np.isnan(xy), stand_in, xy)
    no_depth = np.full((*visibility.shape, 3), np.nan, np.float32)
    return repair_outliers(repair_flips(Track(time_s, xy, visibility, no_depth)))


def _bridge_dropouts(time_s: Array, xy: Array, visibility: Array) -> None:
    known = np.isfinite(xy[:, 0])
    edges_s = np.r_[-np.inf, time_s[known], np.inf]
    brief = ~known & (np.diff(edges_s)[np.cumsum(known)] <= _DROPOUT_S)
    if brief.any():
        for values in (*xy.T, visibility):
            values[brief] = np.interp(time_s[brief], time_s[known], values[known])


def _complete_face(xy: Array, visibility: Array) -> None:
    """The head hides the far eye and ear. They lie behind the near ones, or along the line of the eyes."""
    for name in both_sides("eye", "ear"):
        point, twin = LANDMARK[name], LANDMARK[opposite(name)]
        eye = name.replace("ear", "eye")
        apart = np.nan_to_num(xy[:, LANDMARK[eye]] - xy[:, LANDMARK[opposite(eye)]])
        hidden = (visibility[:, point] < SEEN) & (visibility[:, twin] >= SEEN)
        missing = hidden & np.isnan(xy[:, point, 0])
        xy[missing, point] = (xy[:, twin] + _EARS_PER_EYES * apart)[missing]
        visibility[hidden, point] = visibility[hidden, twin]
    # The network was trained on whole faces and on none. Part of one would give a wrong neck.
    partial = (visibility[:, [LANDMARK["nose"], LANDMARK["left_eye"], LANDMARK["left_ear"]]] == 0).any(1)
    visibility[partial, FACE] = 0
