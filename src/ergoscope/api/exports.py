"""`export` and `compare`: files made from stored studies."""

from pathlib import Path

from ergoscope.api.result import Result
from ergoscope.data.keywords import taking
from ergoscope.formats.files import write_text
from ergoscope.pipeline import options
from ergoscope.pipeline.comparison import Comparison, Side, compare_studies
from ergoscope.pipeline.options import PathName
from ergoscope.study.assessed import AssessedStudy
from ergoscope.study.store import load_study
from ergoscope.study.what_if import WhatIf


def _opened(study: PathName | Result) -> Result:
    return study if isinstance(study, Result) else Result(AssessedStudy(load_study(Path(study))), Path(study))


@taking()
def export(study: PathName | Result, output: PathName, *, overwrite: bool = False) -> Path:
    """Write a study's report, tables or labels to one file.

    Parameters
    ----------
    study
        Its folder, or a result of `assess`.
    output
        By its ending: the report (.pdf, .html), the report with every table (.xlsx), or the labels (.csv, .eaf).
    overwrite
        Replace a file of that name.

    Examples
    --------
    >>> _ = ergoscope.demo("demo")
    >>> ergoscope.export("demo", "labels.csv").name
    'labels.csv'
    """
    return _opened(study).export(output, overwrite=overwrite)


@taking()
def compare(
    before: PathName | Result,
    after: PathName | Result,
    output: PathName,
    *,
    load: str | None = None,
    coupling: str | None = None,
    lift_height: str | None = None,
    lift_reach: str | None = None,
    overwrite: bool = False,
) -> Comparison:
    """Compare two studies under the first one's thresholds.

    Parameters
    ----------
    before, after
        The studies' folders, or results of `assess`. They may be the same, with a what-if.
    output
        The page to write, ending in .html.
    load, coupling
        What if `after` had this load, such as "8kg", or this grip?
    lift_height, lift_reach
        What if the low end of each lift in `after` were raised to this height, or were this far away, such as "75cm"?
    overwrite
        Replace a file of that name.

    Examples
    --------
    >>> _ = ergoscope.demo("demo")
    >>> change = ergoscope.compare("demo", "demo", "what-if.html", load="3kg")
    >>> [row["method"] for row in change["headlines"] if row["after"] < row["before"]]
    ['reba', 'niosh']
    """
    target = options.new_file(output, (".html",), overwrite)
    first, second = (Side(one.assessed, one.folder) for one in map(_opened, (before, after)))
    figures, page = compare_studies(first, second, WhatIf(load, coupling, lift_height, lift_reach))
    write_text(target, page)
    return figures
