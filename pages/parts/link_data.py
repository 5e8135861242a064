"""The part of a link that every page shares: the example, its preparation and the subset."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from fselect_core.errors import InputError
from fselect_core.loading import EXAMPLES
from fselect_core.preparation import Preparation
from pages.parts import features, state
from pages.parts.data_source import Source, desk
from pages.parts.link_format import Link, number, word, yes_or_no

# As far as the Data page goes.
_MOST = {"bins": 100, "max_levels": 1000, "min_level_rows": 1000}
_MOST_QUOTED = 60


def describe(origin: state.Origin) -> Link:
    usual, chosen = Source.of_example(origin.example).roles, origin.roles
    roles = {role: value for role, value in chosen.items() if value != usual.get(role)}
    roles |= {role: None for role in usual if role not in chosen and usual[role]}
    if "kinds" in roles:  # an empty kind undoes the example's own
        roles["kinds"] = dict.fromkeys(usual.get("kinds", ()), "") | chosen.get("kinds", {})
    default = asdict(Preparation())
    preparation = {
        name: word(value)
        for name, value in asdict(state.preparation()).items()
        if value != default[name]
    }
    subset = state.subset()
    lost = {"reading": bool(origin.reading), "built": features.inducer() is not None}
    return Link(
        origin.example,
        roles,
        preparation,
        None if subset is None else list(subset.columns),
        without=[name for name in lost if lost[name]],
    )


def open_data(link: Link) -> list[str]:
    """Make the link's data current, and say what could not be used."""
    problems: list[str] = []
    if link.example is not None and link.example not in EXAMPLES:
        link.settings.clear()
        return [f"There is no example {quoted([link.example])} on this server."]
    if link.example is not None or link.roles:
        problems += _open_example(link.example or next(iter(EXAMPLES)), link.roles)
    if link.example is not None or link.preparation:
        problems += _open_preparation(link.preparation)
    if link.subset is not None:
        columns = set(features.dataset().X.columns)
        if absent := [name for name in link.subset if name not in columns]:
            problems.append(f"The subset names a column that is not here: {quoted(absent)}.")
        else:
            state.set_subset(link.subset, "a link")
    return problems


def quoted(texts: Sequence[str]) -> str:
    line = ", ".join(texts)
    return f"“{line[:_MOST_QUOTED]}{'…' * (len(line) > _MOST_QUOTED)}”"


def _open_example(name: str, roles: dict[str, Any]) -> list[str]:
    """With the link's roles if all of them fit, and otherwise with the example's own."""
    source = Source.of_example(name)
    kinds = _filled({**source.roles.get("kinds", {}), **roles.get("kinds", {})})
    asked = _filled(source.roles | roles | {"kinds": kinds})
    source.roles = dict(asked)
    source.refresh()  # which forgets a role whose column is absent
    absent = [role for role in roles if source.roles.get(role) != asked.get(role)]
    if source.problem is None and not absent:
        desk().current, desk().waiting = source, None
        return []
    cause = f"See {quoted(absent)}." if absent else str(source.problem)[:300]
    if not roles:
        return [f"The example could not be opened. {cause}"]
    return [f"The roles do not fit the example's columns. {cause}", *_open_example(name, {})]


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _open_preparation(texts: dict[str, str]) -> list[str]:
    choices, problems = Preparation(), []
    for name, text in texts.items():
        try:
            usual = asdict(choices)[name]
            value: Any = text
            if isinstance(usual, int):
                value = yes_or_no(text) if isinstance(usual, bool) else _count(name, text)
            choices = replace(choices, **{name: value})
        except (KeyError, ValueError, InputError):
            problems.append(f"The preparation {quoted([name])} cannot be {quoted([text])}.")
    state.set_preparation(choices)
    return problems


def _count(name: str, text: str) -> float:
    return number(text, whole=True, most=_MOST[name])
