"""`ergoscope demo`."""

from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.data.keywords import taking
from ergoscope.data.recording import Origin, Recording
from ergoscope.pipeline.entries import task_text
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.outputs import VIDEO, write_outputs
from ergoscope.simulate.jobs import packing_job
from ergoscope.study import store
from ergoscope.study.assessed import AssessedStudy, Summary
from ergoscope.study.partial import building, check_target
from ergoscope.study.study import Study

_BOX = {"load": "8 kg", "coupling": "fair"}
_TASK = {
    "job": {"name": "Packing boxes (simulated)", "hours_per_day": 6},
    "conditions": {"load": "0 kg", "shock": False, "arms_supported": False, "trunk_supported": False},
    "lifting": {"duration": "long", "lifts_per_min": 6, "control": True},
    "action": {"lift to bench": _BOX, "put on shelf": _BOX},
}


@taking()
def demo(output: PathName = "demo", *, overwrite: bool = False) -> Summary:
    """Assess a simulated packing job, and write its study. It needs no recording and no download.

    Parameters
    ----------
    output
        The study's folder.
    overwrite
        Replace a study of that name, and drop its edits. An untouched demo is replaced anyway.

    Examples
    --------
    >>> ergoscope.demo("demo")["reba"]["level"]["name"]
    'High risk'
    """
    folder, (skeleton, timeline) = Path(output), packing_job()
    origin = Origin(kind="simulated", name="Simulated packing job", duration_s=len(skeleton) / 30, rate_hz=30)
    study = Study(Recording(origin, [skeleton], timeline=timeline), task_text(_TASK))
    check_target(folder, store.MANIFEST, "study", overwrite or _is_untouched(folder, study))
    with building(folder, outdated=(store.EDITS, VIDEO, *store.MEASURED)) as space:
        summary = write_outputs(AssessedStudy(study), None, space.staged)
        store.save_study(study, space.staged)
    return summary


def _is_untouched(folder: Path, study: Study) -> bool:
    """Whether `folder` holds this same demo, so that running it twice loses nothing."""
    try:
        earlier = store.load_study(folder)
    except InputError:
        return False
    return earlier.fingerprint == study.fingerprint and not (earlier.edits or earlier.revisions)
