"""The default method.

Each input gets a classifier of its own, so losing one stream leaves exactly the model that the others would have made.
The labels decide its kind: windows for short clips and long bouts, a network over time for the steps of a job.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ergoscope.activity.decoding import class_offsets, successions, transitions, viterbi
from ergoscope.activity.default import sequences, windows
from ergoscope.activity.default.novelty import fit_novelty, novelty_scores
from ergoscope.activity.interface import (
    NOVEL,
    UNKNOWN,
    Options,
    Prediction,
    Trained,
    are_clips,
    durations_by_class,
    layout,
    sample_step_s,
    softmax,
    steps,
)
from ergoscope.activity.metrics import segments_of
from ergoscope.data.arrays import Array, known_mean
from ergoscope.data.example import Example
from ergoscope.data.series import window_mean

BOUT_S = 60.0
"""Labels that usually last longer are bouts of an activity, not steps of a job."""
_TRANSITION_SMOOTHINGS = (0.05, 1.0)
"""A recording is decoded as following the usual order of steps and as following none, and the better fit is kept."""
_STEP_WEIGHT = 0.45
_BRIEF_S, _WAIT_RATIO = 10.0, 4.0
"""A step that never took longer than this, and now takes so many times its longest, is a wait."""


def _plan(examples: Sequence[Example], durations: list[Array]) -> dict[str, Any]:
    every = np.concatenate(durations)
    if are_clips(examples):
        return {
            "mode": "clips",
            "window_s": float(np.median(every)),
            "hop_s": float(np.median(every)) / 6,
            "whole_s": 2 * float(every.max()),
        }
    if np.median(every) >= BOUT_S:
        return {
            "mode": "bouts",
            "window_s": windows.BOUT_WINDOW_S,
            "hop_s": 1.25,
            "whole_s": 1.3 * windows.BOUT_WINDOW_S,
        }
    sample_s = sample_step_s(examples)
    wanted_s = np.clip(np.percentile([np.median(own) for own in durations], 15) / 8, 0.05, 0.5)
    job_s = float(np.median([sum(s.end_s - s.start_s for s in one.labels) for one in examples]))
    return {"mode": "sequences", "hop_s": sample_s * max(1, round(wanted_s / sample_s)), "whole_s": 0, "job_s": job_s}


def fit(examples: Sequence[Example], classes: Sequence[str], options: Options) -> Trained:
    durations = durations_by_class(examples, classes)
    settings: dict[str, Any] = _plan(examples, durations) | {"inputs": layout(examples), "epochs": options.epochs}
    trained = Trained(settings, {"successions": successions(examples, classes)})
    trained.tensors["mean_s"] = np.array([own.mean() for own in durations])
    trained.tensors["shares"] = np.array([own.sum() for own in durations]) / np.concatenate(durations).sum()
    trained.tensors["longest_s"] = np.array([own.max() if len(own) >= 5 else np.inf for own in durations])
    learner = sequences if settings["mode"] == "sequences" else windows
    for name in settings["inputs"]:
        rng = np.random.default_rng(options.seed)
        classifier, rows, subjects = learner.fit(
            [one for one in examples if name in one.timed], classes, name, settings, rng
        )
        trained.put(name, classifier.tensors)
        trained.put(f"{name} novelty", fit_novelty(rows, subjects, rng))
    return trained


def predict(trained: Trained, example: Example) -> Prediction:
    settings, tensors = trained.settings, trained.tensors
    whole = np.ptp(example.span_s) <= settings["whole_s"]
    edges_s = np.array(example.span_s) if whole else steps(example, settings["hop_s"])[0]
    learner = sequences if settings["mode"] == "sequences" else windows
    votes, novelty = [], []
    for name in settings["inputs"]:
        if name in example.timed:
            logits, rows = learner.logits(Trained(tensors=trained.get(name)), example, name, settings, edges_s)
            votes.append(np.log(softmax(logits) + 1e-4))
            novelty.append(
                np.where(np.isnan(logits[:, 0]), np.nan, novelty_scores(trained.get(f"{name} novelty"), rows))
            )
    voters = np.isfinite(np.array(votes)[..., :1]).sum(0)
    # Streams see the same movement, so their votes are not independent, and add up more slowly than if they were.
    evidence = np.nansum(votes, axis=0) / np.sqrt(voters.clip(1))
    # A window across a change of activity is unlike either, so the novelty must outlast a window.
    reach_s = 1.2 * settings.get("window_s", 1.25)
    novel_share = window_mean(known_mean(np.array(novelty), 0) > 1, edges_s[:-1], reach_s, reach_s)
    working = (voters[:, 0] > 0) & (novel_share <= 0.5)
    if settings["mode"] == "sequences" and working.sum() * settings["hop_s"] >= settings["job_s"] / 2:
        evidence = evidence + class_offsets(evidence[working], tensors["shares"])

    # Neighbouring windows share most of their samples, so each counts for a part.
    weight = _STEP_WEIGHT if settings["mode"] == "sequences" else settings["hop_s"] / settings["window_s"]
    chains = (
        transitions(tensors["successions"], tensors["mean_s"] / settings["hop_s"], smoothing)
        for smoothing in _TRANSITION_SMOOTHINGS
    )
    path = max((viterbi(weight * evidence, chain) for chain in chains), key=lambda found: found[1])[0]
    confidence = softmax(evidence)[np.arange(len(path)), path]

    for label, first, stop in zip(*segments_of(path)):
        longest_s = tensors["longest_s"][label]
        if (
            longest_s < _BRIEF_S
            and edges_s[stop] - edges_s[first] > max(_BRIEF_S, _WAIT_RATIO * longest_s)
            and settings["mode"] != "clips"
        ):
            path[first:stop] = NOVEL
    confidence = np.where(novel_share > 0.5, novel_share, confidence)
    return Prediction(
        edges_s, np.where(voters[:, 0] == 0, UNKNOWN, np.where(novel_share > 0.5, NOVEL, path)), confidence
    )
