"""The exceptions that callers are meant to catch."""


class InputError(ValueError):
    """The data or the settings cannot be used. The message names the cause and the fix."""


class Cancelled(Exception):  # noqa: N818  (asked for, so not an error)
    """A `progress` callback asked for the work to stop."""
