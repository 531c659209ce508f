"""`ergoscope analyze`."""

from pathlib import Path
from typing import get_args

from ergoscope.api import options
from ergoscope.api.options import PathName
from ergoscope.api.outputs import VIDEO, write_outputs
from ergoscope.api.pictures import find_source
from ergoscope.api.recordings import Filming, read_recording
from ergoscope.data.quantities import kilograms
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
    """Assess a video, photo or skeleton file, write the study to the folder `output`, and return its summary.

    The arguments are those of the command. Bad input raises `InputError`.
    """
    path, folder = Path(input), Path(output)
    replacing = check_target(folder, store.MANIFEST, "study", overwrite)
    task_path = Path(task) if task else folder / store.TASK if replacing and (folder / store.TASK).exists() else None
    task_text = _task_text(task_path, load, coupling, preset)
    hints, privacy = options.hints(units, up, height), options.choice("privacy", privacy, get_args(Privacy))
    filming = Filming(options.rate_hz(rate), options.choice("precision", precision, ("auto", "f32")) == "f32", video)

    with building(folder, outdated=(VIDEO, store.FOOTAGE)) as space:
        recording = read_recording(path, hints, filming, space.resumable)
        annotated = video and recording.facts["kind"] == "video"
        origin = Origin.model_validate(recording.facts | {"person": person, "privacy": privacy, "annotated": annotated})
        study = Study(origin, task_text, recording.skeletons, recording.footage)
        summary = write_outputs(Results(study), find_source(origin, folder, verify=False), space.staged)
        store.save_study(study, space.staged)
    return summary


def _task_text(path: Path | None, load: str | None, coupling: str | None, preset: str | None) -> str:
    if load is not None:
        kilograms(load)
    conditions = {"load": load, "coupling": coupling and options.choice("coupling", coupling, COUPLINGS)}
    settings = {"": {"preset": preset and options.choice("preset", preset, PRESETS)}, "conditions": conditions}
    return with_settings(store.read_task_text(path) if path else blank_task(), settings)
