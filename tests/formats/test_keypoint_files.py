import numpy as np
import polars as pl
import pytest

import ergoscope
from ergoscope import InputError
from ergoscope.batches.manifest import list_batch
from ergoscope.data.keypoints import KEYPOINTS
from ergoscope.formats import registry
from ergoscope.formats.skeletons import read_skeletons
from ergoscope.pipeline.reading import reading
from ergoscope.pipeline.recordings import read_recording
from ergoscope.risk.angles import joint_angles
from tests.bodies import body, seconds
from tests.formats.keypoints import SIZE, in_camera, in_layout, in_pixels, write_openpose

STOOP = body(seconds(1.5), trunk_flexion=40, knee_flexion=30, heading=-30)
OPTIONS = {"picture_size": "1920x1080", "frame_rate": 20}
SPELLINGS = ["L{n}_{f}", "{f}{m}", "{f}_{n}", "landmark_{n}_{f}", "{n}.{f}", "PoseLandmark.{name}_{f}", "{f} {name}"]


def read(path, **options):
    return read_recording(path, reading(**options))


def posture(skeleton):
    return [np.nanmedian(joint_angles(skeleton)[name]) for name in ("trunk_flexion", "left_knee_flexion")]


def landmarks(world):
    xyz = in_layout(STOOP, "mediapipe")
    centred = in_camera(xyz) - in_camera(xyz)[:, 23:25].mean(1, keepdims=True)
    values = centred if world else np.dstack([in_pixels(xyz) / SIZE, centred[..., 2] / 5])
    return np.dstack([values, np.full(xyz.shape[:2], 0.99)])


def wide(values, spelling, clock):
    return pl.DataFrame(
        clock
        | {
            spelling.format(n=n, m=n + 1, name=name.upper(), f=field): values[:, n, at]
            for n, name in enumerate(KEYPOINTS)
            for at, field in enumerate(("x", "y", "z", "visibility"))
        }
    )


@pytest.mark.parametrize("layout", ["body_25", "body_25b", "coco_18", "halpe"])
def test_an_openpose_folder_with_two_people_in_any_order(tmp_path, layout):
    worker = in_pixels(in_layout(STOOP, layout))
    bystander = in_pixels(in_layout(body(seconds(1.5), heading=-90), layout), aside_m=3, distance_m=7)
    frames = {95 + n: [worker[n], bystander[n]][:: 1 if n % 3 else -1] for n in range(30) if n != 7}
    folder = write_openpose(tmp_path / "take", frames | {94: [], 133: []}, "take2_{}_keypoints.json")
    (folder / "settings.json").write_text("{}")
    recording = read(folder, **OPTIONS)
    first, second = recording.skeletons
    assert posture(first) == pytest.approx([40, 30], abs=8) and abs(posture(second)[0]) < 8
    assert (len(first), first.time_s[0], recording.origin.duration_s) == (29, 0.05, pytest.approx(2))


def test_openpose_files_that_cannot_be_read_say_why(tmp_path):
    xy = in_pixels(in_layout(STOOP, "body_25"))
    folder = write_openpose(tmp_path / "take", {0: [xy[0]], 1: [xy[1]]})
    with pytest.raises(InputError, match=r"2D keypoints.*--picture-size 1920x1080 --frame-rate"):
        read(folder)
    assert read(min(folder.iterdir()), picture_size=SIZE).is_still
    max(folder.iterdir()).write_text('{"people": [{"pose_keypoints_2d": [1,')
    with pytest.raises(InputError, match=r"1_keypoints.json: .* cut short"):
        read(folder, **OPTIONS)
    with pytest.raises(InputError, match="several videos"):
        read(write_openpose(folder, {0: [xy[0]]}, "cam02_{}.json"), **OPTIONS)
    with pytest.raises(InputError, match="no person"):
        read(write_openpose(tmp_path / "empty", {0: [], 1: []}), **OPTIONS)


@pytest.mark.parametrize("spelling", [*SPELLINGS, "{name}_{f}"])
@pytest.mark.parametrize("clock", [{"frame": np.arange(1, 31)}, {"time_s": STOOP.time_s}, {}])
@pytest.mark.parametrize("world", [True, False])
def test_picture_and_world_landmarks_are_told_apart(tmp_path, spelling, clock, world):
    wide(landmarks(world), spelling, clock).write_csv(tmp_path / "take.csv")
    needed = {"picture_size": not world, "frame_rate": "time_s" not in clock}
    (skeleton,) = read(tmp_path / "take.csv", **{name: OPTIONS[name] for name in needed if needed[name]}).skeletons
    assert skeleton.from_camera != world
    assert posture(skeleton) == pytest.approx([40, 30], abs=0.1 if world else 8)
    assert skeleton.time_s == pytest.approx(STOOP.time_s)


@pytest.mark.parametrize("names", [range(33), KEYPOINTS])
def test_a_row_for_each_landmark(tmp_path, names):
    table = pl.from_numpy(landmarks(False).reshape(-1, 4), ["x", "y", "z", "visibility"])
    table = table.with_columns(frame=np.repeat(np.arange(30), 33), landmark=pl.Series(list(names) * 30))
    table.write_csv(tmp_path / "take.csv")
    assert posture(read(tmp_path / "take.csv", **OPTIONS).worker) == pytest.approx([40, 30], abs=8)


def test_someone_lying_in_a_picture_is_not_taken_for_3d(tmp_path):
    wide(landmarks(False)[..., [1, 0, 2, 3]], "{name}_{f}", {"time_s": STOOP.time_s}).write_csv(tmp_path / "take.csv")
    with pytest.raises(InputError, match="2D keypoints"):
        read(tmp_path / "take.csv")


def test_keypoints_ask_for_their_options_and_convert(tmp_path):
    wide(landmarks(False), "{name}_{f}", {"time_s": STOOP.time_s}).write_csv(tmp_path / "take.csv")
    with pytest.raises(InputError, match=r"take.csv: holds 2D keypoints.*--picture-size 1920x1080;"):
        read(tmp_path / "take.csv")
    table = ergoscope.convert(tmp_path / "take.csv", tmp_path / "take.parquet", picture_size=SIZE)
    assert posture(read_skeletons(table)[0][0]) == pytest.approx([40, 30], abs=8)


def test_a_batch_takes_json_only_if_its_manifest_names_it(tmp_path):
    folder = write_openpose(tmp_path / "jobs" / "cam", {0: [], 1: []}).parent
    for name in ("notes.json", "clip.mp4"):
        (folder / name).write_text("{}")
    assert [(item.path.name, item.is_footage) for item in list_batch(folder, None, tmp_path)] == [("clip.mp4", True)]
    (folder / "manifest.csv").write_text("file,picture_size,frame_rate\ncam/,1920x1080,25\n")
    item, _ = list_batch(folder, None, tmp_path)
    assert (item.path.name, item.picture_size, item.frame_rate, item.is_footage) == ("cam", "1920x1080", "25", False)


def test_the_registry_names_functions_that_exist():
    for name in filter(None, (name for one in registry.FORMATS for name in (one.reader, one.test))):
        assert callable(registry.resolve_name(f"ergoscope.formats.{name}"))


def test_real_keypoints(shared):
    folder = shared / "data" / "field_files" / "skeletons"
    for name in ("openpose.json", "mediapipe_landmarks.csv"):
        with pytest.raises(InputError, match="2D keypoints"):
            read(folder / name)
        trunk, knee = posture(read(folder / name, picture_size=(1080, 1920), frame_rate=30).worker)
        assert abs(trunk) < 25 and knee < 40
