"""Where the table starts in a file, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from fselect_core.errors import InputError
from fselect_core.loading.dates import is_date
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.notes import Notes, listed, quoted
from fselect_core.loading.numbers import is_bare_number, parse_number
from fselect_core.loading.options import Reading, ReadingError

_ORANGE_ROLES = {"", "class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_ORANGE_TYPES = {"c", "d", "s", "t", "continuous", "discrete", "string", "time"}
_YEAR = re.compile(r"(?:19|20)\d\d")
_JUDGED_COLUMNS = 100


class Record(NamedTuple):
    """One row of the file: the line that it starts on, and its cells."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    def __str__(self) -> str:
        return f"{self.line} ({quoted(' '.join(self.cells[:20]), 40)})"


@dataclass(frozen=True)
class Layout:
    first_line: int
    header: Record | None
    names: list[str]
    body: list[Record]
    target: int | None


def find_layout(head: Sequence[Record], reading: Reading, notes: Notes) -> Layout:
    """Judge from the file's first records, whose cells are stripped and not all empty."""
    rows = [row for row in head if row.line not in reading.skip_lines]
    if not rows:
        raise InputError("The file is empty. Choose a file with a header and rows of data.")
    start = 0 if reading.first_line else _past_titles(rows)
    titles, rows = rows[:start], rows[start:]
    evidence = _Evidence(rows, Gaps.of(reading))
    has_header = evidence.is_header(rows[0]) if reading.header is None else reading.header
    header, target = None, None
    if has_header:
        depth = 1
        if _is_orange(rows):
            depth = sum(row.line <= rows[0].line + 2 for row in rows[:3])
            roles = rows[2].cells if depth == 3 else []
            target = next((at for at, role in enumerate(roles) if role in ("class", "c")), None)
        while depth < min(4, len(rows) - 1) and evidence.is_caption(rows[depth]):
            if rows[depth].line in reading.keep_lines:
                break
            depth += 1
        # Group names stand above the column names, and units below: both repeat or leave holes.
        variety = [len(set(row.cells[1:]) - {""}) for row in rows[:depth]]
        at = 0 if reading.first_line else variety.index(max(variety))
        header, titles = rows[at], titles + rows[:at]
        if captions := rows[at + 1 : depth]:
            notes.add(
                f"Skipped units or types below the header: line {listed(map(str, captions))}."
            )
        first_line, rows = header.line, rows[depth:]
    else:
        first_line = rows[0].line
        notes.add("The file has no header, so its columns are called 'column 1' and so on.")
    if titles:
        notes.add(f"Skipped text above the table: line {listed(map(str, titles))}.")
    if not rows:
        raise ReadingError(
            "The file has a header but no rows of data. Choose a file with rows.", "header"
        )
    return Layout(first_line, header, _names(header, rows), rows, target)


def _usual_width(rows: Sequence[Record]) -> int:
    """Each row votes with its cells, so that a long preamble cannot outvote a short table."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width] * min(width - 0.9, 4), width))


def _past_titles(rows: Sequence[Record]) -> int:
    width = _usual_width(rows)
    filled = median(row.filled for row in rows if len(row.cells) == width)
    for at, row in enumerate(rows):
        full = len(row.cells) == width
        if full and not row.cells[0] and row.filled == width - 1:
            return at
        if row.cells[0].startswith("#") and not full:
            continue
        key_and_value = row.filled == 2 < filled and row.cells[0].endswith(":")
        wide_below = all(len(below.cells) >= width for below in rows[at + 1 : at + 2])
        fits = full or (len(row.cells) >= width - 1 and wide_below)
        if fits and row.filled * 2 > filled and not key_and_value:
            return at
    return 0


def _is_orange(rows: Sequence[Record]) -> bool:
    """Orange writes each column's type and role on the two lines below the names."""
    if len(rows) < 4 or not _ORANGE_TYPES.intersection(rows[1].cells):
        return False
    typed = all(cell in _ORANGE_TYPES or " " in cell for cell in rows[1].cells)
    roles = set(rows[2].cells)
    return typed and (rows[2].line > rows[0].line + 2 or ("" in roles and roles <= _ORANGE_ROLES))


def _names(header: Record | None, body: Sequence[Record]) -> list[str]:
    width = _usual_width(body)
    if header is None:
        return [""] * width
    names = list(header.cells)
    while len(names) > width and not names[-1]:
        names.pop()
    full = [row for row in body if len(row.cells) == width]
    if len(names) < width and not any(any(row.cells[len(names) :]) for row in full):
        return names + [""] * (width - len(names))
    if len(names) == width - 1 and len({row.cells[0] for row in full}) == len(body):
        return ["", *names]  # R gives its row names no heading
    return names


class _Evidence:
    """What the rows below the first say about each column."""

    def __init__(self, rows: Sequence[Record], gaps: Gaps) -> None:
        self.gaps = gaps
        self.width = _usual_width(rows)
        self.below = [row for row in rows[1:] if len(row.cells) == self.width]
        others = [row for row in self.below if row.cells != rows[0].cells]
        if len(others) >= 0.8 * len(self.below):  # a header again, rather than a common row
            self.below = others
        self.measured: dict[int, list[str]] = {}
        self.repeating: dict[int, Counter[str]] = {}
        edge = _JUDGED_COLUMNS // 2
        for at in sorted({*range(self.width)[:edge], *range(self.width)[-edge:]}):
            cells = [r.cells[at] for r in self.below if not gaps.among_numbers(r.cells[at])]
            recent = cells[-30:]
            if 2 * sum(bool(parse_number(c) or is_date(c)) for c in recent) > len(recent):
                self.measured[at] = recent
            elif 0 < 2 * len(set(cells)) <= len(cells) + 1 > 2:
                self.repeating[at] = Counter(cells)

    def _over_measurements(self, row: Record) -> tuple[int, list[str]]:
        """How many words, and which values, the row has in columns of numbers or dates."""
        cells = {at: row.cells[at] for at in self.measured if at < len(row.cells)}
        cells = {at: cell for at, cell in cells.items() if not self.gaps.among_numbers(cell)}
        values = [cell for at, cell in cells.items() if self._is_value(cell, at)]
        return len(cells) - len(values), values

    def _is_value(self, cell: str, at: int) -> bool:
        with_unit = parse_number(cell) and not is_bare_number(self.measured[at][-1])
        return bool(with_unit) or is_bare_number(cell) or is_date(cell)

    def is_header(self, row: Record) -> bool:
        words, values = self._over_measurements(row)
        if len(row.cells) != self.width or (words and not values):
            return True
        recurring = sum(row.cells[at] in seen for at, seen in self.repeating.items())
        if 2 * recurring > len(self.repeating):
            return False
        if words or not values or (self.repeating and not recurring):
            return True
        return self._are_headings(values) or (not row.cells[0] and row.filled == self.width - 1)

    def _are_headings(self, values: list[str]) -> bool:
        """Years, dates, wavelengths or 0, 1, 2 over columns that hold something else."""
        others = self._over_measurements(self.below[-1])[1]
        return _is_series(values) and not _is_series(others)

    def is_caption(self, row: Record) -> bool:
        words, values = self._over_measurements(row)
        if values or len(row.cells) != self.width or not words:
            return False
        # With one numeric column, a word in it may as well be a slip in a row of data.
        alone = words == 1 and row.filled == self.width
        return not alone and all(seen[row.cells[at]] <= 1 for at, seen in self.repeating.items())


def _is_series(cells: list[str]) -> bool:
    if all(_YEAR.fullmatch(cell) or (len(cells) > 2 and is_date(cell)) for cell in cells):
        return bool(cells) and len(set(cells)) == len(cells)
    numbers = [number.point for number in map(parse_number, cells[:20]) if number]
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    return len(numbers) > 2 and len(steps) == 1 and steps != {0}
