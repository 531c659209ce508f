"""Giving a recording its steps, from labels or a model, and its cycle."""

from dataclasses import replace
from pathlib import Path

from ergoscope.activity.periodicity import find_cycles
from ergoscope.data import progress
from ergoscope.data.example import Example
from ergoscope.data.recording import Recording
from ergoscope.data.timeline import Timeline
from ergoscope.formats.label_files import read_labels
from ergoscope.formats.labels import timeline_from
from ergoscope.pipeline.reading import Reading


def for_a_model(recording: Recording) -> Example:
    """The streams as a data set would hold them: a video's skeleton is its pose."""
    origin = recording.origin
    example = recording.example(origin.name)
    if origin.kind != "video":
        return example
    return replace(
        example, skeleton=None, pose=example.skeleton, video=Path(origin.path), video_span_s=(0, origin.duration_s)
    )


def with_steps(recording: Recording, how: Reading) -> Recording:
    """Labels win over the model, which then only lends its risks."""
    origin, timeline, model = recording.origin, recording.timeline, how.model
    example = recording.example(origin.name)
    progress.report("Finding the steps and the cycle", 0)
    starts_s = find_cycles(example) if example.timed else []
    if isinstance(how.labels, Timeline):
        timeline = timeline_from(how.labels, origin.duration_s)
    elif how.labels:
        timeline = read_labels(how.labels, Path(origin.name).stem, origin.duration_s, how.label_choice)
    elif model:
        timeline = model.predict(for_a_model(recording))
        origin.notes.append(
            f"Steps are predicted by a {model.options.method} model. {model.trained.settings.get('note', '')}".strip()
        )
    if model and how.labels:
        origin.notes.append("Steps come from the labels, not from the model, which only lends each action's risk.")
    risks = model.action_risk if model else {}
    return replace(recording, timeline=timeline, cycle_starts_s=starts_s, action_risk=risks)
