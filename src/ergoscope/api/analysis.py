"""`analyze`, `assess` and `rescore`."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from ergoscope.api.result import Result
from ergoscope.assessments.fields import entry_name
from ergoscope.assessments.task import task_model
from ergoscope.data.errors import InputError, unknown_name
from ergoscope.data.keywords import taking
from ergoscope.pipeline.analysis import assessed_study, make_study
from ergoscope.pipeline.entries import TaskInput, entry_headings, task_text, with_entries
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.outputs import rewrite_outputs
from ergoscope.pipeline.reading import ReadingOptions, reading
from ergoscope.pipeline.recordings import Input, prepare_recording
from ergoscope.study import store
from ergoscope.study.assessed import Summary
from ergoscope.study.study import Study


@taking(ReadingOptions, privacy="faces", person=1, precision="auto")
def analyze(
    input: Input,
    output: PathName,
    *,
    task: TaskInput | None = None,
    load: str | None = None,
    lift_load: str | None = None,
    coupling: str | None = None,
    preset: str | None = None,
    video: bool = True,
    overwrite: bool = False,
    **options: Unpack[ReadingOptions],
) -> Summary:
    """Assess a recording, and write a study with its report.

    Parameters
    ----------
    input
        A video, a photo, a skeleton or keypoint file, a wearable's export, a `Skeleton`, or a data frame laid out as a
        plain table.
    output
        The study's folder.
    task
        A task file, or its content as a dictionary.
    load
        A mass with its unit, such as "12kg" or "26 lb". It applies wherever the task gives no step or span its own.
    lift_load
        Likewise, but only while it is held: from each lift to its lower.
    coupling
        "good", "fair", "poor" or "unacceptable".
    preset
        The set of thresholds: "default" or "parsa2019".
    video
        Whether to write annotated.mp4.
    overwrite
        Analyse again into an earlier study, and keep its task file and its edits.
    **options
        The command's other options: `model` (a folder or a `Model`), `labels`, `labels_track`, `labels_rate` (Hz),
        `imu`, `sync` (seconds), `reference`, `placement`, `rate` (Hz), `privacy`, `person`, `height` (such as
        "175cm"), `units`, `up`, `picture_size` (pixels), `frame_rate` (Hz) and `precision`.

    Returns
    -------
    The content of summary.json.

    Examples
    --------
    >>> _ = ergoscope.demo("demo")
    >>> summary = ergoscope.analyze("demo/skeleton.parquet", "heavier", load="15kg", coupling="poor")
    >>> summary["reba"]["level"]["name"]
    'Very high risk'
    """
    how, entries = (
        reading(video, **options),
        {"load": load, "lift_load": lift_load, "coupling": coupling, "preset": preset},
    )
    return make_study(
        lambda resumable: prepare_recording(input, how, resumable), Path(output), task, entries, overwrite
    )


def assess(input: Input, task: TaskInput | None = None, **entries: Any) -> Result:
    """Assess a recording in memory. Nothing is written until the result is saved.

    Parameters
    ----------
    input
        Whatever `analyze` takes, or a study's folder, which brings its edits and entries. Further entries are added to
        those, and a task file replaces them.
    task
        A task file, or its content as a dictionary, such as {"action": {"lift box": {"load": "12kg"}}}.
    **entries
        Any entry of the task file by its name, such as `load="12kg"`, `coupling="fair"`, `hours_per_day=6` or
        `lifts_per_min=2`. Masses and lengths need their unit. Also the options of `analyze` that say how to read the
        input, such as `height`, `labels` and `model`. An unknown name is an error.

    Examples
    --------
    >>> _ = ergoscope.demo("demo")
    >>> result = ergoscope.assess("demo/skeleton.parquet", load="12kg", coupling="fair")
    >>> result.headlines["reba"].level
    'Very high risk'
    >>> result.frames.select("time_s", "trunk_flexion_deg", "reba").columns
    ['time_s', 'trunk_flexion_deg', 'reba']
    """
    options: Any = {name: entries.pop(name) for name in ReadingOptions.__annotations__ if name in entries}
    known = [*entry_headings(), *ReadingOptions.__annotations__, *task_model().model_fields]
    for name in entries:
        if entry_name(name) not in known:
            raise InputError(unknown_name(name, known))
    if isinstance(input, str | PathLike) and store.is_study(Path(input)):
        if options:
            raise InputError(f"is a study, which has been read already. Leave out {min(options)}.", input)
        study = store.load_study(Path(input))
        text = with_entries(study.task_text, task or {}) if isinstance(task, Mapping | None) else task_text(task)
        study = replace(study, task_text=with_entries(text, entries))
        return Result(assessed_study(study), Path(input))
    text = task_text(task, **entries)
    return Result(assessed_study(Study(prepare_recording(input, reading(**options)), text)))


@taking()
def rescore(study: PathName) -> Summary:
    """Score a study again after its task file has changed, without estimating poses again.

    Parameters
    ----------
    study
        Its folder.

    Examples
    --------
    >>> _ = ergoscope.demo("demo")
    >>> ergoscope.rescore("demo")["cycles"]["count"]
    5
    """
    return rewrite_outputs(Path(study))
