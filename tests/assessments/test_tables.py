import csv
import json

import numpy as np
import pytest
from ergoscope.risk.levels import level_of

from ergoscope.risk import owas, reba, rula

MONOTONE = {f"{m.__name__[-4:]}_table_{x.lower()}": getattr(m, f"TABLE_{x}") for m in (reba, rula) for x in "ABC"}
TABLES = MONOTONE | {"owas_action_category": owas.TABLE}


@pytest.mark.parametrize("name", TABLES)
def test_every_cell_matches_the_published_table(shared, name):
    header, *rows = csv.reader((shared / "methods" / f"{name}.csv").read_text().splitlines())
    keys = header.index("value")
    assert len(rows) == np.count_nonzero(TABLES[name])
    assert [TABLES[name][tuple(map(int, row[:keys]))] for row in rows] == [int(row[keys]) for row in rows]


@pytest.mark.parametrize("name", MONOTONE)
def test_tables_never_fall_so_their_extremes_bound_the_result(name):
    cells = TABLES[name][(slice(1, None),) * TABLES[name].ndim]
    assert all((np.diff(cells, axis=axis) >= 0).all() for axis in range(cells.ndim))


def test_worked_examples(shared):
    examples = json.loads((shared / "methods" / "worked_examples.json").read_text())
    examples = {e["id"]: e for e in (examples if isinstance(examples, list) else examples["examples"])}
    for name in ("reba_paper", "reba_ergoplus", "reba_rs9000_left", "reba_rs9000_right"):
        totals = reba.combine(examples[name]["inputs"])
        assert {key or "reba": value for key, value in totals.items()} == examples[name]["expected"]
    given, expected = (examples["rula_ergoplus"][key] for key in ("inputs", "expected"))
    groups = {"muscle": "muscle_a", "force": "force_a", "body_muscle": "muscle_b", "body_force": "force_b"}
    totals = rula.combine(given | {ours: given[theirs] for ours, theirs in groups.items()})
    assert list(totals.values()) == list(expected.values())
    given, expected = (examples["reba_thesis_part"][key] for key in ("inputs", "expected"))
    table_b = reba.TABLE_B[given["upper_arm"], given["lower_arm"], given["wrist"]]
    assert reba.TABLE_C[given["score_a"], table_b + given["coupling"]] == expected["score_c"]
    given, expected = (examples["rula_thesis_part"][key] for key in ("inputs", "expected"))
    sums = (sum(given[f"{part}_{group}"] for part in ("table", "muscle", "force")) for group in "ab")
    assert rula.TABLE_C[tuple(sums)] == expected["rula"]


def test_action_levels():
    assert [level_of("reba", score).severity for score in (1, 2, 3, 4, 7, 8, 10, 11, 15)] == [0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert [level_of("rula", score).first for score in range(1, 8)] == [1, 1, 3, 3, 5, 5, 7]
