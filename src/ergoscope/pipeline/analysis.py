"""From an input to a study, in memory and on the disk."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.recording import Recording
from ergoscope.pipeline.entries import TaskInput, task_text
from ergoscope.pipeline.outputs import VIDEO, write_outputs
from ergoscope.pipeline.pictures import find_source
from ergoscope.study import store
from ergoscope.study.assessed import AssessedStudy, Summary
from ergoscope.study.partial import building, check_target
from ergoscope.study.study import Study
from ergoscope.video.source import Source


def assessed_study(study: Study) -> AssessedStudy:
    """Refuses one of which nothing can be said."""
    assessed, recording = AssessedStudy(study), study.edited
    if assessed.assessment.job.findings is None and not (recording.tables or recording.action_risk or study.edits):
        found = f"never shows the hips and shoulders of person {recording.origin.person} together."
        remedy = "Every method needs the trunk: record the worker from the hips up, at least."
        raise InputError(f"{found} {remedy}", recording.origin.name)
    return assessed


def make_study(
    read: Callable[[Path], Recording],
    folder: Path,
    task: TaskInput | None = None,
    entries: Mapping[str, object] | None = None,
    overwrite: bool = False,
) -> Summary:
    """`read` is given a folder for work that can be resumed. An earlier study keeps its edits, and its task file."""
    replacing = check_target(folder, store.MANIFEST, "study", overwrite)
    if task is None and replacing and (folder / store.TASK).exists():
        task = folder / store.TASK
    text = task_text(task, **entries or {})
    with building(folder, outdated=(VIDEO, *store.MEASURED)) as space:
        study = Study(read(space.resumable), text)
        study = _with_earlier_edits(study, folder) if replacing else study
        source = find_source(study.recording.origin, folder, verify=False)
        summary = write_outputs(assessed_study(study), source, space.staged)
        # The task file is read again, since the workbench may have changed it while the recording was analysed.
        store.save_study(replace(study, task_text=task_text(task, **entries or {})), space.staged)
    return summary


def save_result(assessed: AssessedStudy, source: Source | None, folder: Path, overwrite: bool) -> None:
    """A result that was made in memory. It is refused the place of a study whose edits it lacks."""
    study = assessed.study
    if check_target(folder, store.MANIFEST, "study", overwrite):
        earlier = store.load_edits(folder)
        if any(earlier.values()) and earlier != {"edits": study.edits, "revisions": study.revisions}:
            raise InputError("holds edits made in the workbench, which this result lacks. Choose another name.", folder)
    else:
        # The signed reports stay with the study that was signed.
        study = replace(study, revisions=[])
    with building(folder, outdated=(VIDEO, *store.MEASURED)) as space:
        write_outputs(assessed.changed_to(study), source, space.staged)
        store.save_study(study, space.staged)
        if study.edits:
            store.save_edits(study, space.staged)


def _with_earlier_edits(study: Study, folder: Path) -> Study:
    earlier, digest = store.load_edits(folder), study.recording.origin.sha256
    if (earlier["edits"] or earlier["revisions"]) and store.load_origin(folder)[0].sha256 != digest:
        raise InputError("holds edits to a study of another recording. Choose another name after -o.", folder)
    return replace(study, **earlier)
