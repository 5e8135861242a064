"""What text columns hold: numbers, dates or labels. Each distinct cell is looked at once."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fselect_core.arrays import Bools, Ints, without_infinities
from fselect_core.loading import dates, spelling
from fselect_core.loading.columns import Column, categorical, is_numeric, narrowed, relabelled
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.notes import Notes, counted, named, quoted
from fselect_core.loading.numbers import Numbers, are_codes, parse_number
from fselect_core.loading.options import Reading, ReadingError
from fselect_core.loading.raw import Raw

_SAMPLE = 10_000


@dataclass
class Distinct:
    """A text column as codes into its tidied distinct cells."""

    name: str
    codes: Ints
    cells: list[str]
    present: Bools
    trimmed: bool

    @classmethod
    def of(cls, name: str, column: Column, gaps: Gaps) -> "Distinct":
        values = categorical(column)
        written = [str(level) for level in values.categories.tolist()]
        cells = [spelling.tidy(cell) for cell in written]
        present = np.array([not gaps.among_numbers(cell) for cell in cells], dtype=bool)
        return cls(name, values.codes, cells, present, cells != written)

    @property
    def values(self) -> list[str]:
        return [cell for cell, present in zip(self.cells, self.present, strict=True) if present]

    @property
    def gap_spellings(self) -> set[str]:
        return {self.cells[at] for at in np.flatnonzero(~self.present)} - {""}

    def counts(self) -> Ints:
        return np.bincount(self.codes + np.intp(1), minlength=len(self.cells) + 1)[1:]

    def locate(self, cell: str) -> str:
        row = np.argmax(self.codes == self.cells.index(cell)) + 1
        return f"{quoted(cell)} in data row {row} of the column {quoted(self.name)}"

    def spread(self, values: Any) -> Column:
        """From one value for each of `self.values` to one for each row."""
        table = np.full(len(self.cells) + 1, None, dtype=values.dtype)
        table[:-1][self.present] = values
        return table[self.codes]

    def mostly(self, readable: Bools) -> bool:
        """Whether the unreadable cells are slips, rather than levels such as `3+`."""
        if readable.all():
            return True
        counts = self.counts()[self.present]
        slips, good = counts[~readable].sum(), readable.sum()
        if slips == 1:
            return bool(counts.sum() >= 5 and good >= 2)
        return bool(good > max(10, 4 * (~readable).sum()) and slips <= 0.1 * counts.sum())

    def note_unread(self, readable: Bools, what: str, notes: Notes) -> None:
        if not readable.all():
            unread = np.flatnonzero(self.present)[~readable]
            rows = np.flatnonzero(np.isin(self.codes, unread))
            notes.add(
                f"{quoted(self.name)} holds {what}, except for {counted(len(rows), 'cell')} read "
                f"as missing: {named([self.cells[at] for at in unread], 4)} (first in data row "
                f"{rows[0] + 1})."
            )


def interpret(raw: Raw, reading: Reading, notes: Notes) -> dict[str, Column]:
    """Convert the text columns in place. Returns the text of those that are text no more."""
    gaps = Gaps.of(reading)
    numeric: list[tuple[Distinct, Numbers]] = []
    dated: list[Distinct] = []
    worded: list[Distinct] = []
    before = dict(raw.columns)
    for name, column in before.items():
        if isinstance(column, np.ndarray) or name in raw.declared:
            continue
        if (quick := _without_factorising(column)) is not None:
            raw.columns[name] = quick
            continue
        text = Distinct.of(name, column, gaps)
        values = text.values
        if _looks(values, parse_number) and not are_codes(values):
            numbers = Numbers.of(values)
            if text.mostly(~np.isnan(numbers.values(None))):
                numeric.append((text, numbers))
                continue
            if len(values) > 10:
                word = quoted(values[np.argmax(np.isnan(numbers.values(None)))])
                notes.about(name, f"Not read as numbers, because of cells such as {word}")
        if _looks(values, dates.is_date) and text.mostly(np.array([*map(dates.is_date, values)])):
            dated.append(text)
        elif not values and len(text.gap_spellings) <= 1:
            numeric.append((text, Numbers.of([])))
        else:
            worded.append(text)
    for text in [text for text, _ in numeric] + dated:
        if text.present.any():
            raw.gap_spellings |= text.gap_spellings
    _convert_numbers(numeric, raw, reading, notes)
    _convert_dates(dated, raw, reading, notes)
    beside_numbers = set(raw.gap_spellings)
    for text in worded:
        raw.columns[text.name] = _labels(text, gaps, beside_numbers, raw, notes)
    for name, column in raw.columns.items():
        if is_numeric(column):
            raw.columns[name] = _finite(name, column, gaps, raw, notes)
    if raw.gap_spellings:
        notes.add(f"Read as missing: {named(sorted(raw.gap_spellings), 10)}.")
    return {
        name: column
        for name, column in before.items()
        if not isinstance(column, np.ndarray) and isinstance(raw.columns[name], np.ndarray)
    }


def _looks(cells: list[str], test: Any) -> bool:
    sample = cells[:: max(1, len(cells) // 30)]
    return 2 * sum(bool(test(cell)) for cell in sample) > len(sample)


def _without_factorising(column: Column) -> Column | None:
    """Shortcuts for columns with very many distinct cells: ISO dates, identifiers and prose."""
    if isinstance(column, pd.Categorical):
        return None
    first = [cell for cell in column[:30].tolist() if isinstance(cell, str)]
    if _looks(first, dates.is_date):
        with suppress(pa.ArrowInvalid):
            return np.array(pa.array(column).cast(pa.timestamp("us")), dtype=dates.DATE)
    elif len(column) > _SAMPLE and first and not _looks(first, parse_number):
        # Runs of neighbours from all over the file: a repeat is likeliest to be near its twin.
        text, starts = pa.array(column), np.linspace(0, len(column), 10, endpoint=False, dtype=int)
        runs = [pa.chunked_array(text[start : start + _SAMPLE // 10]).chunks for start in starts]
        sample = pa.chunked_array(list(chain.from_iterable(runs)))
        if len(sample.unique()) > 0.998 * len(sample):
            return column
    return None


def _convert_numbers(
    columns: list[tuple[Distinct, Numbers]], raw: Raw, reading: Reading, notes: Notes
) -> None:
    marks = raw.marks_seen | {numbers.mark for _, numbers in columns if numbers.mark}
    mark = reading.decimal or (min(marks) if len(marks) == 1 else None)
    raw.found["decimal"] = mark
    if "," in marks or mark == ",":
        notes.add("A comma in a number was read as the decimal mark.")
    for text, numbers in columns:
        cells, own = text.values, mark
        if mark is None and (at := numbers.doubtful) is not None:
            if marks or "," in "".join(cells) or raw.found.get("separator") == ";":
                raise ReadingError(
                    f"{text.locate(cells[at])} is ambiguous: it is "
                    f"{numbers.point[at]:.10g} if the decimal mark is a point, and "
                    f"{numbers.comma[at]:.10g} if it is a comma. Choose the decimal mark.",
                    "decimal",
                )
            own = "."
        values = numbers.values(own)
        text.note_unread(~np.isnan(values), "numbers", notes)
        raw.columns[text.name] = text.spread(values)
        grouping = "." if (numbers.mark or own) == "," else ","
        if numbers.unit:
            notes.about(text.name, f"Read as numbers without the {quoted(numbers.unit)}")
        if (
            any(mark in cell for cell in cells for mark in (grouping, " ", "'"))
            and not numbers.unit
        ):
            notes.about(text.name, "Read as numbers with thousands separators")
        if any(cell.endswith((")", "-")) for cell in cells):
            notes.about(text.name, "Brackets or a final minus were read as a negative number")


def _convert_dates(columns: list[Distinct], raw: Raw, reading: Reading, notes: Notes) -> None:
    orders = [dates.day_order(text.values) for text in columns]
    settled = {order for order, _ in orders if order is not None}
    day_first = reading.day_first
    if day_first is None and len(settled) == 1:
        day_first = settled.pop()
    raw.found["day_first"] = day_first
    for text, (own, doubtful) in zip(columns, orders, strict=True):
        if doubtful and day_first is None:
            raise ReadingError(
                f"{text.locate(doubtful)} is ambiguous: no date "
                "there shows whether the day or the month comes first. Choose the date order.",
                "day_first",
            )
        order = day_first if own is None else own
        values = dates.parse_dates(text.values, order)
        text.note_unread(~np.isnat(values), "dates", notes)
        raw.columns[text.name] = text.spread(values)
        if doubtful or own is not None:
            notes.about(text.name, f"Read as dates with the {'day' if order else 'month'} first")
        if dates.has_zone(text.values[0]):
            notes.about(text.name, "Times were converted to UTC")


def _labels(text: Distinct, gaps: Gaps, beside_numbers: set[str], raw: Raw, notes: Notes) -> Column:
    missing = {cell for cell in text.cells if gaps.among_words(cell)}
    for word in sorted(text.gap_spellings - missing):
        others = text.values
        codes_like_it = word == "NA" and all(w.isupper() and len(w) <= 5 for w in others)
        # A file spells its gaps one way: the way of its numeric columns, or an empty cell.
        spelled_so = word in beside_numbers and not codes_like_it and text.codes.min() >= 0
        if spelled_so or (word == "NA" and spelling.is_closed_pair(others)):
            missing.add(word)
        elif word.isalpha():
            notes.about(text.name, f"{quoted(word)} was kept as a category, not read as missing")
    raw.gap_spellings |= missing - {""}
    if text.trimmed:
        notes.about(text.name, "Stray spaces were removed")
    labels = [None if cell in missing else cell for cell in text.cells]
    return respelled(text, labels, notes)


def respelled(text: Distinct, labels: list[str | None], notes: Notes) -> pd.Categorical:
    """The column with these labels for its cells, and their slips mended."""
    kept = set(filter(None, labels))
    if len({spelling.key_of(label) for label in kept}) < len(kept):
        counts = Counter[str]()
        for label, count in zip(labels, text.counts().tolist(), strict=True):
            if label:
                counts[label] += count
        if slips := spelling.slips(counts):
            labels = [slips.get(label, label) if label else None for label in labels]
            slip, usual = next(iter(slips.items()))
            more = f", and {counted(len(slips) - 1, 'more slip')} likewise" * (len(slips) > 1)
            notes.about(text.name, f"Read {quoted(slip)} as {quoted(usual)}{more}")
        else:
            notes.about(text.name, "Short codes that differ only in letter case were kept apart")
    return relabelled(text.codes, labels)


def _finite(name: str, values: Column, gaps: Gaps, raw: Raw, notes: Notes) -> Column:
    if values.dtype.kind == "f" and (finite := without_infinities(values)) is not values:
        values = finite
        notes.about(name, "Infinite values were read as missing")
    for cell in gaps.extra:
        if (number := parse_number(cell)) and (coded := values == number.point).any():
            values = np.where(coded, np.nan, values)
            raw.gap_spellings.add(cell)
    return narrowed(values)
