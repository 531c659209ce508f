"""Finding lifts and lowers in a skeleton. The load is not seen, so these are proposals for an assessor to confirm."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ergoscope.data.arrays import norm
from ergoscope.data.series import cover, gap_after, nearest, runs, window_mean
from ergoscope.data.skeleton import JOINT, SEEN, SIDES, Skeleton
from ergoscope.risk.cycles import swings
from ergoscope.risk.hands import BOTH, Hands, Place
from ergoscope.risk.posture import Posture

LEAST_TRAVEL_M, SHORTEST_S, LONGEST_S = 0.2, 0.25, 8.0
_TURN_M, _SETTLED_M, _HIGH_M = 0.12, 0.03, 1.45
_LOW_M, _GRIPPING_S = 0.55, 0.3
"""A hand that pauses this low may pick up what it then carries at arm's length, where nothing shows it."""
_FASTEST_M_S, _CLEARLY_SEEN, _NEARBY_S = 0.76, 0.75, 4.0


class Lift(NamedTuple):
    start_s: float
    end_s: float
    origin: Place
    destination: Place
    outside: tuple[str, ...]
    """Why the lifting equation may not apply."""
    hidden: tuple[str, ...]
    """What its measurements rest on that was not seen."""
    pauses: bool
    """Whether the hands linger at the destination, which suggests control there."""
    hangs: bool
    """Whether it ends with the arms down, so that the posture cannot show when the load is let go."""

    @property
    def rises(self) -> bool:
        return self.destination.vertical_m > self.origin.vertical_m


class LiftFinder:
    def __init__(self, skeleton: Skeleton, posture: Posture) -> None:
        self._skeleton, self._posture, self.hands = skeleton, posture, Hands(skeleton, posture)
        self._time_s, self._gaps = skeleton.time_s, gap_after(skeleton.time_s)

    @cached_property
    def found(self) -> list[Lift]:
        """Two-handed ones, and in the rest of the time one-handed ones, in order."""
        lifts: list[Lift] = []
        taken = np.zeros(len(self._time_s), bool)
        for hand in (BOTH, 0, 1):
            moves = [move for move in self._moves(hand) if taken[move[0] : move[1] + 1].mean() < 0.3]
            kept = self._loaded(hand, moves)
            lifts += [self._lift(hand, *move) for move in kept]
            firsts, lasts = np.array(kept, int).reshape(-1, 2).T
            taken |= cover(firsts, lasts + 1, len(taken))
        return sorted(lifts)

    def between(self, start_s: float, end_s: float) -> Lift | None:
        """One that the assessor has marked. None if the hands have no estimate at its ends."""
        first, last = nearest(self._time_s, np.array([start_s, end_s])).tolist()
        travel = np.abs(np.nan_to_num(self.hands.height[:BOTH, last] - self.hands.height[:BOTH, first]))
        hand = BOTH if self.hands.together[first : last + 1].mean() > 0.5 else int(travel.argmax())
        known = np.isfinite(self.hands.height[hand, [first, last]] + self.hands.feet[[first, last], 0]).all()
        return self._lift(hand, first, last)._replace(start_s=start_s, end_s=end_s) if known and last > first else None

    def _moves(self, hand: int) -> Iterator[tuple[int, int]]:
        """Frames between which a hand rises or falls far enough, without turning back or resting on the way."""
        height, time_s = self.hands.height[hand], self._time_s
        if hand != BOTH:
            # Only a hand that goes where the other does not, and reaches down on the way, can lift alone.
            alone = ~self.hands.together & self.hands.down[hand]
            near = np.searchsorted(time_s, time_s[alone][:, None] + [-LONGEST_S, LONGEST_S])
            height = np.where(cover(near[:, 0], near[:, 1], len(height)), height, np.nan)
        before, after = window_mean(height, time_s, 1, 0), window_mean(height, time_s, 0, 1)
        starts, stops = runs(np.abs(after - before) < _SETTLED_M * 2, time_s)
        rests = np.column_stack([starts, stops - 1])[time_s[stops - 1] - time_s[starts] > 0.5].ravel()
        for turns in swings(height, time_s, _TURN_M):
            inside = rests[(rests > turns.min(initial=len(height))) & (rests < turns.max(initial=0))]
            for a, b in pairwise(np.union1d(turns, inside).tolist()):
                if abs(height[b] - height[a]) >= LEAST_TRAVEL_M:
                    first = a + int(np.flatnonzero(np.abs(height[a:b] - height[a]) < _SETTLED_M)[-1])
                    yield first, first + int(np.argmax(np.abs(height[first : b + 1] - height[b]) < _SETTLED_M))

    def _loaded(self, hand: int, moves: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Those between two poses that could hold something, and rises from a low pause that follow no such move."""
        hands, kept = self.hands, list[tuple[int, int]]()
        height, down, holding = hands.height[hand], hands.down[hand], hands.down[hand] | hands.carrying[hand]
        for first, last in moves:
            span, ends = slice(first, last + 1), [first, last]
            if not self._could_be_one(hand, span):
                continue
            low = first if height[first] < height[last] else last
            reaches = down[low] or (hand == BOTH and height[ends].max() > _HIGH_M)
            if holding[ends].all() and holding[span].mean() > 0.7 and reaches:
                kept.append((first, last))
            elif low == first and down[low] and hands.away[hand, low] and self._grips(hand, low):
                set_down = kept and height[kept[-1][1]] < height[kept[-1][0]] and self._still(hand, kept[-1][1], low)
                kept += [] if set_down else [(first, last)]
        return kept

    def _could_be_one(self, hand: int, span: slice) -> bool:
        time_s, sitting = self._time_s[span], self._posture.sign["sitting"]
        around = slice(*np.searchsorted(self._time_s, [time_s[0] - 2, time_s[-1] + 2]))
        rising_from_a_seat = 0 < (sitting[around] == 1).mean() < 1
        together = self.hands.together[span]
        two_handed = together.mean() > 0.6 and together[self.hands.height[hand, span].argmin()]
        return bool(
            two_handed == (hand == BOTH)
            and SHORTEST_S < time_s[-1] - time_s[0] < LONGEST_S
            and not rising_from_a_seat
            and np.isfinite(self.hands.feet[span]).all()
        )

    def _grips(self, hand: int, frame: int) -> bool:
        """Whether the hand has paused low down before this frame."""
        start = np.searchsorted(self._time_s, self._time_s[frame] - _GRIPPING_S + 1e-6, "right") - 1
        return bool(self.hands.height[hand, frame] < _LOW_M and start >= 0 and self._still(hand, start, frame))

    def _still(self, hand: int, first: int, last: int) -> bool:
        return bool(np.ptp(self.hands.height[hand, min(first, last) : last + 1]) < 2 * _SETTLED_M)

    def _lift(self, hand: int, first: int, last: int) -> Lift:
        hands, sign, time_s, span = self.hands, self._posture.sign, self._time_s, slice(first, last + 1)
        speed = abs(hands.height[hand, last] - hands.height[hand, first]) / (time_s[last] - time_s[first])
        outside = {
            "one-handed": hand != BOTH,
            "bent sideways": np.abs(self._posture.angle["trunk_side_bend"][[first, last]]).max() > 25,
            "seated or kneeling": ((sign["sitting"][span] == 1) | (sign["kneeling"][span] == 1)).mean() > 0.5,
            "carried more than two steps": norm((hands.feet[last] - hands.feet[first])[:2]) > 1.5,
            "faster than 76 cm/s": speed > _FASTEST_M_S,
        }
        # The pose network is nearly sure of a hand just behind an edge, so only a clearly seen one counts.
        hidden = {
            "a hand": self._hidden("wrist", SIDES if hand == BOTH else [SIDES[hand]], span, _CLEARLY_SEEN),
            "the hips": self._hidden("hip", SIDES, span, _CLEARLY_SEEN) or self._gaps[first:last].any(),
            "a foot": self._hidden("ankle", SIDES, span, SEEN) or self._feet_hidden_nearby(span),
        }
        soon = slice(last, np.searchsorted(time_s, time_s[last] + 0.7))
        return Lift(
            round(float(time_s[first]), 2),
            round(float(time_s[last]), 2),
            hands.place(hand, first),
            hands.place(hand, last),
            tuple(words for words, holds in outside.items() if holds),
            tuple(words for words, holds in hidden.items() if holds),
            bool((norm(hands.grip[hand, soon] - hands.grip[hand, last]) < 0.08).all()),
            not (hands.carrying[hand, last] or hands.down[hand, last]),
        )

    def _feet_hidden_nearby(self, span: slice) -> bool:
        """What hides the feet stays where it is, also in the moments when the pose network thinks that it sees them."""
        time_s, feet = self._time_s, self.hands.feet
        around = slice(*np.searchsorted(time_s, [time_s[span][0] - _NEARBY_S, time_s[span][-1] + _NEARBY_S]))
        here = norm((feet[around] - feet[span.start])[:, :2]) < 0.5
        unseen = self._skeleton.confidence[around, [JOINT[f"{side}_ankle"] for side in SIDES]].min(1) < SEEN
        return bool(self._skeleton.from_camera and (unseen & here).sum() > 0.2 * here.sum())

    def _hidden(self, part: str, sides: Sequence[str], span: slice, on_camera: float) -> bool:
        """At either end, or for much of the way."""
        least = on_camera if self._skeleton.from_camera else SEEN
        unseen = self._skeleton.confidence[span, [JOINT[f"{side}_{part}"] for side in sides]].min(1) < least
        return bool(unseen[0] or unseen[-1] or unseen.mean() > 0.3)
