"""XLSX with a sheet for each table. Text is never turned into a formula or a link."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

MOST_ROWS = 20_000


def write_workbook(path: Path, tables: Mapping[str, pl.DataFrame]) -> None:
    """A longer table keeps evenly spaced rows, and its sheet's name says so."""
    import xlsxwriter

    settings = {
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "nan_inf_to_errors": True,
        "constant_memory": True,
    }
    with path.open("wb") as file, xlsxwriter.Workbook(file, settings) as book:
        heading = book.add_format({"bold": True, "bg_color": "#1f5f8b", "font_color": "white"})
        for name, table in tables.items():
            every = 1 + (len(table) - 1) // MOST_ROWS if len(table) else 1
            sheet = book.add_worksheet(name if every == 1 else f"{name}, 1 row in {every}")
            shown = table.gather_every(every).with_columns(pl.col(pl.Float32).cast(pl.Float64).round(3))
            # A cell's type picks its writer, since the general one would still run text like {=A1}.
            writers = [
                sheet.write_string
                if kind == pl.String
                else sheet.write_boolean
                if kind == pl.Boolean
                else sheet.write_number
                for kind in shown.dtypes
            ]
            for column, title in enumerate(shown.columns):
                sheet.set_column(column, column, max(len(title) + 2, 24 if shown.dtypes[column] == pl.String else 8))
                sheet.write_string(0, column, title, heading)
            sheet.freeze_panes(1, 0)
            for row, cells in enumerate(shown.iter_rows(), 1):
                for column, cell in enumerate(cells):
                    if cell is not None:
                        writers[column](row, column, cell)
