"""The top of the report: the headlines, the time in each level, what to change, and the body map."""

from collections.abc import Sequence

from ergoscope.assessments.assessment import LEAD, Assessment, Explanation
from ergoscope.assessments.job import Job
from ergoscope.assessments.method import ExposureRow, Headline
from ergoscope.assessments.posture.inputs import unseen_statement
from ergoscope.assessments.unmeasured import InclinationRow
from ergoscope.assessments.verdict import Governing
from ergoscope.data.blocks import Block, BodyMap, Card, Columns, Figures, MappedPart, Paragraph, Table, Verdict
from ergoscope.data.text import Run, Text, bar, between, chip, dot, duration, minutes, note, plain, soft, strong

_WIDTHS = (1.75, 1)
MOST_CORRECTIONS = 5


def blocks(assessment: Assessment) -> list[Block]:
    why, found = assessment.explanation, list[Block]()
    if (top := assessment.verdict) and top.method != LEAD.name:
        found.append(Card([_governing(top)], "The finding that governs"))
    if why:
        headline, timed = assessment.headlines[LEAD.name], not assessment.job.recording.is_still
        levels = Card(exposure(headline, timed), "Time in each level" if timed else f"{LEAD.label} levels")
        governs = top and top.headline is headline
        lead = Card(_verdict(assessment, why), "The finding that governs" if governs else "The whole body")
        changes = [Card([_corrections(why, headline)], "What to change")]
        asked = [Card([_questions(why, headline)], f"What {LEAD.label} assumes")] if why.questions else []
        found += [
            Columns([[lead], [levels]], _WIDTHS),
            Columns([[*asked, *changes], [Card([_body_map(why)], "Body map · worst part scores")]], _WIDTHS),
        ]
    if inferred := assessment.inferred_headline:
        share = inferred.covers_s / assessment.job.duration_s
        if top and top.headline.inferred:
            found[:0] = [Paragraph(strong("The risk that is inferred from the actions governs."))] * bool(why)
            found.insert(bool(why), _inferred(inferred, share))
        elif share > 0.02:
            found.append(_inferred(inferred, share))
    if assessment.inclination:
        found.append(Card([_inclination(assessment.inclination)], "Inclination from the reference pose"))
    return found


def _governing(top: Governing) -> Verdict:
    headline = top.headline
    return headline.verdict(
        [headline.detail and f"{headline.detail.capitalize()}. ", top.reason],
        caption=headline.range_text and f"likely {headline.range_text}",
    )


def _occurrence(job: Job) -> str:
    assert job.findings is not None
    if job.recording.is_still:
        return ""
    count, seconds = LEAD.scores(job.findings).worst
    times = {1: "once", 2: "twice"}.get(count, f"{count} times")
    return f"The worst posture occurs {times} in {duration(job.scored_s)}, for {duration(seconds)} in all. "


def _verdict(assessment: Assessment, why: Explanation) -> list[Block]:
    job, headline, top = assessment.job, assessment.headlines[LEAD.name], assessment.verdict
    overridden = f" It includes the assessor's overrides; without them it is {why.machine_score}."
    likely = f"Measurement error makes {headline.low} to {headline.high} likely. " if headline.range_text else ""
    lines: list[Text] = [
        _occurrence(job) + why.loads.statement + (overridden if why.overrides else ""),
        soft(likely + unseen_statement(why.inputs)),
        soft(top.reason if top and top.headline is headline else ""),
    ]
    figures: dict[str, Text] = {
        "Driven by": (why.driving_part or "no one part").replace("_", " ").capitalize(),
        "Time scored": "One instant" if job.recording.is_still else f"{job.scored_share:.0%}",
    }
    for name, other in assessment.headlines.items():
        if name != LEAD.name:
            label = other.label + (other.range_text and f" · likely {other.range_text}")
            figures[label] = [other.chip, f" {other.level}"]
    return [headline.verdict(*filter(plain, lines), caption=f"of {LEAD.levels[-1].last}"), Figures(figures)]


def _then(headline: Headline, score: int) -> Text:
    return [soft(f"{headline.text} → "), chip(str(score), LEAD.level(score).severity)]


def _questions(why: Explanation, headline: Headline) -> Table:
    rows: list[list[Text]] = [
        [[strong(one["question"]), f" {one['effect']}"], _then(headline, one["score"])] for one in why.questions
    ]
    return Table(["", ""], rows)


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
    rows: list[list[Text]] = [
        [[strong(one["what"]), note(one["how"].capitalize())], _then(headline, one["job_score"])]
        for one in why.corrections[:MOST_CORRECTIONS]
    ]
    if not rows:
        several = " Several postures reach it; the worksheets below show what strains in each."
        return Paragraph(soft("No single correction lowers the score." + several * (headline.severity > 1)))
    return Table(["One correction at a time, with the whole job scored again", LEAD.label], rows)


def _body_map(why: Explanation) -> BodyMap:
    return BodyMap(
        {
            key: MappedPart(
                f"{part['name']} {part['score'] or ''}".strip(),
                ("estimated" if part["estimated"] else f"{part['strained_share']:.0%} off neutral")
                if part["score"]
                else "not measured",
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
