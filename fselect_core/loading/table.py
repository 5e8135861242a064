"""A file as typed columns, before anything is said about their roles."""

import json
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from blake3 import blake3

from fselect_core.errors import InputError
from fselect_core.loading import formats, limits, source
from fselect_core.loading.cells import interpret
from fselect_core.loading.columns import GLANCE, Column, frame_of
from fselect_core.loading.delimited import read_delimited
from fselect_core.loading.kinds import UNNAMED, Guess, guess_kind, seems_transposed
from fselect_core.loading.lines import Dialect
from fselect_core.loading.notes import Notes, counted
from fselect_core.loading.options import Reading, ReadingError
from fselect_core.loading.raw import Raw

_OTHER_FORMATS = re.compile(rb'\s*(?:%PDF|<!doctype|<html|<\?xml|(?:\[\s*)?\{\s*")', re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Every column of a file, with the kind that it seems to be.

    `written` keeps the text of columns that became numbers or dates, so that this can be undone.
    `asked` holds the reading options that were given, and `reading` those that took effect.
    """

    columns: Mapping[str, Column]
    guesses: Mapping[str, Guess]
    written: Mapping[str, Column]
    name: str
    digest: str
    notes: tuple[str, ...]
    asked: Mapping[str, Any]
    reading: Mapping[str, Any]
    target: str | None = None
    unmatched: Mapping[str, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def frame(self) -> pd.DataFrame:
        return frame_of(self.columns, len(self))


def digest_of(*parts: object) -> str:
    return blake3(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def read_table(file: Any, *, name: str | None = None, **options: Any) -> Table:
    """Read a path, bytes, a file object or a DataFrame. The options are those of `Reading`."""
    reading, notes = Reading(**options), Notes()
    if isinstance(file, pd.DataFrame):
        raw, name = formats.read_frame(file, reading, notes), name or "table"
        raw.found["format"] = "frame"
        content = _hash_columns(raw.columns)
    else:
        data, name = source.read_bytes(file), name or source.name_of(file)
        with ThreadPoolExecutor(1) as pool:
            hashed = pool.submit(blake3, data)
            raw = _read_format(data, reading, notes)
        content = hashed.result().hexdigest()
    rows = len(next(iter(raw.columns.values())))
    limits.check_shape(rows, len(raw.columns))
    _drop_empty(raw, notes)
    written = interpret(raw, reading, notes)
    guesses = {
        name: guess_kind(name, column, first=at == 0, declared=name in raw.declared)
        for at, (name, column) in enumerate(raw.columns.items())
    }
    if not reading.transpose and seems_transposed(guesses, rows):
        notes.add(
            "If each row is a gene or another feature and each column a sample, transpose the "
            "file and join the labels from a second file (on the Data page, under File)."
        )
    asked = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in asdict(reading).items()
        if value != getattr(Reading, key)
    }
    digest = digest_of(content, asked)
    return Table(
        raw.columns, guesses, written, name, digest, tuple(notes), asked, raw.found, raw.target
    )


def sheets_of(data: bytes) -> list[str]:
    """The sheets of a spreadsheet; none for any other file."""
    content, form = source.unpack(data)
    return formats.sheet_names(content[:]) if form == "spreadsheet" else []


def first_lines(data: bytes, encoding: str | None = None, count: int = 12) -> list[str]:
    """The start of a text file as it stands, to show beside the reading options."""
    content, form = source.unpack(data)
    if form != "text":
        return []
    text = source.to_utf8(content, encoding, Notes())[0][: 2**20]
    return [line.decode("utf-8-sig", "replace") for line in text.splitlines()[:count]]


def _read_format(data: source.Content, reading: Reading, notes: Notes) -> Raw:
    data, form = source.unpack(data)
    if form != "text":
        reader = formats.read_spreadsheet if form == "spreadsheet" else formats.read_parquet
        raw = reader(data[:], reading, notes)
        raw.found["format"] = form
        return raw
    try:
        text, encoding = source.to_utf8(data, reading.encoding, notes)
        text = _without_padding(text, notes)
        if formats.is_arff(text[: 2**20]):
            raw = formats.read_arff(text[:], reading, notes)
            raw.found.update(format="arff", encoding=encoding)
        else:
            dialect = Dialect.of(text, reading.separator)
            raw = read_delimited(text, dialect, reading, notes)
            raw.found.update(format="text", encoding=encoding, separator=dialect.separator)
    except UnicodeError:
        raise ReadingError(
            f"Part of the file is not valid {reading.encoding or 'in the encoding of its start'}. "
            "Choose another encoding, or save the file as CSV in UTF-8.",
            "encoding",
        ) from None
    return raw


def _without_padding(text: source.Content, notes: Notes) -> source.Content:
    """Some exports pad cells with NUL. Other control characters mean that this is no text."""
    start = text[:4096]
    binary = sum(0 < byte < 9 for byte in start) > len(start) / 100
    if binary or _OTHER_FORMATS.match(start):
        raise InputError(
            "The file is not a table in a known format. Save it as CSV, Excel, Parquet or ARFF."
        )
    if b"\0" not in text[: 2**20]:
        return text
    notes.add("NUL characters were removed.")
    return text[:].replace(b"\0", b"")


def _hash_columns(columns: Mapping[str, Column]) -> str:
    digest = blake3()
    for name, column in columns.items():
        if isinstance(column, pd.Categorical):
            digest.update(repr((column.categories.tolist(), column.ordered)).encode())
            column = column.codes
        elif not isinstance(column, np.ndarray):
            column = pd.util.hash_array(np.asarray(column, dtype=object))
        digest.update(f"{name!r}{column.dtype.str}".encode() + column.tobytes())
    return digest.hexdigest()


def _drop_empty(raw: Raw, notes: Notes) -> None:
    """Rows with nothing in them, and columns with neither a name nor a value."""
    unnamed = [name for name in raw.columns if UNNAMED.fullmatch(name)]
    blank = [n for n in unnamed if pd.isna(raw.columns[n][:GLANCE]).all()]
    if blank := [name for name in blank if pd.isna(raw.columns[name]).all()]:
        raw.columns = {name: raw.columns[name] for name in raw.columns if name not in set(blank)}
        notes.add(f"Skipped {counted(len(blank), 'empty column')} without a name.")
    empty: Any = True
    for column in raw.columns.values():
        empty = empty & pd.isna(column)
        if not empty.any():
            return
    if np.all(empty):
        raise InputError("The table holds no values. Choose a file with rows of data.")
    raw.columns = {name: column[~empty] for name, column in raw.columns.items()}
    notes.add(f"Skipped {counted(int(empty.sum()), 'empty row')}.")
