"""Results as files to take away."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fselect_core.export.spreadsheet import CSV_TYPE as CSV_TYPE
from fselect_core.export.spreadsheet import to_csv as to_csv

if TYPE_CHECKING:
    from fselect_core.export.document import read_settings as read_settings
    from fselect_core.export.document import to_json as to_json
    from fselect_core.export.methods_text import methods_paragraph as methods_paragraph
    from fselect_core.export.report import to_html as to_html
    from fselect_core.export.script import to_script as to_script
    from fselect_core.export.settings import Settings as Settings
    from fselect_core.export.tables import predict_file as predict_file
    from fselect_core.export.tables import predict_unlabelled as predict_unlabelled
    from fselect_core.export.tables import reduced_table as reduced_table

# Imported on first use, so that the first page waits for no template or schema library.
_HOMES = {
    "read_settings": "document",
    "to_json": "document",
    "methods_paragraph": "methods_text",
    "to_html": "report",
    "to_script": "script",
    "Settings": "settings",
    "predict_file": "tables",
    "predict_unlabelled": "tables",
    "reduced_table": "tables",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
