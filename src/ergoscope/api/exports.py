"""`export` and `compare`: files made from stored studies."""

from pathlib import Path

from ergoscope.api.result import Result
from ergoscope.formats.files import write_text
from ergoscope.pipeline import options
from ergoscope.pipeline.comparison import Comparison, compare_studies
from ergoscope.pipeline.options import PathName
from ergoscope.study.assessed import AssessedStudy
from ergoscope.study.store import load_study
from ergoscope.study.what_if import WhatIf


def export(study: PathName, output: PathName, *, overwrite: bool = False) -> Path:
    """Write a study's report, tables or labels to one file.

    Parameters
    ----------
    study
        Its folder.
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
    return Result(AssessedStudy(load_study(Path(study))), Path(study)).export(output, overwrite=overwrite)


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
) -> Comparison:
    """Compare two studies under the first one's thresholds.

    Parameters
    ----------
    before, after
        The studies' folders. They may be the same, with a what-if.
    output
        The page to write, ending in .html.
    load, coupling
        What if `after` had this load, such as "8kg", or this grip?
    lift_height, lift_reach
        What if the low end of each lift in `after` were this high, or this far away, such as "75cm"?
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
    figures, page = compare_studies(Path(before), Path(after), WhatIf(load, coupling, lift_height, lift_reach))
    write_text(target, page)
    return figures
