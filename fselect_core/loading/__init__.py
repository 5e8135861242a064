"""From a file to a Dataset."""

from fselect_core.loading.dataset import Dataset
from fselect_core.loading.examples import EXAMPLES
from fselect_core.loading.load import load

__all__ = ["EXAMPLES", "Dataset", "load"]
