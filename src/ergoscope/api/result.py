"""What `assess` returns."""

from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path

import polars as pl

from ergoscope.assessments.method import Headline
from ergoscope.assessments.tables import all_tables, frames_table
from ergoscope.pipeline import options
from ergoscope.pipeline.analysis import save_result
from ergoscope.pipeline.exports import SUFFIXES, write_export
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.outputs import report_page
from ergoscope.pipeline.pictures import find_source
from ergoscope.study.assessed import AssessedStudy, Summary
from ergoscope.video.source import Source


class Result:
    """An assessment in memory, from `assess`. In a notebook it shows its report.

    Examples
    --------
    >>> _ = ergoscope.demo("demo")
    >>> result = ergoscope.assess("demo/skeleton.parquet", load="4kg")
    >>> result.summary["reba"]["score"] == result.headlines["reba"].value
    True
    >>> result.save("light").name, result.export("light.pdf").name
    ('light', 'light.pdf')
    """

    def __init__(self, assessed: AssessedStudy, folder: Path | None = None) -> None:
        self.assessed, self.folder = assessed, folder

    @property
    def summary(self) -> Summary:
        """The content of summary.json."""
        return self.assessed.summary

    @property
    def headlines(self) -> dict[str, Headline]:
        """The value, range and level of each method that applies, by its name."""
        return self.assessed.assessment.headlines

    @property
    def notices(self) -> list[str]:
        """The warnings at the top of the report."""
        return list(map(str, self.assessed.notices))

    @cached_property
    def frames(self) -> pl.DataFrame:
        """The content of frames.csv: a row for each frame and person, with angles in degrees."""
        return frames_table(self.assessed.assessment)

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table of a study, such as `segments`, `actions`, `cycles` and `lifts`."""
        return all_tables(self.assessed.assessment)

    @cached_property
    def _source(self) -> Source | None:
        return find_source(self.assessed.study.recording.origin, self.folder or Path())

    def save(self, output: PathName, *, overwrite: bool = False) -> Path:
        """Write it as a study, which the workbench opens.

        Parameters
        ----------
        output
            The study's folder.
        overwrite
            Replace an earlier study of that name, unless that would lose edits made in the workbench.
        """
        save_result(self.assessed, self._source, Path(output), overwrite)
        return Path(output)

    def export(self, output: PathName, *, overwrite: bool = False) -> Path:
        """Write one file, as `ergoscope.export` does.

        Parameters
        ----------
        output
            The report (.pdf, .html), every table (.xlsx) or the labels (.csv, .eaf).
        overwrite
            Replace a file of that name.
        """
        target = options.new_file(output, SUFFIXES, overwrite)
        write_export(self.assessed, self._source, target)
        return target

    def __reduce__(self) -> tuple[object, ...]:
        """Only what was measured and entered is pickled."""
        return Result, (AssessedStudy(replace(self.assessed.study)), self.folder)

    def __repr__(self) -> str:
        origin, inferred = self.assessed.study.recording.origin, self.assessed.assessment.inferred_headline
        lines = [f"{one.label} {one.text}: {one.level}" for one in self.headlines.values()]
        lines += [f"{inferred.label} {inferred.text}: {inferred.level}, inferred"] if inferred else []
        lines += [why.loads.statement] if (why := self.assessed.assessment.explanation) else []
        return "\n  ".join([f"Result of {origin.name}, {origin.duration_s:.1f} s", *lines, *self.notices])

    def _repr_html_(self) -> str:
        """In a frame of its own, so that its styles and the notebook's leave each other alone."""
        page = escape(report_page(self.assessed, self._source))
        style = "width: 100%; height: 760px; border: 0"
        return f'<iframe title="Ergoscope report" sandbox style="{style}" srcdoc="{page}"></iframe>'
