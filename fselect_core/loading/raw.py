"""What every format's reader hands on."""

from dataclasses import dataclass, field
from typing import Any

from fselect_core.loading.columns import Column


@dataclass
class Raw:
    """Columns of numbers, dates or text that is yet to be interpreted.

    `declared` names the columns that the file itself calls categories. `found` holds the
    reading options as they were worked out.
    """

    columns: dict[str, Column]
    found: dict[str, Any] = field(default_factory=dict)
    declared: set[str] = field(default_factory=set)
    target: str | None = None
    gap_spellings: set[str] = field(default_factory=set)
    marks_seen: set[str] = field(default_factory=set)
