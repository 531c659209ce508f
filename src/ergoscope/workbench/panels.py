"""What the workbench shows of a whole study after each edit, as blocks."""

from dataclasses import dataclass

from ergoscope.assessments.assessment import LEAD, Assessment
from ergoscope.assessments.method import Event, Method
from ergoscope.assessments.sections import overview
from ergoscope.assessments.sections.time_study import MOST_ROWS, worst_score
from ergoscope.data.blocks import Block, Chart, Paragraph, Ribbon, Table
from ergoscope.data.text import Text, dot, duration, minutes, soft, strong
from ergoscope.data.timeline import Segment, Timeline
from ergoscope.study.assessed import AssessedStudy

MOST_SEGMENTS, MOST_DOUBTS, MOST_EVENTS = 1500, 8, 25


@dataclass(frozen=True)
class Panels:
    """The timeline and the events are those between the two times."""

    assessed: AssessedStudy
    start_s: float
    end_s: float

    @property
    def assessment(self) -> Assessment:
        return self.assessed.assessment

    def headline(self) -> Text:
        lead, inferred = self.assessment.headlines.get(LEAD.name), self.assessment.inferred_headline
        count, text = len(self.assessed.notices), list[Text](["No score"])
        about = [f"{count} notice{'s' * (count > 1)} under Result" if count else ""]
        if lead:
            text = [f"{lead.label} ", lead.chip, f" {lead.level}"]
            about = [
                lead.range_text and f"likely {lead.range_text}",
                f"{self.assessment.job.scored_share:.0%} scored",
                *about,
            ]
            if (top := self.assessment.verdict) and top.headline is not lead:
                text += [f" · {top.headline.label} ", top.headline.chip, " governs"]
        elif inferred:
            text = [inferred.chip, f" {inferred.level}, inferred"]
        return [text, " ", soft(" · ".join(filter(None, about)))]

    def result(self) -> list[Block]:
        """The top of the report."""
        return [*self.assessed.notices, *overview.blocks(self.assessment)]

    def load(self) -> Text:
        if (why := self.assessment.explanation) is None:
            return ""
        asked: list[Text] = [[" ", strong(one["question"]), f" {one['effect']}"] for one in why.questions[:1]]
        return [why.loads.statement, *asked]

    def chart(self) -> Chart:
        found = self.assessment.job.findings
        scores = LEAD.measured_lane(found, 76) if found else Ribbon(LEAD.label, Timeline(), 76)
        width_s = max(min(self.end_s, self.assessment.job.duration_s) - self.start_s, 0.1)
        return Chart(width_s, [Ribbon("Steps", Timeline(), 28), scores], self.start_s)

    def segments(self) -> list[Segment]:
        """If there are too many to draw, the longest."""
        shown = [one for one in self.assessment.job.timeline if one.end_s > self.start_s and one.start_s < self.end_s]
        return sorted(sorted(shown, key=lambda one: one.start_s - one.end_s)[:MOST_SEGMENTS])

    def doubts(self) -> list[Segment]:
        predicted = (one for one in self.assessment.job.recording.timeline if one.confidence < 1)
        return sorted(predicted, key=lambda one: one.confidence)[:MOST_DOUBTS]

    def steps(self) -> Table:
        rows: list[list[Text]] = [
            [
                [dot(step=row["label"]), row["label"]],
                str(row["count"]),
                duration(row["median_s"] or 0),
                minutes(row["medium_or_worse"]) if row["reba"] else "",
                worst_score(row),
            ]
            for row in self.assessment.actions[:MOST_ROWS]
        ]
        return Table(["", "Count", "Median", "min/h at medium+", "Worst"], rows)

    def outcome(self, method: Method) -> list[Block]:
        if (outcome := self.assessment.outcomes.get(method)) is None:
            return []
        return [*outcome.notices, Paragraph(outcome.introduction, small=True), *outcome.blocks]

    def events(self, method: Method) -> list[Event]:
        outcome = self.assessment.outcomes.get(method)
        return [event for event in (outcome.events if outcome else ()) if event.end_s >= self.start_s][:MOST_EVENTS]
