import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ergoscope import InputError, timeline_metrics

FRAMES = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30)


def table(*rows):
    return pl.DataFrame(rows, ["recording", "start_s", "end_s", "label"][-len(rows[0]) :], orient="row")


@pytest.mark.parametrize(
    ("name", "background", "expected"),
    [
        ("ed", 0, [64.7, 59.8, 68.0, 63.9, 52.6]),
        ("ed", None, [64.7, 50.3, 58.8, 54.9, 43.9]),
        ("dilated", [0], [59.3, 43.1, 52.2, 47.6, 37.4]),
    ],
)
def test_the_published_figures_from_frames_and_from_tables(shared, name, background, expected):
    rows = pl.read_csv(shared / f"data/50salads/published_predictions/50salads_mid_{name}_tcn.csv")
    rows = rows.rename({"video": "recording", "start_frame": "start_s", "end_frame": "end_s", "class_id": "label"})
    figures = []
    for split in rows.partition_by("split"):
        tables = split.partition_by("kind")
        frames = [
            [np.repeat(own["label"], own["end_s"] - own["start_s"]) for own in kind.partition_by("recording")]
            for kind in tables
        ]
        figures.append(timeline_metrics(*frames, background))
        assert timeline_metrics(*tables, background) == pytest.approx(figures[-1])
    assert pl.DataFrame(figures).mean().row(0) == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize(
    ("truth", "predicted", "background", "expected"),
    [
        ("aaaabbbb", "aababbbb", None, [87.5, 50, 66.7, 66.7, 66.7]),
        ("aaaaabbbbb", "abbbbbbbbb", None, [60, 100, 100, 50, 50]),
        ("xxaaxxbb", "xxaaaabb", "x", [75, 100, 100, 100, 100]),
        ("xxaaxxbb", "xxaaaabb", None, [75, 75, 85.7, 85.7, 85.7]),
        (["a", None, "b", "b"], ["a", "b", "b", None], None, [66.7, 100, 100, 100, 100]),
    ],
)
def test_by_hand(truth, predicted, background, expected):
    scores = timeline_metrics(list(truth), np.array(list(predicted)), background)
    assert list(scores) == ["accuracy", "edit", "f1_10", "f1_25", "f1_50"]
    assert list(scores.values()) == pytest.approx(expected, abs=0.05)


def test_recordings_count_alike_whatever_their_length():
    assert timeline_metrics([[1] * 9, [1]], [[1.0] * 9, [2]])["accuracy"] == 50


def test_tables_of_any_kind_leave_unlabelled_time_out(tmp_path):
    truth, found = table((0, 2, "Lift"), (4, 6, "carry")), table(("a", 0, 5, "lift"), ("a", 5, 9, "carry"))
    truth.write_csv(tmp_path / "labels.csv")
    for given_truth in (truth, pd.DataFrame(truth.to_dict(as_series=False)), str(tmp_path / "labels.csv")):
        assert list(timeline_metrics(given_truth, found).values()) == [75, 100, 100, 100, 100]
    assert timeline_metrics(truth, found.clear())["accuracy"] == 0


@given(FRAMES)
def test_the_form_of_the_labels_changes_nothing(frames):
    truth, found = np.array(frames).T
    scores = timeline_metrics(truth, found, 0)
    assert 0 <= scores["f1_50"] <= scores["f1_25"] <= scores["f1_10"] <= 100
    assert set(timeline_metrics(truth, truth).values()) == {100}
    names = np.array(["background", "z", "y", "other"])
    assert timeline_metrics(names[truth], pd.Series(names[found])) == scores
    tables = (table(*((n / 10, (n + 1) / 10, int(label)) for n, label in enumerate(row))) for row in (truth, found))
    assert timeline_metrics(*tables, 0) == pytest.approx(scores)


@pytest.mark.parametrize(
    ("truth", "predicted", "message"),
    [
        ([1, 2], [1], "2 true frames and 1 predicted"),
        ([[1], [2]], [[1]], "2 recordings"),
        ([], [], "no labelled frame"),
        (None, [1], "a label per frame"),
        ([[1]], [[[0.2, 0.8]]], "probabilities"),
        (np.ones((5, 1)), np.ones((5, 1)), "Flatten"),
        ([1], table((0, 1, "a")), "one form"),
        (table(("a", 0, 1, "x")), table(("b", 0, 1, "x")), "predicted has the recording “b”"),
        (table((0, 2, "x"), (1, 3, "y")), table((0, 1, "x")), "overlap"),
        (table((0, 1, "x")), table((0, 1, "x")).drop("label"), "needs start_s"),
        (table((0, 1e12, "x")), table((0, 1, "x")), "seconds"),
    ],
)
def test_bad_input(truth, predicted, message):
    with pytest.raises(InputError, match=message):
        timeline_metrics(truth, predicted)


def test_lists_of_segments_are_scored_as_segments():
    truth, found = [(0, 2, "a"), (2, 4, "b")], [(0, 2.01, "a"), (2.01, 4, "b")]
    expected = timeline_metrics(table(*truth), table((0.0, 2.01, "a"), (2.01, 4.0, "b")))
    assert timeline_metrics(truth, found) == timeline_metrics(table(*truth), found) == expected
    assert expected["accuracy"] == 99.5 and timeline_metrics(truth, [])["accuracy"] == 0


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (np.eye(3)[[0, 1, 2, 2]], "argmax"),
        (np.eye(3)[[0, 1, 2, 2]].T, "argmax"),
        (np.eye(3, dtype=int)[[0, 1, 2, 2]].tolist(), "argmax"),
        (np.array([[0.2, 0.8], [0.6, 0.4]]), "argmax"),
        ([0.2, 0.9], "argmax"),
        ([(0, 2, 1), (2, 4, 2)], "as strings"),
        ([[(0, 2, "a")], [(0, 2, "b")]], "as a table"),
    ],
)
def test_what_is_ambiguous_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        timeline_metrics(labels, labels)
