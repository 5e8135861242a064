"""The kinds of column, and how each is recognised. The target plays no part in it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fselect_core.loading import spelling
from fselect_core.loading.columns import GLANCE, Column, is_dated, is_numeric, is_whole
from fselect_core.loading.dates import dates_from_numbers
from fselect_core.methods import BOTH_TASKS, Catalogue, Method
from fselect_core.writing import starts_small, unspaced_words

KINDS = Catalogue(
    "kind of column",
    Method("number", "Number", "An amount or a measurement.", BOTH_TASKS),
    Method("ordered", "Ordered category", "Levels from low to high.", BOTH_TASKS),
    Method("category", "Category", "Levels with no order.", BOTH_TASKS),
    Method("yes_no", "Yes/no", "One of two answers.", BOTH_TASKS),
    Method("date", "Date", "Used through its parts, such as year and weekday.", BOTH_TASKS),
    Method("text", "Free text", "Sentences, used through their words.", BOTH_TASKS),
    Method("identifier", "Identifier", "Names or numbers a row, so it is left out.", BOTH_TASKS),
)

UNNAMED = re.compile(r"column \d+|Unnamed: \d+(?:\.\d+)?")
COUNTER = "a row counter"
IDENTIFIER = "an identifier"
REPEATED_IDENTIFIER = "an identifier that repeats (name it as the group to keep its rows together)"

_THING = (
    "(?:sample|patient|subject|participant|respondent|person|student|employee|customer|client"
    "|member|user|account|case|record|row|serial|invoice|order|transaction|item|phone|passport)"
)
_ID_NAME = re.compile(rf"(?:.* )?(?:id|uid|uuid|guid|identifier)|id .*|{_THING}id|pid|ssn|mrn")
_PERSON_NAME = re.compile(rf"(?:first|last|full|given|family|sur|fore|{_THING}) ?name|e ?mail")
_NAME = re.compile(r"(?:.* )?names?|nom|nombre|nome")
_KEY_NAME = re.compile(
    rf"(?:{_THING} ?)(?:code ?)?(?:number|num|no|nr|code|key)?|index|idx|no|nr|key|code|rownames"
)
_CODE_NAME = re.compile(r"zip|(?:zip|post|postal) ?code")
_DATE_NAME = re.compile(r"(?:.* )?(?:date|datetime|timestamp|datum|fecha)|date .*")
_MANY_LEVELS = 20


class Guess(NamedTuple):
    kind: str
    why: str = ""


_NUMBER = Guess("number")


def words_of(name: str) -> str:
    """`PassengerId` and `passenger_id` both give `passenger id`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def guess_kind(name: str, column: Column, *, first: bool = False, declared: bool = False) -> Guess:
    if is_dated(column):
        return Guess("date")
    if is_numeric(column):
        return _guess_numbers(name, column, first) if is_whole(column) else _NUMBER
    if isinstance(column, pd.Categorical):
        levels = column.categories
        if column.ordered:
            return Guess("ordered")
        if len(levels) == 2 and (spelling.is_yes_no(levels) or set(levels) == {0, 1}):
            return Guess("yes_no")
        if not declared and len(levels) <= _MANY_LEVELS and spelling.known_order(levels):
            return Guess("ordered")
        if levels.dtype != "str" or (declared and len(levels) < len(column)):
            return Guess("category")
        return _guess_text(name, levels[:: len(levels) // 100 + 1].tolist(), len(levels), column)
    return _guess_text(name, column[:100].dropna().tolist(), len(column), column)


def _guess_numbers(name: str, column: NDArray[Any], first: bool) -> Guess:
    values = column[~np.isnan(column)] if column.dtype.kind == "f" else column
    words = words_of(name)
    if len(values) < 3:
        return _NUMBER
    if _DATE_NAME.fullmatch(words) and dates_from_numbers(column) is not None:
        return Guess("date")
    if _CODE_NAME.fullmatch(words):
        return Guess("category")
    unnamed = bool(UNNAMED.fullmatch(name))
    if 2 * len(values) > len(column) and _counts_rows(values, expected=first and unnamed):
        return Guess("identifier", COUNTER)
    is_id = bool(_ID_NAME.fullmatch(words))
    if not (is_id or (first and unnamed) or _KEY_NAME.fullmatch(words)):
        return _NUMBER
    distinct = len(pd.unique(values))
    if distinct >= 0.9 * len(values):
        # With no name to go by, it takes long numbers that were mostly handed out in order.
        serial = np.median(values) >= 1e4 and np.mean(np.diff(values) >= 0) > 0.75
        if not unnamed or serial or (name != "column 1" and distinct == len(values)):
            return Guess("identifier", IDENTIFIER)
    elif is_id:
        many = distinct > min(_MANY_LEVELS, len(values) / 2)
        return Guess("identifier", REPEATED_IDENTIFIER) if many else Guess("category")
    return _NUMBER


def _counts_rows(values: NDArray[Any], expected: bool) -> bool:
    """Row numbers, also after rows were shuffled or deleted, or two files were joined."""
    rows = len(values)
    if 2 * len(set(values[:GLANCE].tolist())) < min(rows, GLANCE):
        return False
    span = float(values.max()) - float(values.min()) + 1
    if span < rows / 5:
        return False
    steps = np.diff(values)
    if (steps == steps[0]).all():
        return bool(rows >= 10 or (abs(steps[0]) == 1 and (rows >= 5 or values[0] in (0, 1))))
    if rows < 10:
        return False
    if max(np.count_nonzero(steps == 1), np.count_nonzero(steps == -1)) >= 0.8 * rows:
        return True
    # Measurements this crowded would repeat a value, unless there are only a few of them.
    if (steps > 0).all():
        return expected or span <= (1.5 if rows < 50 else 5) * rows
    return span <= (1 if rows < 20 else 1.25) * rows and len(pd.unique(values)) == rows


def _guess_text(name: str, sample: list[str], distinct: int, column: Column) -> Guess:
    rows, words = len(column), words_of(name)
    if not sample:
        return Guess("category")
    mostly_distinct = distinct > max(3, rows / 2)
    identifying = _ID_NAME.fullmatch(words) or _PERSON_NAME.fullmatch(words)
    if identifying and (distinct > _MANY_LEVELS or mostly_distinct):
        return Guess("identifier", IDENTIFIER if mostly_distinct else REPEATED_IDENTIFIER)
    if mostly_distinct and (_NAME.fullmatch(words) or _KEY_NAME.fullmatch(words)):
        return Guess("identifier", IDENTIFIER)
    tokens = [token for cell in sample for token in cell.split()[:50]]
    length = max(len(tokens), sum(unspaced_words(cell[:100]) for cell in sample)) / len(sample)
    prose = length >= 8 or (length >= 2.5 and sum(map(starts_small, tokens)) > len(tokens) / 3)
    if prose and (mostly_distinct or (distinct > 100 and length >= 5)):
        return Guess("text")
    filled = np.count_nonzero(~pd.isna(column))
    if distinct >= max(4, (0.75 if distinct > _MANY_LEVELS else 0.9) * filled) and (
        mostly_distinct or distinct > _MANY_LEVELS
    ):
        return Guess("identifier", IDENTIFIER)
    return Guess("category")


def seems_transposed(guesses: Mapping[str, Guess], rows: int) -> bool:
    """Very many named rows of nothing but numbers, under names that look like samples'."""
    (_, first), *others = guesses.items()
    if first != Guess("identifier", IDENTIFIER) or not 6 <= len(others) <= rows / 10:
        return False
    numbered = sum(guess.kind == "number" and name[-1].isdigit() for name, guess in others)
    return rows >= 200 and numbered >= len(others) - 1 and others[-1][0][-1].isdigit()


def uninformative(column: Column) -> str | None:
    """Why a column can tell no rows apart. One value among many gaps can: it is a tick box."""
    if isinstance(column, pd.Categorical):
        glance = set(column.codes[:GLANCE].tolist()) - {-1}
    else:
        glance = {cell for cell in column[:8].tolist() if cell is not None and cell == cell}
    if len(glance) > 1:
        return None
    known = column[~pd.isna(column)]
    if not len(known):
        return "empty"
    ticked = len(column) - len(known) >= max(2, 0.05 * len(column))
    return None if ticked or (known != known[0]).any() else "constant"
