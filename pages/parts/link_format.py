"""A link's query, to and from plain data. docs/links.md defines it; old links must stay valid."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from fselect_core.errors import InputError

VERSION = "1"
MOST_CHARACTERS = 6000  # under the 8 kB that proxies commonly allow a request line
LARGEST_NUMBER = 1e15
_ROLES, _LIST_ROLES = (
    ("target", "task", "group", "time", "split", "test_value"),
    ("drop", "classes", "unknown"),
)
_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?(e[-+]?\d{1,3})?", re.ASCII)

Query = dict[str, list[str]]


@dataclass
class Link:
    """`roles` and `preparation` hold only what differs from the example's own and the defaults.

    `without` names what was on the screen but is not in the link.
    """

    example: str | None = None
    roles: dict[str, Any] = field(default_factory=dict)
    preparation: dict[str, str] = field(default_factory=dict)
    subset: list[str] | None = None
    settings: Query = field(default_factory=dict)
    without: list[str] = field(default_factory=list)


def write(link: Link) -> Query:
    query = {"v": [VERSION]}
    if link.example is not None:
        query["example"] = [link.example]
    for role, value in link.roles.items():
        if role != "kinds":
            query[_hyphenated(role)] = words(value)
    for column, kind in link.roles.get("kinds", {}).items():
        query[f"{'kind' if isinstance(kind, str) else 'order'}.{column}"] = words(kind)
    for name, value in link.preparation.items():
        query[f"prepare-{_hyphenated(name)}"] = [value]
    query |= link.settings
    if link.subset is not None:
        query["subset"] = words(link.subset)
    without = list(link.without)
    while _length(query | {"without": without}) > MOST_CHARACTERS:
        longest = max(query, key=lambda name: _length({name: query[name]}))
        del query[longest]
        without = sorted({*without, "subset" if longest == "subset" else "settings"})
    return query | ({"without": without} if without else {})


def read(query: Mapping[str, Sequence[str]]) -> Link:
    """Only sorts the texts: whoever uses one checks it against what is on offer."""
    if _length(query) > MOST_CHARACTERS:
        raise InputError(f"It is longer than {MOST_CHARACTERS:,} characters.")
    if list(query.get("v", [VERSION])) != [VERSION]:
        raise InputError("It is damaged, or comes from a newer release of the lab.")
    link = Link()
    for name, values in query.items():
        listed, role = [value for value in values if value], name.replace("-", "_")
        family, dot, column = name.partition(".")
        if name == "example":
            link.example = values[-1]
        elif name == "subset":
            link.subset = list(dict.fromkeys(listed))
        elif name == "without":
            link.without = listed
        elif role in _ROLES + _LIST_ROLES:
            link.roles[role] = listed if role in _LIST_ROLES else values[-1]
        elif dot and family in ("kind", "order"):
            link.roles.setdefault("kinds", {})[column] = values[-1] if family == "kind" else listed
        elif name.startswith("prepare-"):
            link.preparation[role.removeprefix("prepare_")] = values[-1]
        elif name != "v":
            link.settings[name] = list(values)
    return link


def word(value: object) -> str:
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def words(value: object) -> list[str]:
    """A list repeats its name in the query. One empty text stands for none, and for no items."""
    return ([*map(word, value)] or [""]) if isinstance(value, list | tuple) else [word(value)]


def yes_or_no(text: str) -> bool:
    if text not in ("true", "false"):
        raise ValueError(text)
    return text == "true"


def number(text: str, whole: bool, least: float = -math.inf, most: float = math.inf) -> float:
    value = float(text) if _NUMBER.fullmatch(text) else math.nan
    if not (least <= value <= most and abs(value) <= LARGEST_NUMBER) or (whole and value % 1):
        raise ValueError(text)
    return int(value) if whole else value


def _hyphenated(name: str) -> str:
    return name.replace("_", "-")


def _length(query: Mapping[str, Sequence[str]]) -> int:
    return len(urlencode(query, doseq=True))
