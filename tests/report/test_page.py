import re

import numpy as np

import ergoscope
from ergoscope.report.charts import TimeAxis


def test_the_demo_says_it_is_simulated_and_needs_no_network(demo_study):
    page = (demo_study / "report.html").read_text("utf-8")
    assert "<b>Simulated.</b>" in page
    assert not re.search(r'(src|href)="(?!data:)|https?://|<script', page)


def test_users_text_stays_text(demo_study, tmp_path):
    (tmp_path / "task.toml").write_text('[job]\nname = "<script>alert(1)</script>"')
    ergoscope.analyze(demo_study / "skeleton.parquet", tmp_path / "s", task=tmp_path / "task.toml")
    page = (tmp_path / "s" / "report.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_a_chart_of_a_whole_shift_keeps_a_one_frame_peak():
    time_s, score = np.arange(864_000) / 30, np.ones(864_000)
    score[500_001] = 11
    assert [bar[2] for bar in TimeAxis(28_800).bars(time_s, score)] == [1, 11, 1]
