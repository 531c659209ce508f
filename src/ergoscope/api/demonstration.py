"""`ergoscope demo`."""

from pathlib import Path
from typing import Any

from ergoscope.data.errors import InputError
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.outputs import VIDEO, write_outputs
from ergoscope.simulate.jobs import packing_job
from ergoscope.study import store
from ergoscope.study.partial import building, check_target
from ergoscope.study.results import Results
from ergoscope.study.study import Origin, Study
from ergoscope.study.summary import Summary
from ergoscope.study.task import blank_task, with_settings

_BOX = {"load": "8 kg", "coupling": "fair"}
_SETTINGS: dict[str, dict[str, Any]] = {
    "job": {"name": "Packing boxes (simulated)", "hours_per_day": 6},
    "conditions": {"load": "0 kg", "shock": False, "arms_supported": False, "trunk_supported": False},
    "lifting": {"duration": "long", "lifts_per_min": 6, "control": True},
    "action": {"lift to bench": _BOX, "put on shelf": _BOX},
}


def demo(output: PathName = "demo", *, overwrite: bool = False) -> Summary:
    """Assess a simulated packing job. It needs no recording and no download."""
    folder = Path(output)
    skeleton, timeline = packing_job()
    origin = Origin(kind="simulated", name="Simulated packing job", duration_s=len(skeleton) / 30, rate_hz=30)
    study = Study(origin, with_settings(blank_task(), _SETTINGS), [skeleton], timeline=timeline)
    check_target(folder, store.MANIFEST, "study", overwrite or _is_untouched(folder, study))
    with building(folder, outdated=(store.EDITS, VIDEO, *store.MEASURED)) as space:
        summary = write_outputs(Results(study), None, space.staged)
        store.save_study(study, space.staged)
    return summary


def _is_untouched(folder: Path, study: Study) -> bool:
    """Whether `folder` holds this same demo, so that running it twice loses nothing."""
    try:
        earlier = store.load_study(folder)
    except InputError:
        return False
    return (earlier.origin, earlier.task_text) == (study.origin, study.task_text) and not (
        earlier.edits or earlier.revisions
    )
