"""Two studies side by side, and whether their difference is more than that between one job's cycles."""

from dataclasses import replace
from typing import Any

import numpy as np

from ergoscope.study.results import Results
from ergoscope.study.study import Study
from ergoscope.study.summary import Summary
from ergoscope.study.task import LOADS, with_values

LEAST_CYCLES = 3


def what_if(study: Study, load: str | None, coupling: str | None, height: str | None, reach: str | None) -> Study:
    """The study with every load that is not zero, every coupling, or the low end of every lift changed."""
    text, task = study.task_text, study.task
    sections: list[tuple[list[Any], Any]] = [
        (["conditions"], task.conditions),
        *((["action", name], own) for name, own in task.action.items()),
    ]
    sections += [(["span", index], span) for index, span in enumerate(task.span)]
    loaded = [section for section, own in sections if any(getattr(own, name) for name in LOADS)] or [["conditions"]]
    for section, _ in sections:
        changes = {"load": load if section in loaded else None, "coupling": coupling}
        if any(changes.values()):
            text = with_values(text, section, {name: value for name, value in changes.items() if value})[0]
    for lift in Results(study).lifts if load or height or reach else ():
        end = "origin" if lift.origin.vertical_m < lift.destination.vertical_m else "destination"
        own = [entry for at_s, entry in task.lift.items() if lift.start_s - 0.5 <= at_s <= lift.end_s + 0.5]
        changes = {
            f"{end}_height": height,
            f"{end}_reach": reach,
            "load": load if any(entry.load for entry in own) else None,
        }
        if any(changes.values()):
            text = with_values(
                text,
                ["lift", f"{lift.start_s + 0.0137:.4f}"],
                {name: value for name, value in changes.items() if value},
            )[0]
    return replace(study, task_text=text)


def differences(before: Summary, after: Summary) -> Summary:
    old, new = ({row["label"]: row for row in side["actions"]} for side in (before, after))
    return {
        "actions": [{"label": label, "before": old.get(label), "after": new.get(label)} for label in old | new],
        "assumptions": _assumptions(before, after),
        "cycles": _beyond_noise(
            *(
                [
                    row["medium_or_worse"]
                    for row in side["cycles"]["list"]
                    if row["status"] == "complete" and row.get("reba")
                ]
                for side in (before, after)
            )
        ),
    }


def _assumptions(before: Summary, after: Summary) -> list[tuple[str, str, str]]:
    def stated(side: Summary) -> dict[str, str]:
        inputs = {
            row["name"]: f"{row['status']} {row['value']}".strip()
            + (f", for {row['known_share']:.0%} of the time" if 0.1 < row["known_share"] < 0.9 else "")
            for row in side["inputs"]
        }
        about = {
            "Recording": side["source"]["kind"],
            "Hours a day": side["job"]["hours_per_day"],
            "Overrides": len(side["overrides"]),
            "Excluded spans": len(side["excluded"]),
        }
        about |= {"Time scored": f"{round(side['scored_share'], 1):.0%}"} | {
            f"Lifting: {k.replace('_', ' ')}": v for k, v in side["lifting"]["entered"].items()
        }
        return inputs | {name: "not entered" if value is None else str(value) for name, value in about.items()}

    old, new = stated(before), stated(after)
    return [(name, old[name], new[name]) for name in old if old[name] != new[name]]


def _beyond_noise(before: list[float], after: list[float]) -> Summary:
    """Welch's 95% interval for the change in minutes an hour at medium risk or worse, over cycles."""
    result: Summary = {"before": before, "after": after, "verdict": "unknown"}
    if min(len(before), len(after)) < LEAST_CYCLES:
        return result
    from scipy.special import stdtrit

    variances = np.array([np.var(side, ddof=1) / len(side) + 1e-9 for side in (before, after)])
    freedom = variances.sum() ** 2 / (variances**2 / [len(before) - 1, len(after) - 1]).sum()
    change, margin = float(np.mean(after) - np.mean(before)), float(stdtrit(freedom, 0.975) * np.sqrt(variances.sum()))
    verdict = "noise" if abs(change) <= margin else "better" if change < 0 else "worse"
    return result | {"change": round(change, 2), "margin": round(margin, 2), "verdict": verdict}
