"""`ergoscope compare`."""

from pathlib import Path

from ergoscope.data.errors import InputError
from ergoscope.formats.files import write_text
from ergoscope.pipeline import options
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.pictures import find_source, posture_pictures
from ergoscope.report.pages import render
from ergoscope.study.comparison import differences, what_if
from ergoscope.study.results import Results
from ergoscope.study.store import load_study
from ergoscope.study.summary import Summary, summarise


def compare(
    before: PathName,
    after: PathName,
    output: PathName,
    *,
    load: str | None = None,
    coupling: str | None = None,
    lift_height: str | None = None,
    lift_reach: str | None = None,
    overwrite: bool = False,
) -> Summary:
    """Compare two studies under the first one's thresholds. The other arguments ask “what if?” of the second."""
    target = options.new_file(output, (".html",), overwrite)
    result, page = comparison(Path(before), Path(after), load, coupling, lift_height, lift_reach)
    write_text(target, page)
    return result


def comparison(
    before: Path, after: Path, load: str | None, coupling: str | None, height: str | None, reach: str | None
) -> tuple[Summary, str]:
    first = Results(load_study(before))
    second = Results(what_if(load_study(after), load, coupling, height, reach), fixed_limits=first.limits)
    sides, pictures = [], []
    for folder, results in ((before, first), (after, second)):
        if results.assessment is None:
            raise InputError(
                "has no measured posture, so a change in it cannot show. Compare studies of video or skeletons.", folder
            )
        sides.append(summarise(results) | {"name": folder.resolve().name})
        pictures += posture_pictures(results, results.worst_frames[:1], find_source(results.study.origin, folder))
    supposed = {"load": load, "coupling": coupling, "lift height": height, "lift reach": reach}
    result: Summary = {
        "before": sides[0],
        "after": sides[1],
        "what_if": {name: value for name, value in supposed.items() if value},
    }
    result |= differences(*sides) | {"thresholds_replaced": Results(second.saved).limits != first.limits}
    return result, render("comparison.html", c=result, pictures=pictures)
