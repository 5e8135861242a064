"""Regular rows of text to arrays, by pandas' C parser, a span of the file to each thread."""

import operator
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fselect_core.loading.columns import Column, categories_of, is_numeric
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.numbers import Numbers, are_codes, parse_number
from fselect_core.loading.source import Content

THREADS = min(os.cpu_count() or 1, 8)
_SPAN_BYTES = 2**20
_SPAN_BYTES_PER_COLUMN = 2**12  # each span and each chunk pays a fixed price for every column
_LEAST_CHUNK_ROWS = 5000
_CHUNK_CELLS = 2**18
_MANY_COLUMNS = 1000


class UnevenError(Exception):
    """Not every line has the table's number of cells."""


@dataclass
class Plan:
    """What the first rows suggest. The parser takes plain numbers; all else stays text."""

    separator: str
    width: int
    decimal: str = "."
    text: dict[int, str | None] = field(default_factory=dict)
    gap_spellings: set[str] = field(default_factory=set)
    marks_seen: set[str] = field(default_factory=set)

    @classmethod
    def of(
        cls, sample: Sequence[list[str]], width: int, separator: str, gaps: Gaps, mark: str | None
    ) -> "Plan":
        plan = cls(separator, width)
        columns = list(zip(*(row for row in sample if len(row) == width), strict=True))
        spellings = set(filter(gaps.among_numbers, set().union(*sample)))
        commas = [c for row in sample for c in row[:200] if "," in c and parse_number(c)]
        # Only where commas are about can 1.234 be anything but a little over one.
        wary = mark == "," or (mark is None and (bool(commas) or separator == ";"))
        if separator != "," and wary and (mark or Numbers.of(commas).mark) == ",":
            plan.decimal = ","
        point = re.escape(plan.decimal)
        plain = re.compile(rf"(?:[+-]?(?:\d+(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?\n)*", re.A)
        settled = re.compile(rf"^[+-]?(?:0?|\d{{4,}}){point}|{point}(?:\d\d?|\d{{4,}})$", re.M)
        for at, column in enumerate(columns):
            cells = [cell for cell in column if cell not in spellings] if spellings else column
            joined = "\n".join([*cells, ""])
            fractional = plan.decimal in joined
            if not cells:
                plan.text.update({at: "str"} if any(column) else {})
            elif not plain.fullmatch(joined) or (not fractional and are_codes(cells)):
                # Naming the dtype is slower, but pandas would make its own numbers and booleans.
                tempting = parse_number(cells[0]) or cells[0].lower() in ("true", "false")
                plan.text[at] = "str" if tempting else None
            elif fractional and wary and not settled.search(joined):
                plan.text[at] = "str"
            else:
                plan.gap_spellings.update(spellings.intersection(column))
                if fractional and not plan.marks_seen and settled.search(joined):
                    plan.marks_seen.add(plan.decimal)
        plan.gap_spellings.discard("")
        return plan


def parse(data: Content, start: int, plan: Plan) -> list[Column]:
    """The columns of the rows from byte `start` on."""
    least = max(_SPAN_BYTES, plan.width * _SPAN_BYTES_PER_COLUMN)
    size = max(least, (len(data) - start) // THREADS + 1)
    cuts = {data.find(b"\n", at) + 1 or len(data) for at in range(start + size, len(data), size)}
    # A cut inside a quoted cell makes a span fail; the file is then taken whole.
    for inner in (cuts, set()) if cuts else (cuts,):
        bounds = pairwise(sorted({start, len(data), *inner}))
        with suppress(pd.errors.ParserError):
            return _parse_spans([memoryview(data)[first:end] for first, end in bounds], plan)
    raise UnevenError


def _parse_spans(spans: list[memoryview], plan: Plan) -> list[Column]:
    gaps: Any = ["", *plan.gap_spellings]
    if plan.gap_spellings and plan.text:
        gaps = {at: [""] if at in plan.text else gaps for at in range(plan.width)}
    dtypes = {at: dtype for at, dtype in plan.text.items() if dtype} or None
    with ThreadPoolExecutor(THREADS) as pool:
        read = partial(_trimmed_chunks, plan=plan, dtype=dtypes, na_values=gaps)
        chunks = list(chain.from_iterable(pool.map(read, spans)))
        if {len(chunk) for chunk in chunks} != {plan.width}:
            raise pd.errors.ParserError
        counts = pool.map(partial(_count, character=plan.separator), spans)
        run = pool.map if len(spans) > 1 and plan.width < _MANY_COLUMNS else map
        joins = (_text if at in plan.text else _numbers for at in range(plan.width))
        columns: list[Column] = list(run(operator.call, joins, zip(*chunks, strict=True)))
        # What looked like numbers at first and was not is read again, as it was written.
        if again := [at for at, column in enumerate(columns) if column is None]:
            options = {"usecols": again, "dtype": "str", "na_values": [""]}
            reread = pool.map(lambda span: list(_chunks(span, plan, True, **options)), spans)
            texts = zip(*chain.from_iterable(reread), strict=True)
            for at, parts in zip(again, texts, strict=True):
                columns[at] = _text(parts)
    # pandas pads short lines without a word, so the separators are counted.
    surplus = sum(counts) - len(columns[0]) * (plan.width - 1)
    if surplus and surplus != sum(_count_inside(column, plan.separator) for column in columns):
        raise pd.errors.ParserError
    return columns


def _trimmed_chunks(span: memoryview, plan: Plan, **options: Any) -> list[list[Column]]:
    """Skipping the spaces before cells slows the parser by a third, so it waits for a need."""
    chunks = []
    with suppress(pd.errors.ParserError):
        for chunk in _chunks(span, plan, False, **options):
            if any(map(_may_start_with_space, chunk)):
                break
            chunks.append(chunk)
        else:
            return chunks
    return list(_chunks(span, plan, True, **options))


def _may_start_with_space(column: Column) -> bool:
    if isinstance(column, np.ndarray):
        return not is_numeric(column)
    for piece in pa.chunked_array(pa.array(column)).chunks:
        has_space = b" " in (piece.buffers()[-1] or pa.py_buffer(b"")).to_pybytes()
        if has_space and pc.starts_with(piece, " ").true_count:
            return True
    return False


def _chunks(span: memoryview, plan: Plan, trim: bool, **options: Any) -> Iterator[list[Column]]:
    """Few enough rows at a time to stay in the processor's cache, unless the table is wide."""
    with (
        suppress(pd.errors.EmptyDataError),
        pd.read_csv(
            pa.BufferReader(span),
            sep=plan.separator,
            decimal=plan.decimal,
            header=None,
            skipinitialspace=trim,
            keep_default_na=False,
            low_memory=False,
            chunksize=max(_CHUNK_CELLS // plan.width, _LEAST_CHUNK_ROWS),
            **options,
        ) as reader,
    ):
        yield from ([column.values for _, column in chunk.items()] for chunk in reader)


def _count(text: Any, character: str) -> int:
    codes = np.frombuffer(text, np.uint8)
    blocks = (codes[at : at + _CHUNK_CELLS] for at in range(0, len(codes), _CHUNK_CELLS))
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)


def _count_inside(column: Column, separator: str) -> int:
    if isinstance(column, np.ndarray):
        return 0
    if isinstance(column, pd.Categorical):
        each = [level.count(separator) for level in column.categories.tolist()]
        return int(np.array([*each, 0]).take(column.codes).sum()) if any(each) else 0
    pieces = pa.chunked_array(pa.array(column)).chunks
    return sum(_count(piece.buffers()[-1] or b"", separator) for piece in pieces)


def _numbers(parts: Sequence[Column]) -> Column | None:
    """One column from its chunks, or None if the parser did not find numbers throughout."""
    exact = all(is_numeric(part) and part.dtype.kind != "u" for part in parts)
    return np.concatenate(parts) if exact else None


def _text(parts: Sequence[Column]) -> Column | None:
    if any(isinstance(part, np.ndarray) for part in parts):
        return None
    if len(parts) == 1:
        return parts[0]
    text = pa.chunked_array(
        [chunk for p in parts for chunk in pa.chunked_array(pa.array(p)).chunks]
    )
    # Finding the distinct cells here, in a thread, spares the caller that wait.
    start = text[:1000]
    return categories_of(text) if 2 * len(start.unique()) < len(start) else pd.array(text, "str")
