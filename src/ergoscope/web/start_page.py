"""The page that lists the studies."""

from urllib.parse import quote

from ergoscope.assessments.conditions import COUPLINGS
from ergoscope.assessments.sections.overview import exposure_bar
from ergoscope.assessments.summary import headlines_in
from ergoscope.data.blocks import Table
from ergoscope.data.text import Text, duration, link, soft
from ergoscope.web.guard import page
from ergoscope.workbench.library import Library, Listed


def start_page(library: Library, problem: str = "") -> str:
    studies = library.studies()
    table = Table(["Study", "Length", "Risk", "Time in each level", "Changed"], list(map(_row, studies)), left=4)
    names = [study.name for study in studies]
    choices = {"newest": names, "oldest": names[::-1], "couplings": COUPLINGS}
    lists = {name: dict(zip(values, values)) for name, values in choices.items()}
    return page("start.html", table=table, root=library.root, problem=problem, **lists)


def _row(study: Listed) -> list[Text]:
    name, changed = link(study.name, f"/study/{quote(study.name)}/"), soft(f"{study.changed:%Y-%m-%d %H:%M}")
    if (summary := study.summary) is None:
        return [name, "", soft("Damaged"), "", changed]
    lead = next((one for _, one in headlines_in(summary) if one.exposure and not one.inferred), None)
    risk: list[Text] = [soft("No measured score"), ""]
    if lead:
        risk = [[lead.chip, f" {lead.level}"], exposure_bar(lead.exposure)]
    return [[name, soft(f" {summary['job']['name']}")], duration(summary["source"]["duration_s"]), *risk, changed]
