"""Tables as people save them: any separator, decimal commas, titles above the header, empty rows, times as mm:ss."""

import csv
import gzip
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from ergoscope.data.arrays import Array
from ergoscope.data.errors import InputError
from ergoscope.formats.data_frames import MemoryTable
from ergoscope.formats.files import MAX_DATA_BYTES, check_file, parsing, replacing

TableSource = Path | MemoryTable
MAX_COLUMNS, MAX_CELLS = 20_000, 600_000_000
HEADER_WITHIN_LINES = 60
SMALL_BYTES = 20_000_000
"""Smaller files are parsed once and kept; larger ones are streamed for each use."""
ROW = "#row"
_BLANKS = ["", "nan", "na", "n/a", "#n/a", "null", "none", "-", "–", "—", "?"]
_FORMULA = r"[=+\-@\t\r]"
_CLOCK = r"^(?:(\d+):)?(\d+):([0-5]?\d(?:\.\d*)?)$"


@lru_cache(4096)
def column_name(cell: str) -> str:
    """`Left Knee X` and `start (s)` as `left_knee_x` and `start_s`."""
    return re.sub(r"[^\w.]+", "_", cell.strip().lower()).strip("_")


@dataclass(frozen=True)
class Table:
    path: Path
    rows: pl.LazyFrame
    """With a `ROW` column that holds each row's line in the file."""
    spelling: dict[str, str]
    """Each column's name as the file has it."""
    preamble: tuple[str, ...] = ()
    in_memory: bool = False

    @property
    def names(self) -> list[str]:
        return list(self.spelling)

    @property
    def is_small(self) -> bool:
        return self.in_memory or self.path.stat().st_size < SMALL_BYTES

    def where(self, kept: pl.Expr) -> "Table":
        return replace(self, rows=self.rows.filter(kept))

    def find(self, *names: str) -> str | None:
        return next((name for name in names if name in self.spelling), None)

    def collect(self, *columns: pl.Expr | str) -> pl.DataFrame:
        try:
            return self.rows.select(*columns).collect(engine="in-memory" if self.is_small else "streaming")
        except (pl.exceptions.PolarsError, OSError) as error:
            reason = str(error).partition("\n")[0]
            remedy = "Check for rows with too many cells or a stray quotation mark, and save it as “CSV UTF-8”."
            raise InputError(f"cannot be read as a table ({reason}). {remedy}", self.path) from None

    def lines(self) -> Array:
        return self.collect(ROW).to_series().to_numpy()

    def text(self, name: str) -> list[str]:
        return (
            self.collect(
                pl.col(name).cast(pl.String).str.strip_chars().str.replace(f"^'({_FORMULA})", "$1").fill_null("")
            )
            .to_series()
            .to_list()
        )

    def seconds(self, name: str) -> Array:
        """A column of seconds, or of times such as 1:05.5."""
        return self.numbers([name], pl.Float64, clock=True)[:, 0]

    def numbers(self, names: Sequence[str], kind: type[pl.DataType] = pl.Float32, clock: bool = False) -> Array:
        """(rows, names). Blank and infinite cells are NaN."""
        cells = pl.col(names)
        values = self.collect(cells.cast(kind, strict=False))
        if any(blanks := values.null_count().row(0)) and blanks != self.collect(cells.null_count()).row(0):
            values = self._tidied(names, clock).cast(kind)
        result = values.to_numpy(writable=True)
        result[np.isinf(result)] = np.nan
        return result

    def _tidied(self, names: Sequence[str], clock: bool) -> pl.DataFrame:
        tidy = pl.col(names).cast(pl.String).str.replace_all(r"[\s']", "").str.replace("−", "-", literal=True)
        cells = self.collect(ROW, tidy)
        commas = [name for name in names if cells[name].str.contains(",", literal=True).any()]
        if commas:
            grouped = pl.col(commas).str.contains(r"^-?[1-9]\d{0,2},\d{3}$") | ~pl.col(commas).str.contains(",")
            if not clock and all(cells.select(grouped.all()).row(0)):
                doubt = "where the comma could mark decimals or thousands. Save numbers without thousands separators."
                self._refuse(cells, commas[0], pl.col(commas[0]).str.contains(","), doubt)
            for name in names:
                mixed = "while other cells have decimal commas. Use one decimal mark, and no thousands separators."
                self._refuse(cells, name, pl.col(name).str.contains(".", literal=True), mixed)
        columns = []
        for name in names:
            cell = pl.col(name).str.replace(",", ".", literal=True)
            number = cell.cast(pl.Float64, strict=False)
            if clock:
                hours, minutes, seconds = (cell.str.extract(_CLOCK, group).cast(pl.Float64) for group in (1, 2, 3))
                number = number.fill_null(hours.fill_null(0) * 3600 + minutes * 60 + seconds)
            wanted = "a number, or a time such as 1:05.5" if clock else "a number"
            bad = number.is_null() & ~cell.str.to_lowercase().is_in(_BLANKS)
            self._refuse(cells, name, bad, f"which is not {wanted}. Correct or remove it.")
            columns.append(number.alias(name))
        return cells.select(columns)

    def _refuse(self, cells: pl.DataFrame, name: str, where: pl.Expr, why: str) -> None:
        for line, value in cells.select(ROW, name).filter(where).head(1).rows():
            raise InputError(f"row {line} has “{value[:40]}” under {self.spelling[name]}, {why}", self.path)


def read_table(
    path: TableSource, is_header: Callable[[list[str]], bool], expected: str, headless: bool = False
) -> Table:
    """The table that starts at the first line whose column names `is_header` accepts.

    `expected` describes that line, for the message. If `headless`, the line is data, and columns are numbered.
    """
    if isinstance(path, MemoryTable):
        table = _typed(Path(str(path)), path.rows.lazy(), path.rows.height, is_header, expected)
        return replace(table, in_memory=True)
    check_file(path, MAX_DATA_BYTES)
    if path.suffix.lower() == ".parquet":
        return _parquet(path, is_header, expected)
    lines = first_lines(path)
    with parsing(path):
        header = _find_header(lines, is_header)
    if header is None:
        found = next((line.strip() for line in lines if line.strip()), "")[:80]
        raise InputError(
            f"starts with “{found}”, and has no header row with {expected}. Add or correct that row.", path
        )
    number, separator, cells = header
    skipped = number + (not headless)
    columns = _columns(path, [str(index) for index in range(len(cells))] if headless else cells)
    # Some programs end every row but the header with a separator.
    rows = pl.scan_csv(
        _gunzipped(path) if path.suffix.lower() == ".gz" else path,
        has_header=False,
        separator=separator,
        skip_lines=skipped,
        eol_char="\r" if lines[number].endswith("\r") else "\n",
        schema=dict.fromkeys([*columns, "#spare"], pl.String),
        row_index_name=ROW,
        row_index_offset=skipped + 1,
        missing_columns="insert",
        raise_if_empty=False,
        glob=False,
    )
    table = Table(path, rows, {name: cell for name, cell in columns.items() if cell}, tuple(lines[:number]))
    if table.is_small:
        parsed = table.collect(pl.all())
        table = replace(table, rows=parsed.lazy())
        if not parsed["#spare"].count() and all(cell and cell.strip() for cell in parsed.to_series(1).to_list()):
            return table
    for (line,) in table.where(pl.col("#spare").str.strip_chars() != "").collect(ROW).head(1).rows():
        remedy = "If its numbers have decimal commas, separate the cells with semicolons."
        raise InputError(f"row {line} has more cells than the header. {remedy}", path)
    return table.where(pl.any_horizontal(pl.col(list(columns)[:8]).str.strip_chars().str.len_bytes() > 0))


def has_header(path: TableSource, is_header: Callable[[list[str]], bool]) -> bool:
    if isinstance(path, MemoryTable):
        return is_header([column_name(cell) for cell in path.rows.columns])
    check_file(path)
    if path.suffix.lower() == ".parquet":
        return is_header(_parquet(path, bool, "").names)
    with parsing(path):
        return _find_header(first_lines(path), is_header) is not None


def _find_header(lines: list[str], is_header: Callable[[list[str]], bool]) -> tuple[int, str, list[str]] | None:
    for number, line in enumerate(lines):
        for separator in (mark for mark in ",;\t|" if mark in line):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if is_header([column_name(cell) for cell in cells]):
                return number, separator, cells
    return None


def _gunzipped(path: Path) -> bytes:
    limit = int(min(MAX_DATA_BYTES, 1e6 + 200 * path.stat().st_size))
    with parsing(path), gzip.open(path) as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"unpacks to over {limit / 1e6:,.0f} MB, which is the limit for its size.", path)
    return content


def first_lines(path: Path) -> list[str]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with parsing(path), opener(path, "rt", encoding="utf-8-sig", newline="") as file:
        return [line for _ in range(HEADER_WITHIN_LINES) if (line := file.readline(100 * MAX_COLUMNS))]


def _columns(path: Path, cells: Sequence[str]) -> dict[str, str]:
    if len(cells) > MAX_COLUMNS:
        raise InputError(f"has {len(cells):,} columns, and the limit is {MAX_COLUMNS:,}.", path)
    names = [column_name(cell) or f"#{index}" for index, cell in enumerate(cells)]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"has {count} columns named {name}. Rename or remove all but one.", path)
    return {name: cell.strip() if column_name(cell) else "" for name, cell in zip(names, cells)}


def _parquet(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    try:
        rows = pl.scan_parquet(path, glob=False)
        count = rows.select(pl.len()).collect().item()
    except (pl.exceptions.PolarsError, OSError):
        raise InputError("is not a Parquet file, or was cut short. Export it again.", path) from None
    return _typed(path, rows, count, is_header, expected)


def _typed(path: Path, rows: pl.LazyFrame, count: int, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    cells = rows.collect_schema().names()
    if not is_header([column_name(cell) for cell in cells]):
        raise InputError(f"has the columns {', '.join(cells[:6])}…, and needs {expected}.", path)
    if count * len(cells) > MAX_CELLS:
        raise InputError(f"has {count * len(cells):,} cells, and the limit is {MAX_CELLS:,}. Split it.", path)
    columns = _columns(path, cells)
    rows = rows.rename(dict(zip(cells, columns))).with_row_index(ROW, 1)
    return Table(path, rows, {name: cell for name, cell in columns.items() if cell})


def write_table(table: pl.DataFrame, path: Path, metadata: dict[str, str] | None = None) -> None:
    """As Parquet or CSV, by the name. In CSV, text that a spreadsheet would run as a formula gets an apostrophe."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".parquet":
            table.write_parquet(draft, compression="lz4", metadata=metadata)
        else:
            table.with_columns(pl.col(pl.String).str.replace(f"^({_FORMULA})", "'$1")).write_csv(draft)
