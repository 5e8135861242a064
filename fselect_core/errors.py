"""The exceptions that callers are meant to catch."""

from numbers import Integral
from typing import Any


class InputError(ValueError):
    """The data or the settings cannot be used. The message names the cause and the fix."""


class Cancelled(Exception):  # noqa: N818  (asked for, so not an error)
    """A `progress` callback asked for the work to stop."""


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of {least} or more, not {value!r}.")
    return int(value)
