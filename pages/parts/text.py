"""Users' text in Markdown, which Streamlit renders in labels, captions and messages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fselect_core.errors import InputError

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji, icons and arrows after it has undone escapes.
_FOUND_AFTER_UNESCAPING = re.compile(r"(\S*(?:://|www\.|@|:\S+:|->|<-|--|>=|<=|~=)\S*)", re.I)


def code(text: object) -> str:
    """A name or a value as a code span, in which nothing is interpreted."""
    line = " ".join(str(text).splitlines())
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def codes(names: Sequence[object], most: int = 12) -> str:
    """A list of names as code spans, cut short after `most`."""
    shown = " ".join(map(code, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def plain(sentence: str) -> str:
    """A sentence that may quote users' text, such as a note, to be shown exactly as written."""
    pieces = _FOUND_AFTER_UNESCAPING.split(" ".join(sentence.split()))
    return "".join(
        code(piece) if position % 2 else _PUNCTUATION.sub(r"\\\g<0>", piece)
        for position, piece in enumerate(pieces)
    )


def count(number: int, noun: str) -> str:
    """Such as "1 column" or "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def title_row(title: str) -> DeltaGenerator:
    """The page's title, in a row that takes a few controls at its right."""
    left, right = st.columns([1, 3], vertical_alignment="bottom")
    left.title(title, anchor=False)
    return right.container(
        horizontal=True, horizontal_alignment="right", vertical_alignment="center"
    )


def show_error(error: InputError) -> None:
    st.error(plain(str(error)))


@contextmanager
def input_errors_shown() -> Iterator[None]:
    """Show an `InputError` raised in the block as a message, and carry on after the block."""
    try:
        yield
    except InputError as error:
        show_error(error)


def show_outdated() -> None:
    st.caption(":orange[The result below is for earlier settings.]")


def show_notes(notes: Sequence[str]) -> None:
    for note in dict.fromkeys(notes):
        st.caption(plain(note))
