import av
import cv2
import numpy as np
import pytest

from ergoscope import InputError
from ergoscope.video.decode import read_frames, read_still
from ergoscope.video.source import open_source
from tests.drawn_people import write_clip


def counting(count):
    """Pictures whose top left corner tells their number."""
    for number in range(count):
        image = np.zeros((64, 96, 3), np.uint8)
        image[:32, :48] = 20 + 2 * (number % 100)
        yield image


def number(image):
    return (float(image[8:24, 8:40].mean()) - 20) / 2


@pytest.mark.parametrize(
    ("name", "codec", "rotation"),
    [
        ("a.mp4", "libx264", 0),
        ("a.mov", "libx265", -90),
        ("a.mp4", "libx264", 180),
        ("a.mkv", "libx264", 0),
        ("a.ts", "libx264", 0),
    ],
)
def test_frames_are_upright_at_their_true_times(tmp_path, name, codec, rotation):
    time_s = np.cumsum(np.tile([0.02, 0.02, 0.06], 30)) - 0.02
    source = open_source(write_clip(tmp_path / name, counting(90), time_s + 1, codec, rotation))
    assert source.time_s == pytest.approx(time_s, abs=1e-3)
    wanted = source.sample(10)
    frames = list(read_frames(source, wanted))
    assert [frame.time_s for frame in frames] == wanted.tolist()
    assert {frame.image.shape for frame in frames} == {(64, 96, 3)}
    assert [number(frame.image) for frame in frames] == pytest.approx(np.searchsorted(source.time_s, wanted), abs=1.6)
    assert number(read_still(source, source.time_s[70])) == pytest.approx(70, abs=1.6)


@pytest.mark.parametrize(("rate", "analysed"), [(60, 15), (30, 15), (24, 16), (20, 20), (50, 16.67), (10, 10)])
def test_the_default_rate_is_15_hz_or_more(tmp_path, rate, analysed):
    source = open_source(write_clip(tmp_path / "a.mkv", counting(rate * 3), np.arange(rate * 3) / rate))
    assert 1 / np.diff(source.sample(source.default_rate_hz)).mean() == pytest.approx(analysed, rel=0.01)


@pytest.mark.parametrize(("name", "options"), [("a.mp4", None), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", None)])
def test_a_cut_short_video_is_refused(tmp_path, name, options):
    noise = np.random.default_rng(0).integers(0, 255, (60, 64, 96, 3), np.uint8)
    path = write_clip(tmp_path / name, noise, np.arange(60) / 15, container=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="cut short"):
        open_source(path)


def test_a_playlist_is_not_followed(tmp_path):
    write_clip(tmp_path / "real.mp4", counting(5), np.arange(5) / 10)
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    with pytest.raises(InputError, match="not a readable video"):
        open_source(tmp_path / "list.mp4")


def test_a_photo_is_turned_by_its_tag(tmp_path):
    plain = cv2.imencode(".jpg", np.rot90(next(counting(1))).copy())[1].tobytes()
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
    (tmp_path / "a.JPG").write_bytes(plain[:2] + b"\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + plain[2:])
    image = read_still(open_source(tmp_path / "a.JPG"), 0)
    assert (image.shape, round(number(image))) == ((64, 96, 3), 0)


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [("a.mp4", "libx264", "yuv420p"), ("a.mp4", "libx264", "yuvj420p"), ("a.mkv", "ffv1", "yuv420p10le")],
)
def test_reduced_frames_keep_their_colours(tmp_path, name, codec, pixels):
    with av.open(str(tmp_path / name), "w") as file:
        stream = file.add_stream(codec, 10, width=320, height=240, pix_fmt=pixels)
        for _ in range(2):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((240, 320, 3), (230, 120, 20), "u1"), "rgb24")))
        file.mux(stream.encode())
    source = open_source(tmp_path / name)
    whole, reduced = (next(read_frames(source, source.time_s, size)).image for size in (320, 160))
    assert reduced.shape == (120, 160, 3)
    assert reduced.mean((0, 1)) == pytest.approx(whole.mean((0, 1)), abs=4)
