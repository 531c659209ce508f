"""What a user needs to know of a sensor network: which nodes to buy, what they send, and what failures cost."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from ergoscope.activity.evaluation import Scores
from ergoscope.activity.interface import UNKNOWN, classes_at
from ergoscope.activity.model import Model
from ergoscope.activity.sparse.base_station import BaseStation
from ergoscope.activity.sparse.method import transmissions
from ergoscope.activity.sparse.node import candidates
from ergoscope.data import progress
from ergoscope.data.example import Example

RAW_BYTES_PER_VALUE = 2
PACKET_LOSSES = (0.1, 0.3, 0.5)
_MOST_SUBSETS = 12


def network_tables(model: Model, test: Sequence[Example], seed: int) -> dict[str, list[Scores]]:
    """On continuous streams. Precision is the share of labelled answers that are right; recall, of labelled time."""
    station, sensors, rng = (
        BaseStation(model.trained),
        list(model.trained.settings["nodes"]),
        np.random.default_rng(seed),
    )
    sent = [transmissions(model.trained, model.fitted_to(example)) for example in test]

    def judge(heard: Sequence[Mapping[str, bytes]]) -> Scores:
        counts = np.zeros(3)
        for example, own in zip(test, heard):
            edges_s, found, _ = station.timeline(own, *example.span_s)
            truth = classes_at(example, model.classes, (edges_s[1:] + edges_s[:-1]) / 2)
            counts += (
                np.diff(edges_s)
                * (truth != UNKNOWN)
                @ np.column_stack([found == truth, found != UNKNOWN, truth != UNKNOWN])
            )
        return {"precision": 100 * counts[0] / max(counts[1], 1e-9), "recall": 100 * counts[0] / max(counts[2], 1e-9)}

    def using(subset: Sequence[str]) -> Scores:
        progress.report("Trying sets of sensors", 0)
        return {"sensors": " + ".join(subset) or "the one"} | judge(
            [{k: v for k, v in own.items() if k in subset} for own in sent]
        )

    def lossy(share: float) -> list[dict[str, bytes]]:
        messages = [{sensor: station.read(sensor, data) for sensor, data in own.items()} for own in sent]
        return [
            {sensor: rows[rng.random(len(rows)) >= share].tobytes() for sensor, rows in own.items()} for own in messages
        ]

    subsets = [using(sensors)]
    best: list[Scores] = []
    for size in range(1, min(4, len(sensors))):
        # With many nodes, only the sets that extend the best smaller one are tried.
        wanted = list(combinations(sensors, size))
        wanted = (
            wanted
            if len(wanted) <= _MOST_SUBSETS or not best
            else [one for one in wanted if set(best[-1]["sensors"].split(" + ")) <= set(one)]
        )
        rows = [using(subset) for subset in wanted]
        subsets += rows
        best.append(max(rows, key=lambda row: row["recall"]))

    tried = sum(len(candidates(*example.span_s, model.trained.settings)[0]) for example in test)
    radio = []
    for sensor in sensors:
        data = b"".join(own.get(sensor, b"") for own in sent)
        raw = RAW_BYTES_PER_VALUE * sum(
            len(one.imu) * len(model.trained.settings["nodes"][sensor]) for one in test if one.imu
        )
        radio.append(
            {
                "node": sensor or "the one",
                "transmits_%": 100 * len(station.read(sensor, data)) / max(tried, 1),
                "bytes_sent": len(data),
                "raw_bytes": raw,
                "times_fewer": raw / max(len(data), 1),
            }
        )
    failures = [
        using([other for other in sensors if other != sensor]) | {"sensors": f"without {sensor}"}
        for sensor in sensors
        if len(sensors) > 1
    ]
    failures += [{"sensors": f"{share:.0%} of packets lost"} | judge(lossy(share)) for share in PACKET_LOSSES]
    tables = {
        "Best one, two and three positions": best,
        "Sets of sensors": subsets,
        "Failures": failures,
        "Radio": radio,
    }
    return {title: rows for title, rows in tables.items() if rows}
