"""Dividing a data set into training and test recordings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ergoscope.data.errors import InputError
from ergoscope.data.example import Example
from ergoscope.data.timeline import Timeline

SPLITS = {
    "kfold": "five folds of subjects",
    "loso": "each subject left out in turn",
    "half": "random halves of overlapping windows of the same people; this leaks, and flatters any method",
    "time": "the first 70% of each subject's time in each class trains, and the rest tests",
    "pamap2": "the PAMAP2 protocol: subject 106 tests, 105 is held back, and 5.12 s windows are judged every second",
}


class Fold(NamedTuple):
    name: str
    train: list[Example]
    test: list[Example]


def folds(examples: Sequence[Example], split: str, test_subjects: Sequence[str], seed: int) -> Iterator[Fold]:
    subjects = sorted({example.subject for example in examples})
    held_back = []
    if split == "pamap2":
        test_subjects, held_back = ([s for s in subjects if s.endswith(number)] for number in ("106", "105"))
    if split in ("half", "time") and not test_subjects:
        yield (_halves if split == "half" else _by_time)(examples, np.random.default_rng(seed))
        return
    named = [s for s in subjects if s.casefold().lstrip("0") in {one.casefold().lstrip("0") for one in test_subjects}]
    if len(named) < len(set(test_subjects)) or (split == "pamap2" and not named):
        raise InputError(f"The subjects are {', '.join(subjects)}, not {', '.join(test_subjects) or '106'}.")
    if len(subjects) < 2 or len(named) == len(subjects):
        raise InputError(
            "No subject is left to train on. Add people, or use --split time, which tests on the same ones."
        )
    count = len(subjects) if split == "loso" else min(5, len(subjects))
    for group in [named] if named else [subjects[index::count] for index in range(count)]:
        train = [example for example in examples if example.subject not in (*group, *held_back)]
        yield Fold(", ".join(group), train, [example for example in examples if example.subject in group])


def _halves(examples: Sequence[Example], rng: np.random.Generator) -> Fold:
    """Tao et al. shuffle windows of 1.28 s that overlap by 75%, and so does this."""
    pieces = [piece for example in examples for piece in lone_windows(example, 1.28, 0.32)]
    order = rng.permutation(len(pieces))
    return Fold("half", [pieces[index] for index in order[::2]], [pieces[index] for index in order[1::2]])


def _by_time(examples: Sequence[Example], _: np.random.Generator) -> Fold:
    """Long bouts are cut within themselves. Other recordings are cut once, or taken whole if they are clips."""
    train, test = [], []
    clips: dict[tuple[str, str], list[Example]] = {}
    for example in examples:
        start_s, end_s = example.span_s
        if np.median([segment.end_s - segment.start_s for segment in example.labels] or [0]) >= 60:
            cuts = [(s, s.start_s + 5 * round(0.7 * (s.end_s - s.start_s) / 5)) for s in example.labels]
            train.append(replace(example, labels=Timeline(tuple(s._replace(end_s=cut_s) for s, cut_s in cuts))))
            test += [example.cut(cut_s, segment.end_s) for segment, cut_s in cuts]
        elif len(example.labels) == 1:
            clips.setdefault((example.subject, example.labels.labels[0]), []).append(example)
        else:
            cut_s = start_s + 0.7 * (end_s - start_s)
            train.append(example.cut(start_s, cut_s))
            test.append(example.cut(cut_s, end_s))
    for alike in clips.values():
        train += alike[: round(0.7 * len(alike))]
        test += alike[round(0.7 * len(alike)) :]
    return Fold("time", train, test)


def lone_windows(example: Example, length_s: float, hop_s: float) -> list[Example]:
    """Each window that lies within one label, as a recording of its own."""
    starts = (at for s in example.labels for at in np.arange(s.start_s, s.end_s - length_s + 1e-6, hop_s))
    return [example.cut(float(start_s), float(start_s) + length_s) for start_s in starts]
