"""From an input to a study on the disk."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.quantities import kilograms
from ergoscope.pipeline import options
from ergoscope.pipeline.outputs import VIDEO, write_outputs
from ergoscope.pipeline.pictures import find_source
from ergoscope.pipeline.reading import Reading
from ergoscope.pipeline.recordings import Input, prepare_recording
from ergoscope.risk.findings import COUPLINGS
from ergoscope.risk.thresholds import PRESETS
from ergoscope.study import store
from ergoscope.study.partial import building, check_target
from ergoscope.study.results import Results
from ergoscope.study.study import Study
from ergoscope.study.summary import Summary
from ergoscope.study.task import blank_task, with_settings


def make_study(
    source: Input, folder: Path, how: Reading, entries: Callable[[Path | None], str], overwrite: bool
) -> Summary:
    replacing = check_target(folder, store.MANIFEST, "study", overwrite)
    earlier = folder / store.TASK if replacing and (folder / store.TASK).exists() else None
    text = entries(earlier)
    with building(folder, outdated=(VIDEO, *store.MEASURED)) as space:
        recording = prepare_recording(source, how, space.resumable)
        study = Study(task_text=text, **vars(recording))
        results = Results(_with_earlier_edits(study, folder) if replacing else study)
        _check(results)
        summary = write_outputs(results, find_source(study.origin, folder, verify=False), space.staged)
        # The task file is read again, since the workbench may have changed it while the recording was analysed.
        store.save_study(replace(study, task_text=entries(earlier)), space.staged)
    return summary


def task_text(path: Path | None, load: str | None, coupling: str | None, preset: str | None) -> str:
    if load is not None:
        kilograms(load)
    conditions = {"load": load, "coupling": coupling and options.choice("coupling", coupling, COUPLINGS)}
    settings = {"": {"preset": preset and options.choice("preset", preset, PRESETS)}, "conditions": conditions}
    return with_settings(store.read_task_text(path) if path else blank_task(), settings)


def _with_earlier_edits(study: Study, folder: Path) -> Study:
    earlier = store.load_edits(folder)
    if (earlier["edits"] or earlier["revisions"]) and store.load_origin(folder)[0].sha256 != study.origin.sha256:
        raise InputError("holds edits to a study of another recording. Choose another name after -o.", folder)
    return replace(study, **earlier)


def _check(results: Results) -> None:
    study = results.study
    if results.assessment is None and not (study.tables or study.action_risk or study.edits):
        remedy = "Every method needs the trunk: record the worker from the hips up, at least."
        raise InputError(
            f"never shows the hips and shoulders of person {study.origin.person} together. {remedy}", study.origin.name
        )
