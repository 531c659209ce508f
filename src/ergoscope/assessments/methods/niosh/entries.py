"""What is entered for the lifting equation: for a job, for one lift in it, and in the calculator."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import model_validator

from ergoscope.assessments.conditions import Coupling
from ergoscope.assessments.fields import AnyCase, Kilograms, Metres, Number, Strict, entry, entry_name
from ergoscope.assessments.methods.niosh.equation import DURATIONS, LiftTask
from ergoscope.risk.hands import Place

Duration = Annotated[Literal["short", "moderate", "long"], AnyCase]
Units = Annotated[Literal["metric", "us"], AnyCase]
_DURATION_HELP = "short (up to 1 hour), moderate (2 hours) or long (8 hours)"
_UNITS = {"metric": "kg, cm", "us": "lb, in"}


class Lifting(Strict):
    """For the NIOSH lifting equation. A clip is only a sample of a shift, so check these."""

    duration: Duration | None = entry("Lifting lasts", "moderate", _DURATION_HELP, words=DURATIONS)
    lifts_per_min: Number | None = entry(
        "Lifts a minute", 2, "over 15 minutes. The default is the rate in the recording", gt=0, le=100
    )
    control: bool | None = entry(
        "Placed with care", True, "the load is regripped, held or placed with care at the destination", blank="as seen"
    )
    units: Units = entry("Units", "us", "pounds and inches", default="metric", blank="kg, cm", words={"us": "lb, in"})


class TypedLift(Strict):
    load: Kilograms = entry("Load", "12 kg", default=...)
    frequency: Number = entry("Lifts a minute", 2, default=..., ge=0, le=100)
    duration: Duration = entry("Lifting lasts", "short", _DURATION_HELP, default=..., words=DURATIONS)
    coupling: Coupling = entry("Coupling (grip)", "good", default="good", blank="good")
    reach: Metres = entry("Origin: reach H", "40 cm", default=...)
    height: Metres = entry("Height V", "30 cm", default=...)
    asymmetry: Number = entry("Angle A", 0, default=0, ge=-180, le=180)
    control: Annotated[bool, AnyCase] = entry("Placed with care", False, default=False, blank="no")
    end_reach: Metres | None = entry("Destination: reach H", "35 cm", "the default is the reach at the origin")
    end_height: Metres = entry("Height V", "95 cm", default=...)
    end_asymmetry: Number = entry("Angle A", 0, default=0, ge=-180, le=180)
    heaviest: Kilograms | None = entry("Heaviest load", "15 kg", "for the composite index")
    units: Units | None = entry("Units", "metric", blank="as the load", words=_UNITS)

    @model_validator(mode="before")
    @classmethod
    def _pounds_give_the_us_form(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        given = {entry_name(name): value for name, value in given.items()}
        return ({"units": "us"} if re.search("lb|pound", str(given.get("load")).lower()) else {}) | given

    @model_validator(mode="after")
    def _heaviest_is_so(self) -> "TypedLift":
        if self.heaviest is not None and self.heaviest < self.load:
            raise ValueError("the heaviest load cannot be lighter than the load")
        return self

    @property
    def system(self) -> str:
        return self.units or "metric"

    def task(self) -> LiftTask:
        end_reach = self.reach if self.end_reach is None else self.end_reach
        return LiftTask(
            Place(self.reach, self.height, self.asymmetry),
            Place(end_reach, self.end_height, self.end_asymmetry),
            self.load,
            self.frequency,
            self.duration,
            self.coupling,
            self.control,
            self.heaviest,
        )
