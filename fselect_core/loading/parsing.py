"""Regular rows of text to arrays, by pandas' C parser, a piece to each thread."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from fselect_core.loading.columns import Column, is_numeric
from fselect_core.loading.gaps import Gaps
from fselect_core.loading.numbers import Numbers, are_codes, parse_number

THREADS = min(os.cpu_count() or 1, 8)
_PIECE_BYTES = 2**22
_PIECE_BYTES_PER_COLUMN = 2**14  # each piece pays a fixed price for every column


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
                plan.text[at] = _text_dtype(cells)
            elif fractional and wary and not settled.search(joined):
                plan.text[at] = "str"
            else:
                plan.gap_spellings.update(spellings.intersection(column))
                if fractional and not plan.marks_seen and settled.search(joined):
                    plan.marks_seen.add(plan.decimal)
        plan.gap_spellings.discard("")
        return plan


def _text_dtype(cells: Sequence[str]) -> str | None:
    """Categories are quickest, but pandas would make its own numbers and booleans of them."""
    if parse_number(cells[0]) or cells[0].lower() in ("true", "false"):
        return "str"
    return "category" if 2 * len(set(cells)) <= len(cells) else None


def parse(data: bytes, start: int, plan: Plan) -> list[Column]:
    """The columns of the rows from byte `start` on."""
    size = max(_PIECE_BYTES, plan.width * _PIECE_BYTES_PER_COLUMN)
    cuts = {data.find(b"\n", at) + 1 or len(data) for at in range(start + size, len(data), size)}
    # A cut inside a quoted cell makes a piece fail; the file is then taken whole.
    for inner in (cuts, set()) if cuts else (cuts,):
        try:
            return _parse_pieces(data, list(pairwise(sorted({start, len(data), *inner}))), plan)
        except pd.errors.ParserError:
            continue
    raise UnevenError


def _parse_pieces(data: bytes, spans: list[tuple[int, int]], plan: Plan) -> list[Column]:
    with ThreadPoolExecutor(THREADS) as pool:
        pieces = list(filter(None, pool.map(lambda s: _parse_piece(data[slice(*s)], plan), spans)))
        parts = list(zip(*pieces, strict=True))
        run = pool.map if len(pieces) > 1 else map
        columns = list(run(_joined, parts, (at in plan.text for at in range(plan.width))))
        # What looked like numbers at first and was not is read again, as it was written.
        if again := [at for at, column in enumerate(columns) if column is None]:
            options = {"usecols": again, "dtype": "str", "na_values": [""]}
            texts = pool.map(lambda span: _read(data[slice(*span)], plan, **options), spans)
            whole = pd.concat([text for text in texts if len(text)], ignore_index=True)
            for at in again:
                columns[at] = whole[at].array
    return columns


def _read(piece: bytes, plan: Plan, **options: Any) -> pd.DataFrame:
    try:
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(piece),
            sep=plan.separator,
            decimal=plan.decimal,
            header=None,
            skipinitialspace=True,
            keep_default_na=False,
            low_memory=False,
            **options,
        )
    except pd.errors.EmptyDataError:
        return pd.DataFrame()
    return frame


def _parse_piece(piece: bytes, plan: Plan) -> list[Column]:
    gaps: Any = ["", *plan.gap_spellings]
    if plan.gap_spellings and plan.text:
        gaps = {at: [""] if at in plan.text else gaps for at in range(plan.width)}
    dtypes = {at: dtype for at, dtype in plan.text.items() if dtype}
    frame = _read(piece, plan, dtype=dtypes or None, na_values=gaps)
    columns = [column.values for _, column in frame.items()]
    # pandas pads short lines without a word, so the separators are counted.
    separators = np.count_nonzero(np.frombuffer(piece, np.uint8) == ord(plan.separator))
    surplus = separators - len(frame) * (plan.width - 1)
    if surplus > 0:
        surplus -= _count_inside(columns, plan.separator)
    if surplus or len(columns) not in (0, plan.width):
        raise pd.errors.ParserError
    return columns


def _count_inside(columns: Iterable[Column], separator: str) -> int:
    texts = (pd.Series(column) for column in columns if _is_text(column))
    return sum(int(t.str.count(re.escape(separator)).sum()) for t in texts if t.notna().any())


def _is_text(part: Column) -> bool:
    if isinstance(part, pd.Categorical):
        return part.categories.dtype == "str" or part.categories.empty
    return not isinstance(part, np.ndarray)


def _joined(parts: Sequence[Column], as_text: bool) -> Column | None:
    """One column from its pieces, or None if the parser did not give what was planned."""
    if not as_text:
        exact = all(is_numeric(part) and part.dtype.kind != "u" for part in parts)
        return np.concatenate(parts) if exact else None
    if not all(map(_is_text, parts)):
        return None
    if len(parts) == 1:
        return parts[0]
    if isinstance(parts[0], pd.Categorical):
        return union_categoricals([p.set_categories(p.categories.astype("str")) for p in parts])
    return pd.concat([pd.Series(part) for part in parts], ignore_index=True).array
