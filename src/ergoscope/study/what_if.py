"""A study with other loads, grips or lifts supposed, and the same postures."""

from dataclasses import dataclass, replace

from ergoscope.assessments.conditions import LOADS, Conditions
from ergoscope.assessments.handling import EnteredLift
from ergoscope.data.quantities import metres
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
        """Every load that is not zero and every coupling are changed, and each lift's low end. No lift is lowered."""
        task, lifts = assessed.study.task, assessed.assessment.job.handling.lifts
        sections: list[tuple[list[str | int], Conditions]] = [(["conditions"], task.conditions)]
        sections += [(["action", name], own) for name, own in task.action.items()]
        sections += [(["span", index], span) for index, span in enumerate(task.span)]
        changes: list[tuple[list[str | int], dict[str, str | None]]] = [
            (place, {"coupling": self.coupling} | dict.fromkeys(_loads_in(own), self.load)) for place, own in sections
        ]
        if not (any(_loads_in(own) for _, own in sections) or any(one.entries.load for one in lifts)):
            changes.append((["conditions"], {"load": self.load}))
        changes += [(["lift", str(one.key_s)], self._for_lift(one)) for one in lifts]
        return replace(assessed.study, task_text=with_sections(assessed.study.task_text, changes))

    def _for_lift(self, one: EnteredLift) -> dict[str, str | None]:
        taped = one.entries.origin_height, one.entries.destination_height
        heights = {
            end: place.vertical_m if own is None else own
            for end, own, place in zip(("origin", "destination"), taped, (one.lift.origin, one.lift.destination))
        }
        least = metres(self.lift_height) if self.lift_height else 0
        raised = {f"{end}_height": self.lift_height for end, height in heights.items() if height < least}
        low_end = min(heights, key=heights.__getitem__)
        return raised | {f"{low_end}_reach": self.lift_reach, "load": self.load if one.entries.load else None}


def _loads_in(own: Conditions) -> list[str]:
    return ["load"] * any(getattr(own, name) for name in LOADS) + ["lift_load"] * bool(own.lift_load)
