"""However a table arrives, it holds the same numbers."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from fselect_core import load
from fselect_core.table import Table


@pytest.mark.parametrize("form", [np.array, np.asfortranarray, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("no_data", [np.inf, np.finfo(float).max, -1.7e308])
def test_the_largest_floats_are_gaps_as_they_are_in_a_file(form, no_data):
    values = np.arange(4000.0).reshape(10, 400)
    values[1, 0], values[2, 1] = no_data, 1e300
    expected = np.where(values == no_data, np.nan, values)
    np.testing.assert_array_equal(Table.of(form(values)).values, expected)
    assert values[1, 0] == no_data
    file = pd.DataFrame({"a": values[:, 0], "b": values[:, 1], "y": list("pq") * 5})
    np.testing.assert_allclose(load(file.to_csv(index=False).encode()).X, expected[:, :2])
