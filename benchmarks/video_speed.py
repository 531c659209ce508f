"""`analyze` beside MediaPipe's bare pose loop: whole processes, one after the other, on the same video."""

import tempfile
from pathlib import Path

import av

import ergoscope
from benchmarks.common import ERGOSCOPE, arguments, mediapipe, row, timed
from ergoscope.video.source import open_source


def looped(source, target, times):
    """The video `times` over, without re-encoding."""
    with av.open(str(target), "w") as output:
        stream, offset = None, 0
        for _ in range(times):
            with av.open(str(source)) as file:
                stream = stream or output.add_stream_from_template(file.streams.video[0])
                packets = [packet for packet in file.demux(video=0) if packet.pts is not None]
                length = packets[-1].dts - packets[0].dts + packets[-1].duration
                for packet in packets:
                    packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                    output.mux(packet)
                offset += length
    return target


def main(data, parts, scratch):
    ergoscope.models()
    analyze = [*ERGOSCOPE, "analyze", "--overwrite", "-o", scratch / "study"]
    clips = {
        "long": lambda: looped(data / "opencap/squat.mp4", scratch / "long.mp4", 8),
        "slow": lambda: looped(data / "comfi/video/Lifting.mp4", scratch / "slow.mp4", 15),
        "short": lambda: data / "comfi/video/Screwing.mp4",
    }
    for video in (clips[part]() for part in parts if part in clips):
        source = open_source(video)
        frames = len(source.time_s)
        print(f"\n{video.name}: {frames} frames, {source.duration_s:.0f} s")
        row("Run", "Seconds", "Video frames/s", "Times MediaPipe", "Peak MB")
        peer_s, megabytes = timed(mediapipe(scratch / "peer.npz", video))
        row("MediaPipe 0.10.21", peer_s, round(frames / peer_s), 1.0, round(megabytes))
        for options in (
            "--no-video --rate all",
            "--no-video",
            "--no-video --rate all --precision f32",
            "--no-video --precision f32",
            "",
        ):
            seconds, megabytes = timed([*analyze, video, *options.split()])
            row(
                options or "with the annotated video",
                seconds,
                round(frames / seconds),
                peer_s / seconds,
                round(megabytes),
            )
    if "memory" in parts:
        row(
            "30 minutes: seconds, peak MB",
            *timed([*analyze, "--no-video", looped(data / "opencap/squat.mp4", scratch / "30.mp4", 134)]),
        )
    row("--help, ms", round(1000 * timed([*ERGOSCOPE, "--help"])[0]))


if __name__ == "__main__":
    given = arguments(__doc__, ("long", "slow", "short", "memory"))
    with tempfile.TemporaryDirectory() as folder:
        main(given.data, given.parts, Path(folder))
