"""aeon's MiniRocket and a random forest, in their own environment: `minirocket.py IN.npz OUT.npz`.

Numba compiles on a few windows first, so the times are those of a warm run.
"""

import sys
import time

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier
from sklearn.ensemble import RandomForestClassifier


def summary(windows):
    spectrum = np.abs(np.fft.rfft(windows))[..., 1:9]
    return np.concatenate(
        [np.percentile(windows, [0, 25, 50, 75, 100], 2).transpose(1, 2, 0), windows.std(2, keepdims=True), spectrum], 2
    ).reshape(len(windows), -1)


data, found = np.load(sys.argv[1]), {}
train, truth, test = data["train"], data["truth"], data["test"]
MiniRocketClassifier(n_jobs=-1).fit(train[:8], np.arange(8) % 2).predict(test[:2])
for name, model, prepare in (
    ("MiniRocket", MiniRocketClassifier(random_state=0, n_jobs=-1), np.asarray),
    ("Forest", RandomForestClassifier(300, random_state=0, n_jobs=-1), summary),
):
    started = time.perf_counter()
    model.fit(prepare(train), truth)
    found[name] = np.concatenate([model.predict(prepare(part)) for part in np.array_split(test, 1 + len(test) // 4000)])
    found[f"{name} seconds"] = time.perf_counter() - started
np.savez(sys.argv[2], **found)
