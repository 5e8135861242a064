"""From a file to a Dataset: `read_table` types the columns, and `load` gives them their roles."""

from fselect_core.loading.dataset import Dataset
from fselect_core.loading.examples import EXAMPLES
from fselect_core.loading.kinds import KINDS
from fselect_core.loading.load import load
from fselect_core.loading.options import Reading, ReadingError
from fselect_core.loading.table import Table, read_table

__all__ = ["EXAMPLES", "KINDS", "Dataset", "Reading", "ReadingError", "Table", "load", "read_table"]
