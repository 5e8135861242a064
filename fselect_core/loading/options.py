"""How to read a file. Whatever is left at None is worked out from its content."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fselect_core.errors import InputError

WHITESPACE = " "


class ReadingError(InputError):
    """A file that could be read with another value of the reading option `option`."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True)
class Reading:
    """Lines are counted from 1, as an editor or a spreadsheet shows them."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    header: bool | None = None
    first_line: int | None = None
    skip_lines: Sequence[int] = ()
    keep_lines: Sequence[int] = ()
    uneven_lines: Literal["skip", "fill"] | None = None
    missing: Sequence[str] = ()
    not_missing: Sequence[str] = ()
    transpose: bool = False

    def __post_init__(self) -> None:
        for name in ("skip_lines", "keep_lines", "missing", "not_missing"):
            value = getattr(self, name)
            values = [value] if isinstance(value, str | int | float) else value
            kind = int if name.endswith("lines") else str
            object.__setattr__(self, name, tuple(map(kind, values)))
        if self.decimal not in (None, ".", ","):
            raise ReadingError("The decimal mark must be '.' or ','.", "decimal")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n'):
            raise ReadingError(
                "The separator must be one character, such as ',' or ';'. "
                "A space stands for any run of spaces and tabs.",
                "separator",
            )
        if self.uneven_lines not in (None, "skip", "fill"):
            raise ReadingError("uneven_lines must be 'skip' or 'fill'.", "uneven_lines")
        if self.first_line is not None and self.first_line < 1:
            raise ReadingError("Lines count from 1. Give a first line from 1 up.", "first_line")
