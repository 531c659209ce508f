import polars as pl
import pytest

import ergoscope


@pytest.fixture
def analyse(shared, tmp_path):
    def run(name, **options):
        summary = ergoscope.analyze(shared / "data" / name, tmp_path / "s", video=False, overwrite=True, **options)
        return summary, pl.read_csv(tmp_path / "s" / "frames.csv").filter(person=summary["source"]["person"])

    return run


@pytest.mark.parametrize(
    ("clip", "column", "expected"),
    [
        ("Hammering", "reba_activity_repeated", 1),
        ("StraightWalking", "reba_activity_repeated", 0),
        ("HammeringSat", "sitting", 1),
        ("Squatting", "sitting", 0),
    ],
)
def test_findings(analyse, clip, column, expected):
    summary, frames = analyse(f"comfi/video/{clip}.mp4")
    assert summary["scored_share"] >= 0.9
    assert frames[column].median() == frames[column].max() == expected


def test_a_hand_is_not_a_person(analyse):
    with pytest.raises(ergoscope.InputError, match="no person"):
        analyse("hard_videos/hand_only_bottles.mp4")


def test_the_seated_worker_comes_first_with_estimated_legs(analyse):
    _, worker = analyse("hard_videos/seated_two_people.mp4")
    _, bystander = analyse("hard_videos/seated_two_people.mp4", person=2)
    assert worker["legs_estimated"].mean() > 0.8
    assert bystander["person"].unique().to_list() == [2]


def test_rotated_and_variable_rate_copies_agree(analyse):
    peaks = [
        analyse(f"hard_videos/derived_{name}")[1]["left_knee_flexion_deg"].max()
        for name in ("hevc_rotated.mov", "vfr.mp4")
    ]
    assert peaks[0] == pytest.approx(peaks[1], abs=5)
    assert peaks[0] > 90
