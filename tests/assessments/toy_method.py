"""A made-up method. A test copies this one file among the real ones."""

import numpy as np

from ergoscope.assessments.fields import Number, Strict, entry
from ergoscope.assessments.method import Headline, Method, Outcome
from ergoscope.data.blocks import Chart, Lines, Notice, Table


class Stooping(Strict):
    bad_back_factor: Number = entry("Bad back factor", 2, "multiplies the index", default=1, gt=0)


class StoopIndex(Method):
    name, label, title = "stoop-index", "Stoop", "The Stoop Index (version 1)"
    entries = Stooping

    def calculate(self, typed, share=1.0):
        index = round(10 * share * typed.bad_back_factor, 2)
        headline = Headline("Stoop index", index, "Too stooped" if index > 3 else "Upright", 3 * (index > 3), digits=2)
        return Outcome(
            headline,
            {"index": index},
            [headline.verdict(), Table(["Term", "Value"], [["Share stooped", f"{share:.0%}"]])],
            notices=[Notice("This index is made up.", "Do not act on it.")],
            tables={"stoops": [{"share": share}]},
        )

    def assess(self, job, entries):
        if job.findings is None:
            return None
        trunk = job.findings.posture.angle["trunk_flexion"]
        outcome = self.calculate(entries, float(np.mean(trunk > 20)))
        chart = Chart(job.duration_s, [Lines("Stoop", job.findings.time_s, {"trunk": trunk}, [20], "°")])
        return Outcome(**vars(outcome) | {"blocks": [*outcome.blocks, chart], "frames": {"stoop_deg": trunk}})


METHOD = StoopIndex()
