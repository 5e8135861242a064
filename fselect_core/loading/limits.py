"""The largest input that is accepted."""

from fselect_core.errors import InputError

MOST_MEGABYTES = 500
MOST_BYTES = MOST_MEGABYTES * 2**20
MOST_ROWS = 5_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 250_000_000


def check_size(size: int, *, unpacked: bool = False) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MOST_MEGABYTES} MB"
            f"{' once unpacked' if unpacked else ''}. Use a sample of its rows, or fewer columns."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(
                f"The table has more than the limit of {limit:,} {what}. Use a part of it."
            )
