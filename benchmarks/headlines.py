"""How far a job's REBA score moves when the worker is partly hidden, and how often its likely range holds the truth."""

import tempfile
from pathlib import Path

import numpy as np

import ergoscope
from benchmarks.alterations import ALTERATIONS, write_altered
from benchmarks.common import row, run_parts
from benchmarks.video_accuracy import findings, ours
from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.posture.bounds import ASSUMED, HIGH, LOW
from ergoscope.pose.pose3d import estimate_3d
from training.motion_bank import read_corpus
from training.simulated_tracks import CENTRE, filmed
from training.work_motion import work_take

LOAD_KG = 12


def headline(skeleton, load_kg=LOAD_KG):
    """The score and its likely range."""
    scores = REBA.scores(findings(skeleton).supposing({"load": load_kg}))
    return [int(scores.line("reba", bound).max()) for bound in (ASSUMED, LOW, HIGH)]


def altered(data):
    """The clean clip's score stands in for the truth."""
    row("Clip", "No load", f"{LOAD_KG} kg", *ALTERATIONS)
    close, held, widths = [], [], []
    for clip in sorted((data / "comfi/video").glob("*.mp4")):
        clean = ours(clip)
        unloaded, (score, _, _) = headline(clean.worker, 0), headline(clean.worker)
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder) / f"{number}.mp4" for number in range(len(ALTERATIONS))]
            track = clean.footage.tracks[0]
            found = [headline(ours(write_altered(clip, track, *pair)).worker) for pair in zip(ALTERATIONS, paths)]
        close += [-1 <= own - score <= 2 for own, _, _ in found]
        held += [low <= score <= high for _, low, high in found]
        widths.append(unloaded[2] - unloaded[1])
        row(clip.stem, "{} ({}–{})".format(*unloaded), score, *("{} ({}–{})".format(*own) for own in found))
    row("% from one below to two above", 100 * float(np.mean(close)))
    row("% of ranges that hold the clean score", 100 * float(np.mean(held)))
    row("Median width of the clean range", float(np.median(widths)))


def simulated(data):
    rng = np.random.default_rng(7)
    held_out = [take.take(slice(0, 900, 2)) for take in read_corpus(data / "mocap_corpus", held_out=True)]
    generated = [work_take(rng).take(slice(0, None, 2)) for _ in range(150)]
    row("Simulated cameras", "Takes", "% in the range", "% above it", "Median width")
    for title, takes in (("Held-out subjects", held_out), ("Generated work postures", generated)):
        filmings = [filmed(rng, take, rng.uniform(0, 360), rng.uniform(0, 25)) for take in takes]
        _, low, high = np.array([headline(estimate_3d(track, CENTRE)) for track, _ in filmings]).T
        truth = np.array([headline(skeleton)[0] for _, skeleton in filmings])
        shares = (100 * float(np.mean(cases)) for cases in ((low <= truth) & (truth <= high), truth > high))
        row(title, len(takes), *shares, float(np.median(high - low)))


def ranking(data):
    with tempfile.TemporaryDirectory() as folder:
        for job in ergoscope.batch(data / "comfi/video", Path(folder) / "plant")["jobs"]:
            row(job["rank"], job["job"], job["high_or_worse_min_per_day"], job["medium_or_worse_min_per_day"])


if __name__ == "__main__":
    run_parts(__doc__, altered, simulated, ranking)
