"""XLSX: a document on the first sheet, and a sheet for each table. Text is never turned into a formula or a link."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from ergoscope.data.blocks import Document
from ergoscope.report.lines import lines_of, text_line

MOST_ROWS = 20_000
_FORMATS = {
    "title": {"bold": True, "font_size": 14},
    "heading": {"bold": True, "bg_color": "#1f5f8b", "font_color": "white"},
    "notice": {"bold": True, "font_color": "#8a5a00"},
    "total": {"bold": True},
    "": {},
}


def write_workbook(path: Path, document: Document, tables: Mapping[str, pl.DataFrame]) -> None:
    """A longer table keeps evenly spaced rows, and its sheet's name says so."""
    import xlsxwriter

    settings = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, settings | {"constant_memory": True}) as book:
        formats = {name: book.add_format(own) for name, own in _FORMATS.items()}
        _write_document(book.add_worksheet("report"), document, formats)
        for name, table in tables.items():
            every = 1 + (len(table) - 1) // MOST_ROWS if len(table) else 1
            sheet = book.add_worksheet(name if every == 1 else f"{name}, 1 row in {every}")
            _write_table(sheet, table.gather_every(every), formats["heading"])


def _write_document(sheet: Any, document: Document, formats: Mapping[str, Any]) -> None:
    sheet.set_column(0, 0, 44)
    sheet.set_column(1, 1, 34)
    sheet.set_column(2, 12, 16)
    lines = [
        text_line([f"{document.kind}: {document.title}"], "title"),
        *(text_line([line]) for line in document.about),
    ]
    lines += lines_of(document.blocks)
    for row, line in enumerate([*lines, text_line([]), text_line([document.footer])]):
        for column, cell in enumerate(line.cells):
            if re.fullmatch(r"-?(0|[1-9]\d{0,8})(\.\d+)?", cell):
                sheet.write_number(row, column, float(cell), formats[line.style])
            elif cell or line.style == "heading":
                sheet.write_string(row, column, cell, formats[line.style])


def _write_table(sheet: Any, table: pl.DataFrame, heading: Any) -> None:
    table = table.with_columns(pl.col(pl.Float32).cast(pl.Float64).round(3))
    # A cell's type picks its writer, since the general one would still run text like {=A1}.
    by_type = {pl.String: sheet.write_string, pl.Boolean: sheet.write_boolean}
    writers = [by_type.get(kind.base_type(), sheet.write_number) for kind in table.dtypes]
    for column, title in enumerate(table.columns):
        sheet.set_column(column, column, max(len(title) + 2, 24 if table.dtypes[column] == pl.String else 8))
        sheet.write_string(0, column, title, heading)
    sheet.freeze_panes(1, 0)
    for row, cells in enumerate(table.iter_rows(), 1):
        for column, cell in enumerate(cells):
            if cell is not None:
                writers[column](row, column, cell)
