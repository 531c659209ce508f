"""A study with other loads, grips or lifts supposed, and the same postures."""

from dataclasses import dataclass, replace

from ergoscope.assessments.conditions import LOADS, Conditions
from ergoscope.assessments.methods.niosh.recorded import entries_of
from ergoscope.study.assessed import AssessedStudy
from ergoscope.study.study import Study
from ergoscope.study.task_file import with_sections


@dataclass(frozen=True)
class WhatIf:
    """As typed. What is empty stays as entered."""

    load: str | None = None
    coupling: str | None = None
    lift_height: str | None = None
    lift_reach: str | None = None

    def supposed(self) -> dict[str, str]:
        return {name.replace("_", " "): value for name, value in vars(self).items() if value}

    def applied_to(self, assessed: AssessedStudy) -> Study:
        """Every load that is not zero, every coupling, and the low end of every lift are changed."""
        task, job = assessed.study.task, assessed.assessment.job
        sections: list[tuple[list[str | int], Conditions]] = [(["conditions"], task.conditions)]
        sections += [(["action", name], own) for name, own in task.action.items()]
        sections += [(["span", index], span) for index, span in enumerate(task.span)]
        loaded = [place for place, own in sections if any(getattr(own, name) for name in LOADS)] or [["conditions"]]
        changes = [
            (place, {"load": self.load if place in loaded else None, "coupling": self.coupling})
            for place, _ in sections
        ]
        for lift in job.lifts if self.load or self.lift_height or self.lift_reach else ():
            end = "origin" if lift.origin.vertical_m < lift.destination.vertical_m else "destination"
            load = self.load if any(entry.load for entry in entries_of(job, lift)) else None
            # A time that no one would type makes a section of its own, which comes last and so wins.
            place: list[str | int] = ["lift", f"{lift.start_s + 0.0137:.4f}"]
            changes.append((place, {f"{end}_height": self.lift_height, f"{end}_reach": self.lift_reach, "load": load}))
        return replace(assessed.study, task_text=with_sections(assessed.study.task_text, changes))
