"""Blocks as plain data, with their colours and drawings. The page's and the PDF's templates read only this."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from ergoscope.data import blocks as kinds
from ergoscope.data.blocks import Block, Row, Table, Worksheet
from ergoscope.data.text import Text, between, runs_of, soft, strong, tag
from ergoscope.report import svg
from ergoscope.report.charts import WIDTH, TimeAxis
from ergoscope.report.colours import COLOURS, INKS, label_colours, tag_colours

Node = dict[str, object]


def as_table(worksheet: Worksheet) -> Table:
    rows = []
    for heading, lines in worksheet.groups.items():
        rows.append(Row([heading, "", "", "Score", "Likely"], "heading"))
        for line in lines:
            working = line["working"] and f" {'→ ' if line['finding'] else ''}{line['working']}"
            machine = f" (machine: {line['machine']})" if "machine" in line else ""
            cells: list[Text] = [line["name"], [line["finding"], soft(working + machine)], tag(line["status"])]
            cells += [strong(str(line["score"])), soft(between(line["low"], line["high"]))]
            rows.append(Row(cells, "" if line["status"] or line["finding"] else "total", line["key"]))
    return Table([""] * 5, rows, left=2, wide=1)


def rows_of(table: Table) -> list[Row]:
    return [row if isinstance(row, Row) else Row(row) for row in table.rows]


class Layout:
    def __init__(self, steps: Sequence[str] = ()) -> None:
        self._step_colours = label_colours(steps)

    def text(self, text: Text) -> list[Node]:
        nodes: list[Node] = []
        for run in runs_of(text):
            colour, ink = tag_colours(run.text) if run.style == "tag" else (COLOURS[run.severity], INKS[run.severity])
            colour = self._step_colours.get(run.target, colour) if run.style == "dot" else colour
            shares = [(COLOURS[severity], round(100 * share, 2)) for severity, share in run.shares]
            nodes.append(
                {"text": run.text, "style": run.style, "colour": colour, "ink": ink, "to": run.target, "shares": shares}
            )
        return nodes

    def blocks(self, blocks: Sequence[Block]) -> list[Node]:
        return [{"kind": type(block).__name__.lower(), **self._content(block)} for block in blocks]

    def _content(self, block: Block) -> Mapping[str, object]:
        match block:
            case kinds.Notice() | kinds.Picture() | kinds.Signature():
                return vars(block)
            case kinds.Paragraph():
                return {"text": self.text(block.text), "small": block.small}
            case kinds.Verdict():
                colours = {"colour": COLOURS[block.severity], "ink": INKS[block.severity]}
                return {**vars(block), **colours, "lines": [self.text(line) for line in block.lines]}
            case kinds.Figures():
                return {"figures": [(label, self.text(value)) for label, value in block.values.items()]}
            case Table():
                return self._table(block)
            case Worksheet():
                return self._table(as_table(block))
            case kinds.Chart():
                axis = TimeAxis(block.duration_s, block.start_s)
                ticks = [(100 * x / WIDTH, label) for x, label in axis.ticks()]
                return {"lanes": [self._lane(lane, axis) for lane in block.lanes], "ticks": ticks}
            case kinds.BodyMap():
                return {"kind": "drawing", "svg": svg.body_map(block)}
            case kinds.Dots():
                return {"kind": "drawing", "svg": svg.dots(block)}
            case kinds.Section():
                return {
                    "title": block.title,
                    "text": self.text(block.introduction),
                    "blocks": self.blocks(block.blocks),
                }
            case kinds.Card() | kinds.Details():
                return {"title": block.title, "blocks": self.blocks(block.blocks)}
            case kinds.Columns():
                widths = block.widths or [1] * len(block.columns)
                return {"columns": [self.blocks(column) for column in block.columns], "widths": widths}
        assert_never(block)

    def _table(self, table: Table) -> Node:
        header = [Row(table.columns, "heading")] if any(table.columns) else []
        rows = []
        for row in [*header, *rows_of(table)]:
            cells = [
                {"text": self.text(cell), "right": number >= table.left, "span": 1}
                for number, cell in enumerate(row.cells)
            ]
            if row.style == "heading" and row not in header:
                span = next((n for n, cell in enumerate(cells) if n and cell["text"]), len(cells))
                cells = [cells[0] | {"span": span}, *cells[span:]]
            rows.append({"cells": cells, "style": row.style, "key": row.key})
        return {"rows": rows, "count": len(table.columns), "wide": table.wide, "header": bool(header)}

    def _lane(self, lane: kinds.Ribbon | kinds.Bars | kinds.Lines, axis: TimeAxis) -> Node:
        if isinstance(lane, kinds.Ribbon):
            drawn = svg.ribbon(lane, axis, label_colours(lane.timeline.labels) | self._step_colours)
        else:
            drawn = svg.bars(lane, axis) if isinstance(lane, kinds.Bars) else svg.lines(lane, axis)
        return {"kind": type(lane).__name__.lower(), "title": lane.title, "height": lane.height, **drawn._asdict()}
