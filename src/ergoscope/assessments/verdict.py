"""Which finding governs: the most severe, whichever method gave it."""

from collections.abc import Mapping
from typing import NamedTuple

from ergoscope.assessments.method import Headline, Method
from ergoscope.assessments.posture.inputs import Loads
from ergoscope.data.blocks import Notice

HEAVIEST_KG = 23
"""The posture scales stop at 10 or 20 kg, and the lifting equation allows no more than this at its best."""
FORCE = "force"


class Governing(NamedTuple):
    method: str
    headline: Headline
    reason: str


def excessive_force(loads: Loads) -> tuple[Headline, Notice] | None:
    if loads.greatest_kg <= HEAVIEST_KG:
        return None
    pushed = loads.most_push_kg > loads.most_kg
    what, value = ("Push, N", round(loads.most_push_n)) if pushed else ("Load, kg", round(loads.most_kg, 2))
    words = f"A push or pull of {value} N" if pushed else f"A load of {value:g} kg"
    headline = Headline(
        what,
        value,
        "Too heavy for the posture scores",
        3,
        "Assess the force itself",
        digits=2 * (value != round(value)),
    )
    text = (
        "They score all forces above 10 or 20 kg alike, so they understate this one, however low they read. "
        "Assess it with a method for lifting, carrying or pushing."
    )
    return headline, Notice(f"{words} is beyond the scale of the posture methods.", text)


def governing(headlines: Mapping[Method, Headline], others: Mapping[str, Headline]) -> Governing | None:
    """Of equally severe findings, one that scores no posture governs, and then the first method's."""
    every = [*others.items(), *((method.name, headline) for method, headline in headlines.items())]
    if not every:
        return None
    name, top = max(every, key=lambda pair: (pair[1].severity, not pair[1].exposure))
    milder = {method: one for method, one in headlines.items() if 0 <= one.severity < top.severity}
    equal = [one.label for _, one in every if one.severity == top.severity > 1 and one is not top]
    also = f" As severe: {', '.join(equal)}." * bool(equal)
    if not milder:
        return Governing(name, top, f"No method finds more.{also}" if len(every) > 1 else "")
    reasons = [f"{one.label} {method.scope}" for method, one in milder.items() if method.scope]
    why = f" {'; '.join(reasons)}." if reasons else ""
    return Governing(name, top, f"It is the most severe finding, and a milder one does not cancel it.{also}{why}")
