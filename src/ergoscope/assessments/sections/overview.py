"""The top of the report: the headlines, the time in each level, what to change, and the body map."""

from collections.abc import Sequence

from ergoscope.assessments.assessment import LEAD, Assessment, Explanation
from ergoscope.assessments.method import ExposureRow, Headline
from ergoscope.assessments.methods.reba.advice import CORRECTIONS, QUESTIONS
from ergoscope.assessments.unmeasured import InclinationRow
from ergoscope.data.blocks import Block, BodyMap, Card, Columns, Figures, MappedPart, Paragraph, Table, Verdict
from ergoscope.data.text import Run, Text, bar, between, chip, dot, minutes, note, soft, strong

_WIDTHS = (1.75, 1)
MOST_CORRECTIONS = 5


def blocks(assessment: Assessment) -> list[Block]:
    why, found = assessment.explanation, list[Block]()
    if why:
        headline, timed = assessment.headlines[LEAD.name], not assessment.job.recording.is_still
        levels = Card(exposure(headline, timed), "Time in each level" if timed else f"{LEAD.label} levels")
        changes = Card([_corrections(why, headline)], "What to change")
        found += [
            Columns([[Card(_verdict(assessment, why))], [levels]], _WIDTHS),
            Columns([[changes], [Card([_body_map(why)], "Body map · worst sustained part scores")]], _WIDTHS),
        ]
    if inferred := assessment.inferred_headline:
        share = inferred.covers_s / assessment.job.duration_s
        found += [_inferred(inferred, share)] if not why or share > 0.02 else []
    if assessment.inclination:
        found.append(Card([_inclination(assessment.inclination)], "Inclination from the reference pose"))
    return found


def _verdict(assessment: Assessment, why: Explanation) -> list[Block]:
    job, headline = assessment.job, assessment.headlines[LEAD.name]
    rule = "" if job.recording.is_still else "The worst posture held for a second or recurring each cycle. "
    overridden = f" It includes the assessor's overrides; without them it is {why.machine_score}."
    lines: list[Text] = [rule + why.loads.statement + (overridden if why.overrides else "")]
    if headline.range_text:
        narrow = f" Entering {QUESTIONS[why.question][0]} would narrow that most." if why.question else ""
        lines.append(
            soft(f"What is unknown or uncertain could put it anywhere from {headline.min} to {headline.max}.{narrow}")
        )
    figures: dict[str, Text] = {
        "Driven by": (why.driving_part or "no one part").replace("_", " ").capitalize(),
        "Time scored": "One instant" if job.recording.is_still else f"{job.scored_share:.0%}",
    }
    for name, other in assessment.headlines.items():
        if name != LEAD.name:
            figures[other.label + (other.range_text and f" · range {other.range_text}")] = [
                other.chip,
                f" {other.level}",
            ]
    return [headline.verdict(*lines, caption=f"of {LEAD.levels[-1].last}"), Figures(figures)]


def exposure_bar(levels: Sequence[ExposureRow]) -> Run:
    return bar((level["severity"], level["minutes_per_hour"] / 60) for level in levels)


def exposure(headline: Headline, timed: bool = True) -> list[Block]:
    daily = headline.exposure[0]["minutes_per_day"] is not None
    columns = ["", headline.label, "min/hour", "min/day"][: 2 + timed + (timed and daily)]
    rows: list[list[Text]] = [
        [
            [dot(level["severity"]), level["name"]],
            soft(between(level["first"], level["last"]) or str(level["first"])),
            strong(minutes(level["minutes_per_hour"])),
            minutes(level["minutes_per_day"] or 0),
        ]
        for level in headline.exposure
    ]
    return [Paragraph(exposure_bar(headline.exposure)), Table(columns, [row[: len(columns)] for row in rows], left=2)]


def _corrections(why: Explanation, headline: Headline) -> Block:
    rows: list[list[Text]] = []
    for correction in why.corrections[:MOST_CORRECTIONS]:
        change, after = CORRECTIONS[correction["part"]], correction["job_score"]
        lowered = [soft(f"{headline.text} → "), chip(str(after), LEAD.level(after).severity)]
        effect = lowered if after < (headline.value or 0) else [soft("eases other moments")]
        rows.append([[strong(change.what), note(change.how.capitalize())], effect])
    if not rows:
        return Paragraph(soft("No single correction lowers the score."))
    return Table(["One correction at a time, with the whole job scored again", LEAD.label], rows)


def _body_map(why: Explanation) -> BodyMap:
    return BodyMap(
        {
            key: MappedPart(
                f"{part['name']} {part['score'] or ''}".strip(),
                f"{part['strained_share']:.0%} off neutral" if part["score"] else "not measured",
                part["severity"],
            )
            for key, part in why.body_parts.items()
        }
    )


def _inferred(headline: Headline, share: float) -> Block:
    text = (
        f"Posture is not measured in {share:.0%} of this recording. There, each action takes the score that it had "
        "when the model was trained, so a change in how it is done would not show."
    )
    title = f"{headline.level}, inferred from the actions."
    tile = Verdict(headline.label, headline.text, "inferred", headline.severity, title, [text])
    return Columns([[Card([tile])], [Card(exposure(headline), "Inferred time in each level")]], _WIDTHS)


def _inclination(rows: Sequence[InclinationRow]) -> Table:
    return Table(
        ["Sensor", "10th percentile", "Median", "90th percentile", "Time over 20°", "Time over 60°"],
        [
            [
                strong(row["part"].replace("_", " ")),
                *(f"{angle:.0f}°" for angle in (row["p10_deg"], row["p50_deg"], row["p90_deg"])),
                *(f"{share:.0%}" for share in (row["share_over_20_deg"], row["share_over_60_deg"])),
            ]
            for row in rows
        ],
    )
