"""Results as files to take away."""

from typing import TYPE_CHECKING

from fselect_core.export.spreadsheet import CSV_TYPE as CSV_TYPE
from fselect_core.export.spreadsheet import to_csv as to_csv
from fselect_core.importing import on_first_use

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
__getattr__ = on_first_use(__name__, _HOMES)
