"""A table as a file that Excel opens with its accents intact and with no formulas."""

import re

import pandas as pd

CSV_TYPE = "text/csv"

# Where Excel divides cells at semicolons, whatever follows one starts a cell too.
_FORMULA_START = re.compile(r"""(^|[;\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")


def to_csv(table: pd.DataFrame, index: bool = False) -> bytes:
    """UTF-8 with a byte-order mark. Text that could start a formula gets an apostrophe first."""
    safe = table.reset_index(allow_duplicates=True) if index else table.copy(deep=False)
    for at, dtype in enumerate(safe.dtypes):
        if dtype.kind not in "iufbM":
            cells = safe.iloc[:, at].map(_as_text, na_action="ignore")
            safe.isetitem(at, cells.to_numpy())
    names = [str(_as_text(str(name))) for name in safe.columns]
    return safe.to_csv(index=False, header=names, lineterminator="\r\n").encode("utf-8-sig")


def _as_text(cell: object) -> object:
    return _FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell
