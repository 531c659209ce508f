"""`ergoscope analyze`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from ergoscope.activity.model import Model, load_model
from ergoscope.activity.periodicity import find_cycles
from ergoscope.api import options, wearables
from ergoscope.api.options import PathName
from ergoscope.api.outputs import VIDEO, write_outputs
from ergoscope.api.pictures import find_source
from ergoscope.api.recordings import Filming, read_recording
from ergoscope.data import progress
from ergoscope.data.errors import InputError
from ergoscope.data.quantities import kilograms
from ergoscope.formats.label_files import LabelChoice, read_labels
from ergoscope.risk.findings import COUPLINGS
from ergoscope.risk.thresholds import PRESETS
from ergoscope.study import store
from ergoscope.study.partial import building, check_target
from ergoscope.study.results import Results
from ergoscope.study.study import Origin, Privacy, Study
from ergoscope.study.summary import Summary
from ergoscope.study.task import blank_task, with_settings


def analyze(
    input: PathName,
    output: PathName,
    *,
    task: PathName | None = None,
    load: str | None = None,
    coupling: str | None = None,
    preset: str | None = None,
    model: PathName | None = None,
    labels: PathName | None = None,
    labels_track: str | None = None,
    labels_rate: float | None = None,
    imu: PathName | Sequence[PathName] | None = None,
    sync: str | float | None = None,
    reference: str | None = None,
    placement: str | Sequence[str] | None = None,
    rate: float | str | None = None,
    video: bool = True,
    privacy: str = "faces",
    person: int = 1,
    height: str | float | None = None,
    units: str | None = None,
    up: str | None = None,
    precision: str = "auto",
    overwrite: bool = False,
) -> Summary:
    """Assess a video, photo, skeleton file or wearables, write the study to the folder `output`, and return its
    summary.

    The arguments are those of the command. Bad input raises `InputError`.
    """
    path, folder, sensors = Path(input), Path(output), options.paths(imu)
    replacing = check_target(folder, store.MANIFEST, "study", overwrite)
    task_path = Path(task) if task else folder / store.TASK if replacing and (folder / store.TASK).exists() else None
    text = task_text(task_path, load, coupling, preset)
    hints, privacy = options.hints(units, up, height), options.choice("privacy", privacy, get_args(Privacy))
    trained = load_model(Path(model)) if model else None
    exact = options.choice("precision", precision, ("auto", "f32")) == "f32"
    filming = Filming(options.rate_hz(rate), exact, video, needs_person=not (trained and trained.reads_pictures))

    with building(folder, outdated=(VIDEO, *store.MEASURED)) as space:
        recording = read_recording(path, hints, filming, space.resumable, sensors)
        annotated = video and recording.facts["kind"] == "video"
        origin = Origin.model_validate(recording.facts | {"person": person, "privacy": privacy, "annotated": annotated})
        study = Study(origin, text, recording.skeletons, recording.footage, tables=recording.tables)
        if sensors and "imu" not in study.tables:
            study.tables["imu"], note = wearables.synchronised(sensors, study.worker, sync, path)
            origin.notes.append(note)
        if reference and "imu" in study.tables:
            study.tables["inclination"] = wearables.leaning(study.tables["imu"], reference, options.names(placement))
        study = _with_actions(study, trained, Path(labels) if labels else None, LabelChoice(labels_track, labels_rate))
        results = Results(_with_earlier_edits(study, folder) if replacing else study)
        _check(results)
        summary = write_outputs(results, find_source(origin, folder, verify=False), space.staged)
        # The task file is read again, since the workbench may have changed it while the recording was analysed.
        store.save_study(replace(study, task_text=task_text(task_path, load, coupling, preset)), space.staged)
    return summary


def task_text(path: Path | None, load: str | None, coupling: str | None, preset: str | None) -> str:
    if load is not None:
        kilograms(load)
    conditions = {"load": load, "coupling": coupling and options.choice("coupling", coupling, COUPLINGS)}
    settings = {"": {"preset": preset and options.choice("preset", preset, PRESETS)}, "conditions": conditions}
    return with_settings(store.read_task_text(path) if path else blank_task(), settings)


def _with_actions(study: Study, model: Model | None, labels: Path | None, choice: LabelChoice) -> Study:
    """Labels win over the model, which then only lends its risks."""
    origin, example, timeline = study.origin, study.example(study.origin.name), study.timeline
    progress.report("Finding the steps and the cycle", 0)
    starts_s = find_cycles(example) if example.timed else []
    if labels:
        timeline = read_labels(labels, Path(origin.name).stem, origin.duration_s, choice)
    elif model:
        if origin.kind == "video":
            example = replace(
                example,
                skeleton=None,
                pose=example.skeleton,
                video=Path(origin.path),
                video_span_s=(0, origin.duration_s),
            )
        timeline = model.predict(example)
        origin.notes.append(
            f"Steps are predicted by a {model.options.method} model. {model.trained.settings.get('note', '')}".strip()
        )
    return replace(study, timeline=timeline, cycle_starts_s=starts_s, action_risk=model.action_risk if model else {})


def _with_earlier_edits(study: Study, folder: Path) -> Study:
    earlier = store.load_edits(folder)
    if (earlier["edits"] or earlier["revisions"]) and store.load_origin(folder)[0].sha256 != study.origin.sha256:
        raise InputError("holds edits to a study of another recording. Choose another name after -o.", folder)
    return replace(study, **earlier)


def _check(results: Results) -> None:
    study = results.study
    if study.origin.kind == "features" and not len(study.timeline):
        remedy = "Name its joints like left_shoulder_x or its sensors like acc_x, or give --model or --labels."
        raise InputError(
            f"has neither joints nor sensor axes, so it can only be read as features. {remedy}", study.origin.name
        )
    if results.assessment is None and not (study.tables or study.action_risk or study.edits):
        remedy = "Every method needs the trunk: record the worker from the hips up, at least."
        raise InputError(
            f"never shows the hips and shoulders of person {study.origin.person} together. {remedy}", study.origin.name
        )
