"""Users' text stays text in downloads and column plots."""

import csv
import io
import itertools

import pandas as pd
import pytest

from fselect_core import load
from fselect_core.export import to_csv
from fselect_core.plots import columns as plots


@pytest.mark.parametrize("dtype", ["str", "category", object])
def test_downloads_hold_no_formulas(dtype):
    cells = pd.Series(["=1+1", " @SUM(A1)", "a;=1", "Zoë, 2", None], dtype=dtype)
    table = pd.DataFrame({"+name": cells, "n": [-1.5, 2, 3, 4, 5]})
    content = to_csv(table)
    assert content.startswith(b"\xef\xbb\xbf")
    names, numbers = zip(*csv.reader(io.StringIO(content.decode("utf-8-sig"))), strict=True)
    assert names == ("'+name", "'=1+1", "' @SUM(A1)", "a;'=1", "Zoë, 2", "")
    assert numbers[1] == "-1.5"
    assert table["+name"][0] == "=1+1"


def test_every_kind_of_column_is_drawn_and_escaped():
    frame = pd.DataFrame(
        {
            "<b>x": [at**0.5 if at % 7 else None for at in range(80)],
            "<b>few": [1, 2] * 40,
            "<b>level": [f"<b>{at % 20}" if at % 9 else None for at in range(80)],
            "<b>day": pd.date_range("2024-01-01", periods=80),
            "<b>class": ["<b>p", "q"] * 40,
        }
    )
    for target, name in itertools.product(["<b>x", "<b>class"], frame.columns[1:4]):
        data = load(frame, target)
        bars = plots.distribution(data.X[name])
        assert sum(bars.data[0].y) == len(data.y)
        pair = plots.pair(data.X[name], data.X[name], data.y)
        for figure in (bars, pair, plots.against_target(data.X[name], data.y)):
            assert figure.data
            assert "<b>" not in str(figure.to_dict())
