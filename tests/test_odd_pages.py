"""Whatever the table, every page shows a result or a message, and every download can be made."""

from pathlib import Path

import pytest
from streamlit.runtime.media_file_manager import MediaFileManager

import app
from pages.parts import state
from tests.odd_tables import KINDS, odd_table
from tests.page_walk import Visitor

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
APP = Path(app.__file__)
ON_THE_TABLE = [entry.file for entry in app.PAGES if entry.title != "Lessons"]
REFUSED = ["all gaps", "constant"]
# Each table with one of the two tasks, to keep this short. The core's tests try both.
WITH_AMOUNTS = {"magnitudes", "nearly empty", "hostile names", "lone target"}


@pytest.fixture(autouse=True)
def downloads_made_at_once(monkeypatch):
    """A page makes a file only when it is asked for. Charts as HTML are too large to bother."""
    defer = MediaFileManager.add_deferred

    def make_then_defer(manager, make, mimetype, coordinates, file_name, **more):
        if mimetype != "text/html" or "report" in file_name:
            assert make()
        return defer(manager, make, mimetype, coordinates, file_name, **more)

    monkeypatch.setattr(MediaFileManager, "add_deferred", make_then_defer)


def visitor_with(kind):
    X, y = odd_table(kind, kind in WITH_AMOUNTS)
    visitor = Visitor(APP)
    visitor.upload(X.assign(target=y).to_csv(index=False).encode())
    return visitor


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in REFUSED])
def test_every_page(kind):
    visitor = visitor_with(kind)
    data = visitor.workspace.dataset
    assert (data.name, data.target) == ("odd.csv", "target")
    taken = set().union(*map(visitor.explore, ON_THE_TABLE))
    assert not visitor.faults
    assert taken >= {"Run search", "Select", "Judge every column", "Build features", "Compare"}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_table_with_nothing_to_predict_from_leaves_the_earlier_data(kind):
    visitor = visitor_with(kind)
    assert "No column is left to predict from" in visitor.page.error[0].value
    visitor.explore("pages/data.py")
    assert visitor.workspace.dataset.name != "odd.csv"
    assert not visitor.faults


def test_the_walk_notices_a_traceback(monkeypatch):
    visitor = Visitor(APP)
    monkeypatch.setattr(state, "subset", lambda: 1 / 0)
    visitor.open("pages/data.py")
    assert "division by zero" in str(visitor.faults)
