"""Entries as users give them: a task file, a dictionary, or options."""

from pathlib import Path

from ergoscope.pipeline.options import PathName
from ergoscope.study.store import read_task_text
from ergoscope.study.task import Task, parse_task

TaskInput = PathName


def read_task(task: TaskInput | None) -> Task:
    return parse_task(read_task_text(Path(task))) if task else Task()
