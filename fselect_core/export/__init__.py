"""Results as files to take away."""

from fselect_core.export.spreadsheet import CSV_TYPE, to_csv

__all__ = ["CSV_TYPE", "to_csv"]
