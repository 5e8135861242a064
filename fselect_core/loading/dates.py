"""Dates as people write them."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

Dates = NDArray[np.datetime64]
DATE = "datetime64[us]"

_TIME = r"(?:,?[ T]+\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-]\d\d:?\d*))?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_YEAR_LAST = re.compile(
    rf"(?=\d+[/-]|\d+\.\d+\.\d{{4}}|\d\d\.\d\d\.)(\d\d?)([/.-])(\d\d?)\2(?:\d{{4}}|\d\d){_TIME}",
    re.IGNORECASE,
)
_CLEAR = re.compile(
    rf"(?:(?:1[6-9]|2[01])\d\d(?:([/.-])\d\d?\1\d\d?|-(?:0\d|1[012]))"
    rf"|(?:[a-z]{{3,9}},? )?(?:{_DAY}[ -]?{_MONTH}|{_MONTH} {_DAY}),?[ -]?(?:\d{{4}}|(?<=[ -])\d\d)"
    rf"|{_MONTH}[ -]\d{{4}}){_TIME}",
    re.IGNORECASE,
)
_ZONE = re.compile(r":\d\d(?:\.\d+)? ?[+-]\d\d:?\d*$")


def is_date(cell: str) -> bool:
    return bool(_CLEAR.fullmatch(cell) or _YEAR_LAST.fullmatch(cell))


def has_zone(cell: str) -> bool:
    return bool(_ZONE.search(cell))


def day_order(cells: Sequence[str]) -> tuple[bool | None, str | None]:
    """Whether the day comes first, if a cell settles it; otherwise a cell that is in doubt."""
    doubtful = None
    for cell in cells:
        if match := _YEAR_LAST.fullmatch(cell):
            first, second = int(match[1]), int(match[3])
            if first > 12 or second > 12 or match[2] == ".":
                return second <= 12, None
            if first != second:
                doubtful = doubtful or cell
    return None, doubtful


def parse_dates(cells: Sequence[str], day_first: bool | None) -> Dates:
    """NaT for what is no date, or is one only with day and month the other way round."""
    texts = np.array(cells, dtype=object)
    dates = np.full(len(cells), np.datetime64("NaT", "us"), dtype=DATE)
    month = 3 if day_first else 1
    matches = map(_YEAR_LAST.fullmatch, cells)
    year_last = np.array([bool(match and int(match[month]) <= 12) for match in matches], bool)
    clear = np.array([bool(_CLEAR.fullmatch(cell)) for cell in cells], bool)
    for chosen, order in ((year_last, bool(day_first)), (clear, False)):
        if chosen.any():
            dates[chosen] = _parse(texts[chosen], order)
    return dates


def _parse(texts: NDArray[Any], day_first: bool) -> Dates:
    """By the first cell's pattern, which is quick, and the remaining cells one by one."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        pattern = guess_datetime_format(texts[0], dayfirst=day_first)
    dates = np.full(len(texts), np.datetime64("NaT", "us"), dtype=DATE)
    for form in filter(None, (pattern, "mixed")):
        rest = np.isnat(dates)
        parsed = pd.to_datetime(
            texts[rest], format=form, dayfirst=day_first, errors="coerce", utc=True
        )
        dates[rest] = parsed.tz_localize(None).to_numpy(DATE)
    return dates


def dates_from_numbers(values: NDArray[Any]) -> Dates | None:
    """20240131, a spreadsheet's day count, or seconds or milliseconds since 1970."""
    low, high = np.nanmin(values), np.nanmax(values)
    numbers = pd.Series(values)
    if low >= 1600_01_01 and high <= 2199_12_31:
        digits = numbers.round().astype("Int64").astype("str")
        dates = pd.to_datetime(digits, format="%Y%m%d", errors="coerce")
    elif low >= 10_000 and high < 75_000:
        dates = pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s")
    elif low >= 1e8 and high < 5e12:
        dates = pd.to_datetime(numbers, unit="s" if high < 5e9 else "ms")
    else:
        return None
    return dates.to_numpy(DATE) if dates.count() == numbers.count() else None
