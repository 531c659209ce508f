"""`ergoscope analyze`."""

from pathlib import Path
from typing import Unpack

from ergoscope.pipeline.analysis import make_study, task_text
from ergoscope.pipeline.options import PathName
from ergoscope.pipeline.reading import ReadingOptions, reading
from ergoscope.pipeline.recordings import Input
from ergoscope.study.summary import Summary


def analyze(
    input: Input,
    output: PathName,
    *,
    task: PathName | None = None,
    load: str | None = None,
    coupling: str | None = None,
    preset: str | None = None,
    video: bool = True,
    overwrite: bool = False,
    **options: Unpack[ReadingOptions],
) -> Summary:
    """Assess a recording, write the study to the folder `output`, and return its summary."""

    def entries(earlier: Path | None) -> str:
        return task_text(Path(task) if task else earlier, load, coupling, preset)

    return make_study(input, Path(output), reading(video, **options), entries, overwrite)
