"""Commands that assess a job. Each passes its arguments to the function of the same name."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import ergoscope
from ergoscope.cli.console import say, say_summary

app = Typer()

Overwrite = Annotated[bool, Option("--overwrite", help="Replace an earlier result of that name.")]
StudyOut = Annotated[Path, Option("-o", "--output", metavar="STUDY", help="The folder to write.")]
StudyIn = Annotated[Path, Argument(metavar="STUDY", help="A folder that analyze made.")]
Units = Annotated[str | None, Option(metavar="m|cm|mm|in", help="Of a skeleton file, if they cannot be found.")]
Up = Annotated[str | None, Option(metavar="AXIS", help="Of a skeleton file, such as y or -z, if it cannot be found.")]
Height = Annotated[str | None, Option(metavar="175cm", help="The worker's height. The default is 170cm.")]
PictureSize = Annotated[
    str | None, Option(metavar="1920x1080", help="For 2D keypoints: the width and height of their video.")
]
FrameRate = Annotated[str | None, Option(metavar="HZ", help="For keypoints or joints that count frames.")]
Load = Annotated[str | None, Option(metavar="12kg", help="A load that applies throughout, in kg or lb.")]
Coupling = Annotated[
    str | None, Option(metavar="good|fair|poor|unacceptable", help="How well the load can be gripped.")
]
ModelIn = Annotated[Path | None, Option("--model", metavar="MODEL", help="A folder that train made.")]
TaskFile = Annotated[Path | None, Option(metavar="FILE", help="A task file, such as an edited task.toml.")]


@app.command()
def demo(output: StudyOut = Path("demo"), overwrite: Overwrite = False) -> None:
    """Assess a simulated packing job. Needs no download."""
    say_summary(ergoscope.demo(output, overwrite=overwrite), output)


@app.command()
def analyze(
    input: Annotated[
        Path, Argument(metavar="INPUT", help="A video, photo, skeleton file or 2D keypoints, or a wearable's export.")
    ],
    output: StudyOut,
    task: TaskFile = None,
    load: Load = None,
    lift_load: Annotated[
        str | None, Option(metavar="12kg", help="A load that applies while it is held, from each lift to its lower.")
    ] = None,
    coupling: Coupling = None,
    preset: Annotated[str | None, Option(metavar="default|parsa2019", help="A set of thresholds.")] = None,
    model: ModelIn = None,
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="Labelled steps: CSV, ANVIL, ELAN, BORIS or Label Studio.")
    ] = None,
    labels_track: Annotated[str | None, Option(metavar="NAME", help="The one tier or observation to use.")] = None,
    labels_rate: Annotated[float | None, Option(metavar="HZ", min=0.01, help="For labels that count frames.")] = None,
    imu: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Wearables worn during the recording. Repeatable.")
    ] = None,
    sync: Annotated[str | None, Option(metavar="SECONDS|motion|timestamps", help="When the wearables start.")] = None,
    reference: Annotated[
        str | None, Option(metavar="0-3", help="A span of standing upright, for inclinations.")
    ] = None,
    placement: Annotated[
        list[str] | None, Option(metavar="[SENSOR=]PART", help="Such as trunk or left_upper_arm.")
    ] = None,
    rate: Annotated[
        str | None, Option(metavar="HZ|all", help="Video frames to analyse. The default is 15 to 30.")
    ] = None,
    video: Annotated[bool, Option(" /--no-video", show_default=False, help="Do not write annotated.mp4.")] = True,
    privacy: Annotated[
        str, Option(metavar="faces|background|skeleton", help="Blur faces, also the background, or show no footage.")
    ] = "faces",
    person: Annotated[int, Option(metavar="N", help="Whom to assess, by the numbers in the report and video.")] = 1,
    height: Height = None,
    units: Units = None,
    up: Up = None,
    picture_size: PictureSize = None,
    frame_rate: FrameRate = None,
    precision: Annotated[str, Option(metavar="auto|f32", help="auto uses bf16 where the processor has it.")] = "auto",
    overwrite: Overwrite = False,
) -> None:
    """Assess a recording, and write a study with its report."""
    arguments = dict(locals())
    from ergoscope.pipeline.networks import warm_up

    warm_up(input, precision == "f32")
    say_summary(ergoscope.analyze(**arguments), output)


@app.command()
def rescore(study: StudyIn) -> None:
    """Score a study again after editing its task.toml."""
    say_summary(ergoscope.rescore(study), study)


@app.command()
def convert(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="A skeleton file, 2D keypoints, or one device's files, folder or zip."),
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT.parquet", help="A Parquet or CSV file.")],
    units: Units = None,
    up: Up = None,
    picture_size: PictureSize = None,
    frame_rate: FrameRate = None,
    height: Height = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a recording as a plain table."""
    say(ergoscope.convert(**locals()))


@app.command()
def models(
    folder: Annotated[Path | None, Argument(help="The default is the cache, or ERGOSCOPE_MODELS.")] = None,
) -> None:
    """Download the pose networks now, and print their folder."""
    say(ergoscope.models(folder))
