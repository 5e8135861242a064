"""How the file was read, and the controls that change it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from fselect_core.errors import InputError
from fselect_core.loading.table import first_lines, sheets_of
from pages.parts import text
from pages.parts.data_source import Source, Upload, second_file
from pages.parts.state import tied

_MENUS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "separator": (
        "Separator",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar", ":": "Colon"},
    ),
    "encoding": (
        "Encoding",
        {
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "cp1252": "Western European",
            "cp1250": "Central European",
            "cp1251": "Cyrillic",
            "cp1253": "Greek",
            "cp1254": "Turkish",
            "cp1255": "Hebrew",
            "cp1256": "Arabic",
            "cp932": "Japanese",
            "gb18030": "Simplified Chinese",
            "big5": "Traditional Chinese",
            "cp949": "Korean",
            "mac-roman": "Old Mac",
        },
    ),
    "header": ("Column names", {True: "In the first row", False: "None"}),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "day_first": ("Date order", {True: "Day first: 31/01", False: "Month first: 01/31"}),
    "uneven_lines": ("Uneven lines", {"skip": "Skip them", "fill": "Fill short ones with gaps"}),
}
_LISTS = {
    "skip_lines": ("Lines to skip", "Line numbers, such as 2, 3."),
    "keep_lines": ("Lines to keep", "Lines that were taken for a total, units or a footnote."),
    "missing": ("Also means missing", "Such as -999, NA."),
    "not_missing": ("Never means missing", "Such as ? or N/A, to keep it as a category."),
}


def show(source: Source) -> None:
    if source.upload is None:
        st.caption("An example needs no reading. Upload a file to see how it is read.")
        return
    controls(source, source.upload)
    st.subheader("Samples in columns, labels in a second file")
    left, right = st.columns(2)
    left.checkbox(
        "Transpose: each column of the file is a sample",
        help="Gene tables often have a row for each gene and a column for each patient.",
        **source.bind(source.reading, "transpose", False),
    )
    with right:
        second_file(source, "labels", "Labels file", "Matched by sample identifier, not position.")
    if source.table is not None and "labels" in source.companions:
        names = [name for name, guess in source.table.guesses.items() if guess.kind != "number"]
        right.selectbox(
            "Sample identifier",
            names,
            index=None,
            placeholder="The column that matches best",
            **source.bind(source.roles, "join_on"),
        )
        for what, samples in source.table.unmatched.items():
            if samples:
                left.dataframe({what.capitalize(): samples}, height=180, hide_index=True)


def mend(source: Source) -> None:
    """For a file that could not be read: the control that the message asks for, then the rest."""
    if source.upload is None:
        return
    option = getattr(source.problem, "option", "")
    if option in _MENUS:
        with st.columns(3)[0]:
            _menu(source, option, {})
    if option:
        with st.expander("All reading options", expanded=option not in _MENUS):
            controls(source, source.upload, without=option)
    elif source.reading:
        controls(source, source.upload)


def controls(source: Source, file: Upload, without: str = "") -> None:
    found = source.table.reading if source.table and not source.unreadable else {}
    sheets: list[str] = []
    lines: list[str] = []
    encoding = source.reading.get("encoding")
    with suppress(InputError, UnicodeError):  # the page shows this problem already
        sheets = source.made("sheets", None, lambda: sheets_of(file.content))
        lines = source.made("lines", encoding, lambda: first_lines(file.content, encoding))
    options = [option for option in _MENUS if option != without]
    if sheets:
        options = [option for option in options if option not in ("separator", "encoding")]
    laid_out = found.get("format") not in ("parquet", "arff")
    if not laid_out:
        options = ["decimal", "day_first"]
    places = (place for _ in range(4) for place in st.columns(4))
    if sheets:
        binding = source.bind(source.reading, "sheet", found.get("sheet"))
        next(places).selectbox("Sheet", sheets, index=None, **binding)
    for option in options:
        with next(places):
            _menu(source, option, found)
    if laid_out:
        next(places).number_input(
            "Table starts at line",
            min_value=1,
            value=None,
            placeholder=f"{found['first_line']} (found)" if found else "Automatic",
            **source.bind(source.reading, "first_line"),
        )
    for option in _LISTS:
        if laid_out or not option.endswith("lines"):
            with next(places):
                _list(source, option)
    if lines:
        st.caption(f"The start of {text.code(file.name)}:")
        shortened = (line[:200] + "…" * (len(line) > 200) for line in lines)
        st.code("\n".join(shortened), language=None, line_numbers=True)


def _menu(source: Source, option: str, found: Mapping[str, Any]) -> None:
    label, choices = _MENUS[option]
    guess = found.get(option)
    st.selectbox(
        label,
        list(choices),
        index=None,
        format_func=choices.__getitem__,
        placeholder="Automatic" if guess is None else f"{choices.get(guess, guess)} (found)",
        **source.bind(source.reading, option),
    )


def _list(source: Source, option: str) -> None:
    def store(typed: str) -> None:
        words = [word.strip() for word in typed.split(",") if word.strip()]
        numbers = [int(number) for number in re.findall("[0-9]{1,9}", typed)]
        source.change(source.reading, option, numbers if option.endswith("lines") else words)

    label, explanation = _LISTS[option]
    shown = ", ".join(map(str, source.reading.get(option, ())))
    st.text_input(label, help=explanation, **tied(f"{option}-{source.id}", shown, store))
