"""Opening files: the checks before reading, and writing in one step."""

import csv
import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException

from ergoscope.data.errors import InputError

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".parquet")
MAX_DATA_BYTES = 4_000_000_000
MAX_SMALL_BYTES = 50_000_000
"""For files that people write or annotate: tasks, labels and manifests."""


def check_file(path: Path, most_bytes: float = float("inf")) -> None:
    if not path.is_file():
        raise InputError(
            "is a folder. Name a file in it." if path.is_dir() else "does not exist. Check the path.", path
        )
    size = path.stat().st_size
    if size == 0:
        raise InputError("is empty. Copy or export it again.", path)
    if size > most_bytes:
        raise InputError(f"has {size / 1e6:,.0f} MB, and the limit is {most_bytes / 1e6:,.0f} MB. Split it.", path)


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Turn the errors of text and XML decoding into messages."""
    try:
        yield
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”.", path) from None
    except (ParseError, LookupError) as error:
        if isinstance(error, KeyError | IndexError):
            raise
        raise InputError(f"is not well-formed XML, or was cut short ({error}). Export it again.", path) from None
    except (csv.Error, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"is damaged or cut short ({error}). Export it again.", path) from None
    except DefusedXmlException:
        raise InputError("defines XML entities, which are refused. Export it again without them.", path) from None


def read_text(path: Path, most_bytes: float = MAX_SMALL_BYTES) -> str:
    check_file(path, most_bytes)
    with parsing(path):
        return path.read_text("utf-8-sig")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` in one step once it is whole."""
    draft = path.with_name(f"{path.name}.{uuid4().hex[:8]}.partial")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """In one step, and on the disk before this returns."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
