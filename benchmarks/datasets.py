"""The public data sets' test subjects, and running a method on them."""

from functools import cache

from ergoscope.activity.interface import Options
from ergoscope.activity.splits import folds
from ergoscope.api.evaluation import run_fold
from ergoscope.api.learning import training_examples

TEST_SUBJECTS = {
    "uw_iom": "13 14 15 16",
    "utd_mhad": "s2 s4 s6 s8",
    "daily_sports": "p5 p6",
    "50salads/split1": "03 06 14 19 22",
    "50salads/split2": "07 11 16 20 25",
    "50salads/split3": "02 10 13 17 26",
    "50salads/split4": "01 05 09 18 27",
    "50salads/split5": "04 15 21 23 24",
}
"""Defaults were chosen without these people, except those of 50 Salads' first split. `hapt` tests on its last six."""


@cache
def examples_of(folder):
    return training_examples(folder, None, Options())[0]


def fold_of(data, name):
    examples = examples_of(data / name)
    subjects = TEST_SUBJECTS[name].split() if name in TEST_SUBJECTS else sorted({one.subject for one in examples})[-6:]
    return next(folds(examples, "kfold", subjects, 0))


def run(fold, **options):
    """The scores, the outcomes and the model."""
    classes = sorted({segment.label for one in (*fold.train, *fold.test) for segment in one.labels})
    return run_fold(fold, Options(**options), classes, [label for label in classes if label == "background"])
