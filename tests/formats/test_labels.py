import contextlib
import json

import numpy as np
import pytest

from ergoscope import InputError
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.formats.annotations import elan_document
from ergoscope.formats.label_files import LabelChoice, read_labels

EXPECTED = Timeline((Segment(1, 2.5, "lift"), Segment(2.5, 4, "place")))
_RANGES = [
    {"value": {"ranges": [{"start": a, "end": b}], "timelinelabels": [label]}}
    for a, b, label in ((3, 5, "lift"), (6, 8, "place"))
]
FILES = {
    "a.csv": "start_s,end_s,label\n1,2.5,lift\n2.5,4,place\n",
    "b.csv": "\ufeffLine 2\n\nAction;Start (s);End (s)\r\n place ;0:02,5;0:04\r\n;;\r\nlift;00:00:01;2,5\r\n",
    "c.tsv": (
        "Time\tSubject\tBehavior\tStatus\n1\t\tlift\tSTART\n2\t\tcough\tPOINT\n"
        "2.5\t\tlift\tSTOP\n2.5\t\tplace\tSTART\n4\t\tplace\tSTOP\n"
    ),
    "d.txt": "\n\nlift\nlift\nlift\nplace\nplace\nplace\n",
    "e.anvil": (
        '<annotation><body><track name="t"><el start="1" end="2.5"><attribute name="a">lift</attribute></el>'
        '<el start="2.5" end="4"><attribute name="a">place</attribute></el></track></body></annotation>'
    ),
    "f.eaf": elan_document(EXPECTED, "").decode(),
    "g.json": json.dumps([{"data": {"video": "take.mp4"}, "annotations": [{"result": _RANGES}]}]),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_timeline(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode())
    counts_frames = name.endswith((".txt", ".json"))
    assert read_labels(tmp_path / name, "take", 4, LabelChoice(rate_hz=2 if counts_frames else None)) == EXPECTED
    if not counts_frames:
        with pytest.raises(InputError, match="own times"):
            read_labels(tmp_path / name, "take", 4, LabelChoice(rate_hz=2))


def test_damage_gives_labels_or_a_message(tmp_path):
    rng, whole = np.random.default_rng(0), 0
    for name in rng.choice(list(FILES), 300):
        at = rng.integers(len(FILES[name]))
        (tmp_path / name).write_text(
            FILES[name][:at]
            + rng.choice(["", "\n", ",", '"', "<", "-", "9e999", "["])
            + FILES[name][at + rng.choice([1, 5, 999]) :],
            "utf-8",
        )
        with contextlib.suppress(InputError):
            whole += len(read_labels(tmp_path / name, "take", 4, LabelChoice(rate_hz=2))) > 0
    assert 0 < whole < 300


@pytest.mark.parametrize(
    ("name", "track", "first"),
    [
        ("anvil/test-annotation-1.anvil", "Metaphor.Type2", (2.8, 4.92, "certain is firm")),
        ("elan/test.eaf", "Person1 (Utterance)", (1.04, 2.33, "How do you read this?")),
        ("boris/test.boris", "observation #1", (3.3, 7.75, "s")),
        ("boris/test_export_events_tabular.tsv", None, (3.3, 7.75, "s")),
        ("boris/test_export_aggregated_events_test_full_1.tsv", None, (1.8, 8.125, "s")),
        ("label_studio/test_timeline_labels_1.json", None, (0, 0.16, "Car")),
    ],
)
def test_real_files(shared, name, track, first):
    assert read_labels(shared / "data/annotations" / name, "take", 600, LabelChoice(track)).segments[0][:3] == first
