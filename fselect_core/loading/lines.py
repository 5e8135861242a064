"""Going through an untidy file line by line, to leave a regular table."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import clevercsv
import pyarrow as pa

from fselect_core.loading import limits
from fselect_core.loading.layout import Layout, Record
from fselect_core.loading.notes import Notes, counted, listed, named
from fselect_core.loading.numbers import is_bare_number
from fselect_core.loading.options import WHITESPACE, Reading, ReadingError
from fselect_core.loading.source import Content

_TOTAL = re.compile(
    r"(?:grand |sub)?(?:totals?|sum|summe|gesamt|mean|average|median)\s*:?", re.IGNORECASE
)
_QUOTED = re.compile(r'(?<![^,;\t| \n])"(?:\\"|[^"]|"")*+"')
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[\r\n]')
_SPACED_NUMBERS = re.compile(r"^ *(?:-?[\d.]+[ \t]+)*-?[\d.]+ +-?[\d.]+ +-?[\d.]+\s", re.MULTILINE)
_ROWS_AT_ONCE = 20

csv.field_size_limit(limits.MOST_BYTES)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    @classmethod
    def of(cls, data: Content, separator: str | None) -> "Dialect":
        if declared := _SEPARATOR_LINE.match(data[:16].removeprefix(codecs.BOM_UTF8)):
            separator = separator or declared[1].decode()
        sample = _sample(data)
        if 2 * len(_SPACED_NUMBERS.findall(sample)) > sample.count("\n"):
            separator = separator or WHITESPACE  # aligned columns: no one character divides them
        lines = sample.splitlines()
        marks = list(",;\t|")
        if all(sum(mark in line for line in lines) < 0.9 * len(lines) for mark in marks):
            marks.append(WHITESPACE)  # only as a last resort, since prose is full of spaces
        found = clevercsv.Detector().detect(
            re.sub(" +", " ", sample), delimiters=[separator] if separator else marks
        )
        if found is None:
            return cls(separator or ",")
        return cls(
            separator or found.delimiter or ",",
            "'" if found.quotechar == "'" else '"',
            "\\" if found.escapechar == "\\" and '\\"' in sample else None,
        )

    @property
    def is_standard(self) -> bool:
        return self == Dialect(self.separator) and self.separator != WHITESPACE


def _lines(data: Content) -> Iterator[str]:
    return io.TextIOWrapper(pa.BufferReader(data), encoding="utf-8-sig", newline="")


def _sample(data: Content) -> str:
    """The start of the file, with long lines cut short, and prose that is in quotes left out."""
    sample = ""
    for line in islice(filter(str.strip, _lines(data)), 2000):
        start = line[:4000].rstrip("\r\n")
        sample += start + '"' * ((line.count('"') - start.count('"')) % 2) + "\n"
        if len(sample) > 10_000 and (sample.count('"') % 2 == 0 or len(sample) > 100_000):
            break
    sample = _QUOTED.sub(lambda cell: '"a"' if "\n" in cell[0] else cell[0], sample)
    lines = sample[:8100].split("\n")[:-1]
    return "\n".join(lines[:30]) + "\n"


def records(data: Content, dialect: Dialect, first_line: int = 1) -> Iterator[Record]:
    lines: Iterable[str] = islice(_lines(data), first_line - 1, None)
    if dialect.separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
    )
    line = first_line
    for cells in reader:
        yield Record(line, cells)
        line = first_line + reader.line_num


def sample_size(width: int) -> int:
    return max(6, min(200, 4000 // (width or 1)))


def head_of(data: Content, dialect: Dialect, first_line: int) -> list[Record]:
    """The first records that hold anything, stripped: enough to judge by, few in a wide file."""
    head: list[Record] = []
    for line, cells in records(data, dialect, first_line):
        limits.check_shape(1, len(cells))
        if any(stripped := [cell.strip() for cell in cells]):
            head.append(Record(line, stripped))
        if len(head) >= sample_size(len(cells)):
            break
    return head


def offset_of(data: Content, line: int) -> int:
    mark = 3 if data[:3] == codecs.BOM_UTF8 else 0
    return mark + sum(len(text.encode()) for text in islice(_lines(data), line - 1))


def written(rows: Iterable[Sequence[str]], separator: str) -> bytes:
    text = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.detach().getvalue()


def may_be_footer(cells: Sequence[str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) <= 1 or bool(_TOTAL.fullmatch(filled[0]))


def regular_rows(
    data: Content, dialect: Dialect, layout: Layout, reading: Reading, notes: Notes
) -> Iterator[list[str]]:
    """The rows of data, all of one width, without repeated headers, titles and totals.

    They come one by one, since a cell takes ten times the memory as a Python string. Notes and
    errors come after the last.
    """

    def body() -> Iterator[Record]:
        skipped = set(reading.skip_lines)
        return (r for r in records(data, dialect, layout.body[0].line) if r.line not in skipped)

    return _evened(_without_strays(body, layout, reading, notes), len(layout.names), reading, notes)


def _without_strays(
    body: Callable[[], Iterator[Record]], layout: Layout, reading: Reading, notes: Notes
) -> Iterator[Record]:
    width, header = len(layout.names), layout.header.cells if layout.header else None
    rows: list[Record] = []  # held back, as the last of them may prove to be titles or footers
    strays: list[Record] = []
    empty = passed = 0
    for row in body():
        if not any(map(str.strip, row.cells)):
            empty += len(row.cells) > 1
        elif row.line in reading.keep_lines:
            rows.append(row)
        elif header and row.cells[0].strip() == header[0] and _same(row.cells, header):
            if rows and _is_remark(rows[-1], width):
                strays.append(rows.pop())
            strays.append(row)
        elif len(row.cells) == 1 and (width > 2 or row.cells[0][0] in "#`") and _is_remark(row, 3):
            strays.append(row)
        else:
            rows.append(row)
        if len(rows) > _ROWS_AT_ONCE:
            limits.check_shape(passed + len(rows), width)
            if not may_be_footer(rows[-1].cells):
                yield from rows[:-1]
                passed, rows = passed + len(rows) - 1, rows[-1:]
    limits.check_shape(passed + len(rows), width)
    not_data = {row.line for row in strays}
    while len(rows) > 1 and rows[-1].line not in reading.keep_lines:
        if not _ends_in_footer(rows, width, (row for row in body() if row.line not in not_data)):
            break
        strays.append(rows.pop())
    yield from rows
    if strays:
        lines = listed(map(str, sorted(strays)))
        notes.add(f"Skipped as a title, a repeated header, a total or a footnote: line {lines}.")
    if empty:
        notes.add(f"Skipped {counted(empty, 'empty row')}.")


def _same(cells: Sequence[str], header: Sequence[str]) -> bool:
    return list(filter(None, map(str.strip, cells))) == list(filter(None, header))


def _is_remark(row: Record, width: int) -> bool:
    alone = not any(map(str.strip, row.cells[1:])) and (width > 2 or len(row.cells) == 1)
    return alone and not is_bare_number(row.cells[0])


def _ends_in_footer(rows: Sequence[Record], width: int, body: Iterable[Record]) -> bool:
    last = rows[-1]
    if _is_remark(last, width):
        # A lone cell may be a row whose other values are missing, unless it reads as a remark.
        apart = last.line > rows[-2].line + 1 or len(last.cells) == 1
        return apart or ":" in last.cells[0] or len(last.cells[0].split()) > 4
    at, label = next((at, cell) for at, cell in enumerate(last.cells) if cell.strip())
    if not _TOTAL.fullmatch(label.strip()):
        return False
    figures = all(is_bare_number(cell) for cell in last.cells[at + 1 :] if cell.strip())
    above = takewhile(lambda row: row.line < last.line, body)
    return figures and not any(row.cells[at : at + 1] == [label] for row in above)


def _evened(
    rows: Iterable[Record], width: int, reading: Reading, notes: Notes
) -> Iterator[list[str]]:
    """A line with a cell too many or too few has its values under the wrong names, or may have."""
    long: list[Record] = []
    short: list[Record] = []
    for row in rows:
        if len(row.cells) == width:
            yield row.cells
            continue
        if uneven := len(row.cells) < width or any(map(str.strip, row.cells[width:])):
            (short if len(row.cells) < width else long).append(row)
        if not uneven or reading.uneven_lines == "fill":
            yield (row.cells + [""] * width)[:width]
    if reading.uneven_lines == "skip" and (long or short):
        lines = listed(str(row.line) for row in sorted(long + short))
        notes.add(f"Skipped for having too many or too few cells: line {lines}.")
    elif refused := sorted(long + (short if reading.uneven_lines != "fill" else [])):
        first = refused[0]
        others = f" (as with {counted(len(refused) - 1, 'other line')})" if refused[1:] else ""
        raise ReadingError(
            f"Line {first} has {counted(len(first.cells), 'cell')}, but the table has {width} "
            f"columns{others}. Look there for a stray separator or quote, choose another "
            "separator, or set uneven lines to 'skip' (or 'fill', to end short lines with gaps).",
            "uneven_lines",
        )
    elif short:
        lines = listed(str(row.line) for row in short)
        notes.add(f"Filled up with gaps for having too few cells: line {lines}.")


def transposed(names: list[str], rows: list[list[str]], notes: Notes) -> list[list[str]]:
    """Each column becomes a row. Descriptions beside the features' names are not samples."""
    limits.check_shape(len(names), len(rows))
    sample = rows[:: max(1, len(rows) // 20)]
    numeric = [any(is_bare_number(row[at]) for row in sample) for at in range(len(names))]
    mostly_numeric = 2 * sum(numeric) >= len(names) - 1
    kept = [not at or numeric[at] or not mostly_numeric for at in range(len(names))]
    notes.add("Transposed: each of the file's columns is a row, named in the column 'sample'.")
    if dropped := [name for name, keep in zip(names, kept, strict=True) if not keep]:
        notes.add(f"Not samples, because they hold no numbers: {named(dropped)}.")
    turned = zip(["sample", *names[1:]], *rows, strict=True)
    return [list(row) for row, keep in zip(turned, kept, strict=True) if keep]
