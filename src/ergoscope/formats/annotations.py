"""The files of annotation tools: ANVIL, ELAN, BORIS and Label Studio. Readers give recordings, each with tiers."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from defusedxml.ElementTree import parse

from ergoscope.data.errors import InputError
from ergoscope.data.timeline import Timeline
from ergoscope.formats.files import MAX_SMALL_BYTES, check_file, parsing, read_text
from ergoscope.formats.labels import LabelRow, is_label_header, label_rows
from ergoscope.formats.tables import read_table

Tiers = dict[str, list[LabelRow]]
Recordings = dict[str, Tiers]


def _xml(path: Path) -> Element:
    check_file(path, MAX_SMALL_BYTES)
    with parsing(path):
        return parse(path).getroot()


def read_anvil(path: Path) -> Recordings:
    """An element's label is its attributes, in order, except a coder's confidence."""
    tiers: Tiers = {}
    for track in _xml(path).iter("track"):
        for element in track.iterfind("el[@start][@end]"):
            values = [
                (a.text or "").strip() for a in element.iter("attribute") if a.get("name", "").lower() != "confidence"
            ]
            name = track.get("name", "")
            row = LabelRow(
                float(element.attrib["start"]),
                float(element.attrib["end"]),
                " / ".join(filter(None, values)) or name,
                f"element {element.get('index')} of {name}",
            )
            tiers.setdefault(name, []).append(row)
    return {"": tiers}


def read_elan(path: Path) -> Recordings:
    root = _xml(path)
    slots = {
        slot.get("TIME_SLOT_ID"): float(slot.attrib["TIME_VALUE"]) / 1000
        for slot in root.iterfind(".//TIME_SLOT[@TIME_VALUE]")
    }
    spans = {
        one.get("ANNOTATION_ID"): [slots.get(one.get(f"TIME_SLOT_REF{end}")) for end in "12"]
        for one in root.iter("ALIGNABLE_ANNOTATION")
    }
    tiers: Tiers = {}
    for tier in root.iter("TIER"):
        for one in tier.iterfind("ANNOTATION/*"):
            name = one.get("ANNOTATION_ID")
            start_s, end_s = spans.setdefault(name, spans.get(one.get("ANNOTATION_REF"), [None, None]))
            if start_s is not None and end_s is not None and (label := one.findtext("ANNOTATION_VALUE", "").strip()):
                tiers.setdefault(tier.get("TIER_ID", ""), []).append(
                    LabelRow(start_s, end_s, label, f"annotation {name}")
                )
    return {"": tiers}


def _paired(events: Iterable[tuple[float, str, str, str]], path: Path) -> Tiers:
    """BORIS's state events: each time, subject, behaviour and place starts a state, or stops one that is running."""
    tiers: Tiers = {}
    running: dict[tuple[str, str], tuple[float, str]] = {}
    for time_s, subject, label, place in events:
        if start := running.pop((subject, label), None):
            tiers.setdefault(subject, []).append(LabelRow(start[0], time_s, label, start[1]))
        else:
            running[subject, label] = time_s, place
    for (_, label), (_, place) in running.items():
        raise InputError(f"{place} starts “{label}”, which never stops. Pair it in BORIS.", path)
    return tiers


def read_boris_project(path: Path, wanted: str) -> Recordings:
    """Only the `wanted` observation is read if there is one of that name, since others may be unfinished."""
    project = json.loads(read_text(path))
    states = {one["code"] for one in project["behaviors_conf"].values() if "state" in one["type"].lower()}
    observations = project["observations"]
    events = {
        name: [
            (float(e[0]), e[1], e[2], f"event {n} of {name}") for n, e in enumerate(one["events"], 1) if e[2] in states
        ]
        for name, one in observations.items()
    }
    only = wanted if wanted in events else next(iter(events)) if len(events) == 1 else None
    return {name: _paired(sorted(events[name]), path) if name == only else {} for name in events}


def is_boris_header(names: list[str]) -> bool:
    return "behavior" in names and (
        is_label_header(names) or bool({"time"} & set(names) and {"status", "behavior_type"} & set(names))
    )


def read_boris_table(path: Path) -> Recordings:
    """Aggregated or tabular events. Point events have no duration, and are left out."""
    table = read_table(path, is_boris_header, "BORIS's columns")
    recordings: Recordings = {}
    if is_label_header(table.names):
        for row in label_rows(table):
            if row.end_s > row.start_s:
                recordings.setdefault(row.recording, {}).setdefault(row.subject, []).append(row)
        return recordings
    columns = (
        table.seconds("time").tolist(),
        table.text("subject"),
        table.text("behavior"),
        [f"row {n}" for n in table.lines()],
    )
    kinds = table.text(str(table.find("status", "behavior_type")))
    return {"": _paired((event for event, kind in zip(zip(*columns), kinds) if kind.upper() != "POINT"), path)}


def read_label_studio(path: Path, rate_hz: float | None) -> Recordings:
    """Timeline labels count frames from 1, ends included, at the project's rate. Other labels are in seconds."""
    text = read_text(path)
    stated = re.search(r'(?i)framerate=\\"([\d.]+)', text)
    rate_hz = float(stated[1]) if stated else rate_hz
    content: Any = json.loads(text)
    recordings: Recordings = {}
    for task in content if isinstance(content, list) else [content]:
        media = next(iter((task.get("data") or task.get("task", {}).get("data") or {"": ""}).values()))
        tiers = recordings.setdefault(re.sub(r"^[0-9a-f]{8}-", "", Path(str(media)).stem), {})
        done = [one for one in task.get("annotations") or [task.get("annotation", {})] if not one.get("was_cancelled")]
        for result in done[-1].get("result", []) if done else []:
            value, rows, place = (
                result["value"],
                tiers.setdefault(result.get("from_name", ""), []),
                f"region {result.get('id')}",
            )
            for span in value.get("ranges", []):
                if not rate_hz:
                    raise InputError("counts frames, and gives no frame rate. Give --labels-rate.", path)
                rows += [
                    LabelRow((span["start"] - 1) / rate_hz, span["end"] / rate_hz, label, place)
                    for label in value["timelinelabels"]
                ]
            for label in value.get("labels", value.get("timeserieslabels", [])) if "start" in value else []:
                rows.append(LabelRow(float(value["start"]), float(value["end"]), label, place))
    return recordings


def elan_document(timeline: Timeline, media: str) -> bytes:
    """One tier, named `action`."""
    schema = {
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
    }
    root = Element(
        "ANNOTATION_DOCUMENT",
        schema,
        AUTHOR="",
        DATE=datetime.now().astimezone().isoformat(timespec="seconds"),
        FORMAT="3.0",
        VERSION="3.0",
    )
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if media:
        SubElement(
            header,
            "MEDIA_DESCRIPTOR",
            MEDIA_URL=f"file:{media}",
            RELATIVE_MEDIA_URL=f"./{media}",
            MIME_TYPE="video/mp4",
        )
    slots, tier = (
        SubElement(root, "TIME_ORDER"),
        SubElement(root, "TIER", LINGUISTIC_TYPE_REF="default-lt", TIER_ID="action"),
    )
    for number, segment in enumerate(timeline, 1):
        for end, at_s in enumerate(segment[:2]):
            SubElement(slots, "TIME_SLOT", TIME_SLOT_ID=f"ts{2 * number - 1 + end}", TIME_VALUE=str(round(1000 * at_s)))
        ends = {"TIME_SLOT_REF1": f"ts{2 * number - 1}", "TIME_SLOT_REF2": f"ts{2 * number}"}
        one = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", ends, ANNOTATION_ID=f"a{number}")
        SubElement(one, "ANNOTATION_VALUE").text = re.sub(r"[\x00-\x1f]", " ", segment.label)
    SubElement(
        root, "LINGUISTIC_TYPE", GRAPHIC_REFERENCES="false", LINGUISTIC_TYPE_ID="default-lt", TIME_ALIGNABLE="true"
    )
    return tostring(root, "UTF-8", xml_declaration=True)
