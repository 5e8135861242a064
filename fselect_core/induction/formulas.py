"""A built feature as plain data: a tree of named operations, which is never run as code."""

import math
import re
from collections.abc import Hashable, Iterator, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fselect_core.errors import InputError
from fselect_core.methods import BOTH_TASKS, Catalogue, Method

COLUMN, VALUE, NUMBER, WORDS = "column", "value", "number", "word or phrase"
TEST, AMOUNT = "yes/no formula", "formula"
DEEPEST = 12


@dataclass(frozen=True)
class Operation(Method):
    """`gives` is `TEST` or `AMOUNT`. Where an amount is taken, a test counts as 0 or 1."""

    takes: tuple[str, ...]
    gives: str
    template: str


def _declare(gives: str, *rows: tuple[Any, ...]) -> list[Operation]:
    return [
        Operation(name, label, about, BOTH_TASKS, tuple(takes), gives, template)
        for name, label, template, about, *takes in rows
    ]


OPERATIONS = Catalogue(
    "operation",
    *_declare(
        AMOUNT,
        ("column", "A", "{}", "A numeric column as it is.", COLUMN),
        ("product", "A × B", "{} × {}", "One times the other.", AMOUNT, AMOUNT),
        ("ratio", "A / B", "{} / {}", "Empty where B is zero.", AMOUNT, AMOUNT),
        ("difference", "A − B", "{} − {}", "One less the other.", AMOUNT, AMOUNT),
        ("sum", "A + B", "{} + {}", "Both added up.", AMOUNT, AMOUNT),
        ("square", "A²", "{}²", "The square.", AMOUNT),
        ("cube", "A³", "{}³", "The cube.", AMOUNT),
        ("log", "log(A)", "log({})", "The natural logarithm; empty unless A is above 0.", AMOUNT),
    ),
    *_declare(
        TEST,
        ("yes", "A is yes", "{}", "A yes/no column as it is.", COLUMN),
        ("above", "A > a number", "{} > {}", "Above a threshold.", COLUMN, NUMBER),
        ("at_most", "A ≤ a number", "{} ≤ {}", "At or below a threshold.", COLUMN, NUMBER),
        ("is", "A = a value", "{} = {}", "One level of a column.", COLUMN, VALUE),
        ("same", "A = B", "{} = {}", "Two columns agree.", COLUMN, COLUMN),
        ("missing", "A is missing", "{} is missing", "The cell is empty.", COLUMN),
        ("has", "A has a phrase", "{} has “{}”", "These words, in this order.", COLUMN, WORDS),
        ("and", "A and B", "{} and {}", "Both hold.", TEST, TEST),
        ("or", "A or B", "{} or {}", "At least one holds.", TEST, TEST),
        ("xor", "A xor B", "{} xor {}", "Exactly one holds.", TEST, TEST),
        ("not", "not A", "not {}", "The opposite.", TEST),
    ),
)
_EITHER_ORDER = ("and", "or", "xor", "product", "sum", "same")
_NEEDS_NO_BRACKETS = ("column", "yes", "square", "cube", "log")


@dataclass(frozen=True)
class Formula:
    """An operation with its arguments. `str` gives its name, in the user's column names."""

    operation: str
    arguments: tuple[Any, ...]

    @classmethod
    def from_json(cls, data: Any, depth: int = 0) -> "Formula":
        """From nested lists, such as `["xor", ["yes", "a"], ["above", "b", 3]]`, checked."""
        if isinstance(data, Formula):
            return data
        if not isinstance(data, list | tuple) or not data or not isinstance(data[0], str):
            raise InputError(
                "A formula is a list that starts with an operation, such as "
                f"['square', ['column', 'x']], not {data!r:.80}."
            )
        if depth > DEEPEST:
            raise InputError(f"A formula is nested more than {DEEPEST} deep. Simplify it.")
        name, *given = data
        takes = OPERATIONS.find(name).takes
        if len(given) != len(takes):
            raise InputError(f"The operation {name!r} takes: {', '.join(takes)}. Give just those.")
        pairs = zip(takes, given, strict=True)
        return cls(name, tuple(_checked(name, kind, value, depth) for kind, value in pairs))

    def to_json(self) -> list[Any]:
        plain = (each.to_json() if isinstance(each, Formula) else each for each in self.arguments)
        return [self.operation, *plain]

    @property
    def is_test(self) -> bool:
        return OPERATIONS[self.operation].gives == TEST

    @property
    def parts(self) -> list["Formula"]:
        return [each for each in self.arguments if isinstance(each, Formula)]

    def leaves(self) -> Iterator["Formula"]:
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.leaves()

    @cached_property
    def sources(self) -> tuple[Hashable, ...]:
        """The user's columns that it reads."""
        named = (
            value
            for leaf in self.leaves()
            for kind, value in zip(OPERATIONS[leaf.operation].takes, leaf.arguments, strict=True)
            if kind == COLUMN
        )
        return tuple(dict.fromkeys(named))

    def within(self, columns: Set[Hashable]) -> list["Formula"]:
        """Itself, or else its largest parts, that can be built from just these columns."""
        if set(self.sources) <= columns:
            return [] if self.operation in ("column", "yes") else [self]
        return [each for part in self.parts for each in part.within(columns)]

    def replacing(self, old: "Formula", new: "Formula") -> "Formula":
        if self == old or not self.parts:
            return new if self == old else self
        return Formula(self.operation, tuple(part.replacing(old, new) for part in self.parts))

    def __str__(self) -> str:
        return self._name

    @cached_property
    def _name(self) -> str:
        if self.operation == "not" and self.parts[0].operation in ("is", "same"):
            return "{} ≠ {}".format(*map(self._spelled, self.parts[0].arguments))
        return OPERATIONS[self.operation].template.format(*map(self._spelled, self.arguments))

    def _spelled(self, argument: Any) -> str:
        if not isinstance(argument, Formula):
            return f"{argument:.12g}" if isinstance(argument, float) else str(argument)
        if self.operation in ("square", "cube"):
            bare = argument.operation == "column" and str(argument).isidentifier()
        else:
            chained = argument.operation == self.operation and self.operation in _EITHER_ORDER
            bare = chained or self.operation == "log" or argument.operation in _NEEDS_NO_BRACKETS
        return str(argument) if bare else f"({argument})"


def make(operation: str, *arguments: Any) -> Formula:
    """A formula in its usual form, so that two ways to the same feature give the same name."""
    if operation in _EITHER_ORDER:
        arguments = tuple(sorted(arguments, key=reading_order))
    if operation == "not" and arguments[0].operation == "not":
        return arguments[0].parts[0]  # type: ignore[no-any-return]
    if operation == "not" and arguments[0].operation in ("above", "at_most"):
        other = "at_most" if arguments[0].operation == "above" else "above"
        return Formula(other, arguments[0].arguments)
    return Formula(operation, arguments)


def reading_order(name: object) -> list[Any]:
    """A sort key that puts x2 before x10."""
    pieces = re.split(r"([0-9]{1,18})", str(name))
    return [[int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], str(name)]


def _checked(operation: str, kind: str, value: Any, depth: int) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if kind in (TEST, AMOUNT):
        value = Formula.from_json(value, depth + 1)
        fits = kind == AMOUNT or value.is_test
    elif isinstance(value, float):
        fits = kind in (NUMBER, VALUE) and math.isfinite(value)
    else:
        fits = isinstance(value, {NUMBER: int, WORDS: str}.get(kind, str | int))
    if not fits:
        raise InputError(f"The operation {operation!r} takes a {kind}, not {str(value)!r:.80}.")
    return value
