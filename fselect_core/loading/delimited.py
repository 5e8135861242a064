"""Delimited text. A tidy file goes straight to the fast parser; another is tidied first."""

from collections.abc import Iterator
from itertools import chain, islice

import pandas as pd

from fselect_core.errors import InputError
from fselect_core.loading import limits, lines
from fselect_core.loading.columns import Column, unique_names
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.layout import Layout, find_layout
from fselect_core.loading.lines import Dialect
from fselect_core.loading.notes import Notes, listed, quoted
from fselect_core.loading.options import Reading, ReadingError
from fselect_core.loading.parsing import Plan, UnevenError, parse
from fselect_core.loading.raw import Raw
from fselect_core.loading.source import Content


def read_delimited(data: Content, dialect: Dialect, reading: Reading, notes: Notes) -> Raw:
    limits.check_line_lengths(data, dialect.separator, dialect.quote)
    head = lines.head_of(data, dialect, reading.first_line or 1)
    if reading.first_line and not head:
        raise ReadingError(
            f"There is nothing from line {reading.first_line} on. Choose an earlier first line.",
            "first_line",
        )
    layout = find_layout(head, reading, notes)
    names = layout.names
    if len(names) < 2:
        raise ReadingError(
            f"Only one column was found: line {head[0].line} reads {quoted(head[0].cells[0])}. "
            "A table needs a target and at least one more column. Choose the separator.",
            "separator",
        )
    limits.check_lines(data, len(names), dialect.quote, layout.first_line + len(reading.skip_lines))
    if reading.skip_lines:
        notes.add(f"Skipped as asked: line {listed(map(str, reading.skip_lines))}.")
    parsed = _parse_as_it_is(data, dialect, layout, reading)
    if parsed is None:
        rows = lines.regular_rows(data, dialect, layout, reading, notes)
        if reading.transpose and (whole := list(rows)):
            rows = iter(lines.transposed(names, whole, notes))
            names = next(rows)
        parsed = _parse_rows(rows, len(names), dialect, reading)
    columns, plan = parsed
    names = unique_names(names, notes)
    return Raw(
        dict(zip(names, columns, strict=True)),
        {"header": layout.header is not None, "first_line": layout.first_line},
        target=None if layout.target is None or reading.transpose else names[layout.target],
        gap_spellings=plan.gap_spellings,
        marks_seen=plan.marks_seen,
    )


def _parse_as_it_is(
    data: Content, dialect: Dialect, layout: Layout, reading: Reading
) -> tuple[list[Column], Plan] | None:
    """None if the file has anything in it but rows of data."""
    if reading.skip_lines or reading.transpose or not dialect.is_standard:
        return None
    start = lines.offset_of(data, layout.body[0].line)
    last_line = data[-(2**21) :].rstrip(b" \r\n").rsplit(b"\n", 1)[-1].rsplit(b"\r", 1)[-1]
    if lines.may_be_footer(
        last_line.decode(errors="ignore").replace('"', "").split(dialect.separator)
    ):
        return None
    sample = [row.cells for row in layout.body]
    plan = Plan.of(sample, len(layout.names), dialect.separator, Gaps.of(reading), reading.decimal)
    try:
        columns = parse(data, start, plan)
    except UnevenError:
        return None
    return None if layout.header and _repeats_header(columns, layout.names) else (columns, plan)


def _repeats_header(columns: list[Column], names: list[str]) -> bool:
    """Whether every column that has a word for a name also holds that word."""
    worded = [(name, c) for name, c in zip(names, columns, strict=True) if name[:1].isalpha()]
    if not worded or any(column.dtype.kind in "if" for _, column in worded):
        return False
    texts = (getattr(column, "categories", column) for _, column in worded)
    return all(
        pd.Series(text, dtype="str").str.strip().eq(name).any()
        for (name, _), text in zip(worded, texts, strict=True)
    )


def _parse_rows(
    rows: Iterator[list[str]], width: int, dialect: Dialect, reading: Reading
) -> tuple[list[Column], Plan]:
    first = list(islice(rows, lines.sample_size(width)))
    if not first:
        raise InputError("No rows of data are left. Check the separator and the lines to skip.")
    sample = [[cell.strip() for cell in row] for row in first]
    separator = dialect.separator if dialect.is_standard else "\t"
    plan = Plan.of(sample, width, separator, Gaps.of(reading), reading.decimal)
    return parse(lines.written(chain(first, rows), separator), 0, plan), plan
