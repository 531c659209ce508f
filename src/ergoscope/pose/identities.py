"""Joining tracklets into people, by where they were last seen and by their clothes, and finding the main worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ergoscope.data.arrays import Array, known_mean
from ergoscope.data.series import durations_s
from ergoscope.data.skeleton import both_sides
from ergoscope.data.tracks import TRACK_ARRAYS, Track
from ergoscope.pose.layout import LANDMARK, SHOULDERS, body_size

SAME_CLOTHES = 0.3
"""The largest `clothes_distance` between two sightings of one person that nothing else connects."""
BRIEF_GAP_S = 2.0
SHORTEST_S = 0.5
"""Someone seen for less than this, and for less than half the clip, is blurred but not assessed."""

_WRISTS = [LANDMARK[name] for name in both_sides("wrist")]


@dataclass(frozen=True)
class Appearance:
    track: Track
    colours: Array
    """(looks, patches, 3), RGB."""


def link(appearances: Sequence[Appearance], centre: Array) -> list[Track]:
    """People, numbered from the main worker down. `centre` is the middle of the picture."""
    parts = sorted(appearances, key=lambda part: part.track.time_s[0])
    chains = {index: [part] for index, part in enumerate(parts)}
    # Brief gaps are closed first, cheapest first, so that two who cross each get their own continuation.
    starts = np.array([part.track.time_s[0] for part in parts])
    clothes = [_clothes([part]) for part in parts]
    pairs = [
        (clothes_distance(clothes[a], clothes[b]) + 0.25 * _motion_cost(part.track, parts[b].track), a, int(b))
        for a, part in enumerate(parts)
        for b in range(*np.searchsorted(starts, part.track.time_s[-1] + np.array([0, BRIEF_GAP_S]), "right"))
    ]
    head_of_tail = {index: index for index in chains}
    for cost, a, b in sorted(pairs):
        if cost < 2.2 * SAME_CLOTHES and a in head_of_tail and b in chains:
            head = head_of_tail.pop(a)
            chains[head] += chains.pop(b)
            head_of_tail |= {tail: head for tail, start in head_of_tail.items() if start == b}

    people: list[tuple[Array, list[Appearance]]] = []
    for chain in chains.values():
        own = _clothes(chain)
        free = [person for person in people if person[1][-1].track.time_s[-1] < chain[0].track.time_s[0]]
        match = min(free, key=lambda person: clothes_distance(person[0], own), default=None)
        if match is not None and clothes_distance(match[0], own) < SAME_CLOTHES:
            match[1].extend(chain)
        else:
            people.append((own, chain))
    tracks = sorted((_joined(chain) for _, chain in people), key=lambda track: -prominence(track, centre))
    return [replace(track, person=number) for number, track in enumerate(tracks, 1)]


def log_colours(colours: Array) -> Array:
    return np.log(colours + 25.0)


def _clothes(chain: Sequence[Appearance]) -> Array:
    return known_mean(log_colours(np.concatenate([part.colours for part in chain])), 0)


def clothes_distance(a: Array, b: Array) -> float:
    """Between two sets of log colours. Hue counts more than brightness, which changes with the light."""
    difference = (a - b)[np.isfinite(a + b).all(1)]
    if not len(difference):
        return SAME_CLOTHES
    brightness = difference.mean(1, keepdims=True)
    per_patch = 0.6 * np.abs(brightness[:, 0]) + 2 * np.linalg.norm(difference - brightness, axis=1)
    return float(np.sqrt(np.mean(per_patch**2)))


def _motion_cost(before: Track, after: Track) -> float:
    """How far `after` starts from where `before` was heading, as a share of what could be expected."""
    recent = before.take(before.time_s >= before.time_s[-1] - 0.5)
    path, gap_s = recent.xy[:, SHOULDERS].mean(1), after.time_s[0] - before.time_s[-1]
    expected = path[-1] + (path[-1] - path[0]) / (np.ptp(recent.time_s) + 0.1) * gap_s
    size, new_size = np.median(body_size(recent.xy)), np.median(body_size(after.xy[:5]))
    moved = np.linalg.norm(after.xy[0, SHOULDERS].mean(0) - expected) / (size * (0.7 + gap_s))
    return float(moved + abs(np.log(new_size / size)))


def _joined(chain: Sequence[Appearance]) -> Track:
    return Track(
        **{name: np.concatenate([getattr(part.track, name) for part in chain]) for name in TRACK_ARRAYS}, person=0
    )


def prominence(track: Track, centre: Array) -> float:
    """The main worker is long in view, large in the picture, near its middle, and uses their hands."""
    size = float(np.median(body_size(track.xy)))
    hands = (track.xy[:, _WRISTS] - track.xy[:, SHOULDERS]) / size
    seen = track.visibility[:, _WRISTS, None]
    mean = (hands * seen).sum(0) / (seen.sum(0) + 1e-6)
    activity = float(np.mean(np.linalg.norm((hands - mean) * seen, axis=-1)))
    aside = float(np.median(np.abs(track.xy[:, SHOULDERS, 0].mean(1) / centre[0] - 1)))
    return float(durations_s(track.time_s).sum()) * size * (0.1 + min(activity, 0.2)) / (1 + (2.5 * aside) ** 2)
