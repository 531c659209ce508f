import numpy as np
import pytest

from ergoscope.assessments.methods import owas, rula
from ergoscope.assessments.methods.reba import REBA
from ergoscope.assessments.methods.reba import scoring as reba
from tests.assessments import published

MONOTONE = {f"{n}_TABLE_{x}": getattr(m, f"TABLE_{x}") for n, m in (("REBA", reba), ("RULA", rula)) for x in "ABC"}
TABLES = MONOTONE | {"OWAS_ACTION_CATEGORY": owas.TABLE}


def cells(name):
    return TABLES[name][(slice(1, None),) * TABLES[name].ndim]


@pytest.mark.parametrize("name", TABLES)
def test_every_cell_matches_the_published_table(name):
    shape, printed = getattr(published, name)
    np.testing.assert_array_equal(cells(name), np.array(printed.split(), int).reshape(shape))


@pytest.mark.parametrize("name", MONOTONE)
def test_tables_never_fall_so_their_extremes_bound_the_result(name):
    assert all((np.diff(cells(name), axis=axis) >= 0).all() for axis in range(TABLES[name].ndim))


@pytest.mark.parametrize(("parts", "totals"), published.REBA_EXAMPLES)
def test_worked_reba_examples(parts, totals):
    assert tuple(reba.combine(dict(zip(published.REBA_PARTS, parts))).values()) == totals


def test_the_worked_rula_example_of_ergoplus():
    arm = {"upper_arm": 3, "lower_arm": 2, "wrist": 3, "wrist_twist": 1, "muscle": 0, "force": 3}
    body = {"neck": 1, "trunk": 3, "legs": 1, "body_muscle": 0, "body_force": 3}
    assert list(rula.combine(arm | body).values()) == [4, 7, 3, 6, 7]


def test_partly_worked_examples():
    assert reba.TABLE_C[5, reba.TABLE_B[2, 1, 2] + 1] == 4
    assert rula.TABLE_C[4 + 1, 4 + 1] == 6


def test_action_levels():
    assert [REBA.level(score).severity for score in (1, 2, 3, 4, 7, 8, 10, 11, 15)] == [0, 1, 1, 2, 2, 3, 3, 4, 4]
    assert [rula.METHOD.level(score).first for score in range(1, 8)] == [1, 1, 3, 3, 5, 5, 7]
