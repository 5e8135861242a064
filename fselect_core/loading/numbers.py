"""Numbers as people write them: 1.234,5 or $1,234.50 or (12) or 58%."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fselect_core.arrays import Floats

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿¢]|(?:USD|EUR|GBP|CHF|JPY|INR|Rs\.?)(?= ))"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY})? ?(?P<inner>[(-]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)(?P<exponent>[eE][+-]?[0-9]+)?(?P<last>[)-]?)"
    r" ?(?P<after>[%‰$€£¥₹₩₽₺₪฿¢]|°?[^\W\d_]{1,8}[23]?(?:/[^\W\d_]{1,4}[23]?)?|°)?"
)
_WITH_POINT = re.compile(
    r"\d*\.?\d*|(?:[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_NO_GROUPING = str.maketrans("", "", ", '")
_TYPOGRAPHY = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{RIGHT SINGLE QUOTATION MARK}", "--'")
_PADDED = re.compile(r"0\d{2,}")


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. NaN where it cannot."""

    point: float
    comma: float
    unit: str


@lru_cache(maxsize=2**14)
def parse_number(cell: str) -> Number | None:
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_TYPOGRAPHY)
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return Number(math.inf, math.inf, "")
    match = _NUMBER.fullmatch(text)
    if match is None or (match["inner"] == "(") != (match["last"] == ")"):
        return None
    if match["last"] == "-" and (match["after"] or "").isalpha():  # 4-door
        return None
    sign = -1 if match["sign"] == "-" or match["inner"] or match["last"] else 1
    digits, exponent = match["digits"], match["exponent"] or ""
    point, comma = _value(digits, exponent), _value(digits.translate(_SWAP_MARKS), exponent)
    if math.isnan(point) and math.isnan(comma):
        return None
    return Number(sign * point, sign * comma, (match["before"] or "") + (match["after"] or ""))


def _value(digits: str, exponent: str) -> float:
    if not _WITH_POINT.fullmatch(digits) or (exponent and "," in digits):
        return math.nan
    return float(digits.translate(_NO_GROUPING) + exponent)


def is_bare_number(cell: str) -> bool:
    """A number with at most a sign such as $ or %: `3rd` and `2theta` are words."""
    number = parse_number(cell)
    return number is not None and not number.unit.isalnum()


def are_codes(cells: Sequence[str]) -> bool:
    """Whole numbers padded with zeros, such as postcodes. Two digits may be a day or a month."""
    return any(map(_PADDED.fullmatch, cells)) and all(cell.isdigit() for cell in cells)


@dataclass(frozen=True)
class Numbers:
    """Distinct cells read with either decimal mark."""

    point: Floats
    comma: Floats
    unit: str

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Numbers":
        """A cell whose unit is not the column's counts as no number: 5 kg is not 5 g."""
        numbers = [parse_number(cell) for cell in cells]
        units = [number.unit for number in numbers if number]
        unit = max(sorted(set(units)), key=units.count, default="")
        signs = {sign for sign in units if sign and not sign[-1].isalnum()}
        if not unit and len(signs) == 1:
            unit = signs.pop()
        allowed = {unit} if unit[-1:].isalnum() else {unit, ""}
        pairs = [n[:2] if n and n.unit in allowed else (math.nan, math.nan) for n in numbers]
        point, comma = np.array(pairs, dtype=float).reshape(-1, 2).T
        return cls(point, comma, unit)

    @property
    def mark(self) -> str | None:
        """The decimal mark that explains more cells, if one does."""
        lead = np.isnan(self.comma).sum() - np.isnan(self.point).sum()
        return None if lead == 0 else "." if lead > 0 else ","

    @property
    def doubtful(self) -> int | None:
        """A cell whose value depends on a mark that these cells do not settle."""
        differing = np.flatnonzero((self.point < self.comma) | (self.point > self.comma))
        return int(differing[0]) if len(differing) and self.mark is None else None

    def values(self, fallback: str | None) -> Floats:
        """By the column's own mark. A cell that only the other mark explains follows that one."""
        first, second = self.point, self.comma
        if (self.mark or fallback) == ",":
            first, second = second, first
        return np.where(np.isnan(first), second, first)
