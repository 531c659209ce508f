"""Blocks as lines of plain cells, for a spreadsheet or a terminal."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ergoscope.data import blocks as kinds
from ergoscope.data.blocks import Block, walk
from ergoscope.data.text import Text, plain
from ergoscope.report.layout import as_table, rows_of

Style = Literal["title", "heading", "notice", "total", ""]


class TextLine(NamedTuple):
    cells: list[str]
    style: Style


def text_line(cells: Sequence[Text], style: Style = "") -> TextLine:
    return TextLine([plain(cell) for cell in cells], style)


def lines_of(blocks: Sequence[Block]) -> list[TextLine]:
    return [line for block in walk(blocks) for line in _lines(block)]


def _lines(block: Block) -> Iterator[TextLine]:
    """Pictures and charts have none."""
    match block:
        case kinds.Section():
            yield from (text_line([]), text_line([block.title], "title"), text_line([block.introduction]))
        case kinds.Card() | kinds.Details() if block.title:
            yield from (text_line([]), text_line([block.title], "total"))
        case kinds.Notice():
            yield text_line([str(block)], "notice")
        case kinds.Paragraph() if plain(block.text):
            yield text_line([block.text])
        case kinds.Verdict():
            yield text_line([block.label, block.value, block.title], "total")
            yield from (text_line([line]) for line in block.lines)
        case kinds.Figures():
            yield from (text_line([label, value]) for label, value in block.values.items())
        case kinds.BodyMap():
            yield from (text_line([part.title, part.detail]) for part in block.parts.values())
        case kinds.Table() | kinds.Worksheet():
            table = as_table(block) if isinstance(block, kinds.Worksheet) else block
            yield from [text_line(table.columns, "heading")] if any(table.columns) else []
            yield from (text_line(row.cells, row.style) for row in rows_of(table))
