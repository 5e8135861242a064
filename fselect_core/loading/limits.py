"""The largest input that is accepted."""

import mmap
from collections.abc import Iterator

import numpy as np

from fselect_core.errors import InputError

MOST_MEGABYTES = 500
MOST_BYTES = MOST_MEGABYTES * 2**20
MOST_ROWS = 5_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 250_000_000

_BLOCK = 2**20
_STRAY_LINES = 1000  # titles, repeated headers and footnotes, which only parsing can tell from rows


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


def check_lines(text: bytes | mmap.mmap, columns: int, quote: str, skipped: int) -> None:
    """Refuse text with far too many rows or cells by counting, which takes no memory."""
    spare = skipped + _STRAY_LINES
    most = min(MOST_ROWS, MOST_CELLS // columns) + spare
    if len(text) <= most * columns or sum(map(_ends_of_lines, _blocks(text))) <= most:
        return
    rows = -spare
    for block in _outside_quotes(_blocks(text, _end_of_cells(text)), quote):
        rows += _ends_of_lines(block)
        check_shape(rows, columns)


def check_line_lengths(text: bytes | mmap.mmap, separator: str, quote: str) -> None:
    """Refuse an endless line, every cell of which the parser would hold before it counted them."""
    starts = range(0, len(text) - _BLOCK, _BLOCK)
    if all(text.find(b"\n", at, at + _BLOCK) >= 0 for at in starts):
        return
    cells = 0
    for block in _outside_quotes(_blocks(text), quote):
        if b"\n" in block or b"\r" in block:
            cells = 0
        else:
            cells += len(block.split()) - 1 if separator == " " else block.count(separator.encode())
        check_shape(1, cells)


def _ends_of_lines(block: bytes) -> int:
    """Of lines that hold anything."""
    codes = np.frombuffer(block, np.uint8)
    breaks = (codes == ord("\n")) | (codes == ord("\r"))
    return int(np.count_nonzero(breaks[1:] > breaks[:-1]))


def _end_of_cells(text: bytes | mmap.mmap) -> int:
    """A spreadsheet may write empty rows down to its last, and those are no part of the table."""
    for at in reversed(range(0, len(text), _BLOCK)):
        if filled := text[at : at + _BLOCK].rstrip(b",;|\t \r\n"):
            return at + len(filled)
    return 0


def _blocks(text: bytes | mmap.mmap, end: int | None = None) -> Iterator[bytes]:
    end = len(text) if end is None else end
    return (text[at : min(at + _BLOCK, end)] for at in range(0, end, _BLOCK))


def _outside_quotes(blocks: Iterator[bytes], quote: str) -> Iterator[bytes]:
    """The blocks, with each quoted stretch cut down to one character."""
    inside = 0
    for block in blocks:
        pieces = block.split(quote.encode())
        yield b"x".join(pieces[inside::2])
        inside = (inside + len(pieces) - 1) % 2
