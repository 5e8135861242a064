"""Keeping the address in step with the page, and opening the link that a visitor arrives by.

Every choice, switch, number and set of tabs that has a `key` is in the link, under that key.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, cast

import streamlit as st

from fselect_core.errors import InputError
from pages.parts import link_data, link_format, link_widgets, state, text
from pages.parts.link_data import quoted
from pages.parts.link_format import Link, Query
from pages.parts.link_widgets import Widget

# Pages that bring their own data, so that their settings say nothing of the current table.
SELF_CONTAINED = {"lessons"}
# With this setting, the page's other settings make its data.
GENERATED = ("boundaries-source", ["Generate"])
MOST_PROBLEMS_SHOWN = 5
WITHOUT = {
    "data": "It was made with a visitor's own table, which is never in a link. "
    "Load that table on the Data page.",
    "reading": "It does not say how the example's file was read: see the Data page's File tab.",
    "built": "It does not hold the built features: make them again on the Build page.",
    "subset": "The subset was too long for a link.",
    "settings": "Some settings were too long for a link.",
}
_KEY = "link-address"


@dataclass
class _Address:
    """`wanted` waits for its widgets to appear, as does `late` once it has left the address.

    `shown` is what differs from the widgets' defaults.
    """

    page: str | None = None
    wanted: Query = field(default_factory=dict)
    late: Query = field(default_factory=dict)
    shown: Query = field(default_factory=dict)
    written: Query = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    reset_the_rest: bool = False
    draw_again: bool = False
    last_look: bool = False


@contextmanager
def followed(page: str) -> Iterator[None]:
    """Around a page, given by its path. The root, whose path is empty, hands its link on."""
    address = cast(_Address, st.session_state.setdefault(_KEY, _Address()))
    earlier, address.page = address.page, page
    if earlier not in (page, ""):
        address.wanted, address.late, address.problems = {}, {}, []
    if earlier is not None and link_widgets.went_back_or_forward():
        _go_back(address)
    elif earlier != page and _query() != address.written:
        _open(address)
    address.shown, told = {}, len(address.problems)
    _show_problems(address)
    yield
    _give_up_on_absent_widgets(address)
    again = address.draw_again or len(address.problems) > told
    address.draw_again = address.reset_the_rest = False
    if again:
        st.rerun()
    _write(address)


def _query() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _open(address: _Address) -> None:
    try:
        link = link_format.read(_query())
        address.problems += [WITHOUT[part] for part in WITHOUT if part in link.without]
        address.problems += link_data.open_data(link)
        address.wanted |= link.settings
    except InputError as error:
        address.problems.append(str(error))


def _go_back(address: _Address) -> None:
    """Back and Forward restore the page's settings. They never replace data or results."""
    try:
        link = link_format.read(_query())
    except InputError:
        return
    same_data = not link.without and link.example == _link(address).example
    if "v" in _query() and (same_data or address.page in SELF_CONTAINED):
        address.wanted, address.reset_the_rest = link.settings, True


def _set(widget: Widget) -> None:
    if (address := st.session_state.get(_KEY)) is None:
        return
    if (texts := address.wanted.pop(widget.name, address.late.pop(widget.name, None))) is not None:
        try:
            value = widget.parse(texts)
        except ValueError:
            address.problems.append(f"{quoted([widget.name])} cannot be {quoted(texts)}.")
            return
    elif address.reset_the_rest:
        value = widget.default
    else:
        return
    earlier = st.session_state.get(widget.key, widget.default)
    link_widgets.put(widget, value)
    if value != earlier and (on_change := widget.on_change):
        on_change()
        address.draw_again = True


def _note(widget: Widget, value: Any) -> None:
    if (address := st.session_state.get(_KEY)) is None:
        return
    texts = link_format.words(value)
    address.shown.pop(widget.name, None)
    public = state.origin() or _brings_its_data(address) or (widget.name, texts) == GENERATED
    if public and texts != link_format.words(widget.default):
        with suppress(ValueError):  # left over from other options, which may be an upload's
            widget.parse(texts)
            address.shown[widget.name] = texts
    if link_widgets.in_fragment():
        _write(address)


def _brings_its_data(address: _Address) -> bool:
    return address.page in SELF_CONTAINED or GENERATED in address.shown.items()


def _give_up_on_absent_widgets(address: _Address) -> None:
    """A widget may appear with a job's result, so look once more after all jobs have ended."""
    if not address.wanted or state.is_busy():
        address.last_look = False
    elif address.last_look:
        address.problems.append(
            f"This page shows no setting {quoted(list(address.wanted))}. "
            "If it belongs to a result, start the run."
        )
        address.late, address.wanted, address.last_look = address.wanted, {}, False
    else:
        address.last_look = address.draw_again = True


def _link(address: _Address) -> Link:
    origin, settings = state.origin(), address.shown | address.wanted
    if origin is not None:
        link = link_data.describe(origin)
        link.settings = settings
        return link
    return Link(settings=settings) if _brings_its_data(address) else Link(without=["data"])


def _write(address: _Address) -> None:
    address.written = link_format.write(_link(address))
    if address.written != _query():
        st.query_params.from_dict(address.written)


def _show_problems(address: _Address) -> None:
    if not address.problems:
        return
    lines = [f"- {text.plain(problem)}" for problem in address.problems[:MOST_PROBLEMS_SHOWN]]
    if more := address.problems[MOST_PROBLEMS_SHOWN:]:
        lines.append(f"- And {len(more):,} more.")
    heading = "**This link could not be opened in full.** The usual choices stand in for the rest."
    with st.container(key="link-problems"), st.container(horizontal=True, wrap=False):
        st.warning("\n".join([heading, *lines]))
        st.button("Dismiss", on_click=address.problems.clear)


link_widgets.listen(_set, _note)
