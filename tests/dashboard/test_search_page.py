"""The Search page's menus and stepping, without a browser."""

import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.datasets import load_iris
from streamlit.testing.v1 import AppTest

from fselect_core import SearchSelector
from fselect_core.loading import EXAMPLES
from fselect_core.objectives import OBJECTIVES
from fselect_core.plots.history import History
from fselect_core.searches import SEARCHES
from fselect_core.selection import rank
from fselect_core.splits import RESAMPLINGS
from pages.parts.search_run import Cursor

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "pages" / "search.py"


def finish(page):
    page.session_state["workspace"].jobs["search"].wait()
    page.run()
    assert not page.exception
    return page


def opened(example):
    page = AppTest.from_file(PAGE, default_timeout=90).run()
    workspace = page.session_state["workspace"]
    page.session_state["workspace"] = type(workspace)(
        EXAMPLES[example].load(), workspace.preparation
    )
    return finish(page.run())


def run_with(page, choices):
    for label, value in choices.items():
        boxes = [*page.selectbox, *page.number_input]
        next(box for box in boxes if box.label == label).set_value(value).run()
    next(button for button in page.button if button.label == "Run search").click().run()
    return finish(page).session_state["workspace"].results["search"].shown


@pytest.mark.parametrize(
    ("label", "setting", "names"),
    [
        ("Search", lambda selector: selector.search, SEARCHES),
        ("Judge subsets by", lambda selector: selector.objective, OBJECTIVES),
        ("Hold rows out by", lambda selector: selector.cv.method, RESAMPLINGS),
    ],
    ids=["searches", "objectives", "resamplings"],
)
def test_every_choice_on_a_menu_runs(label, setting, names):
    page = opened("iris")
    for name in names:
        run = run_with(page, {label: name})
        assert [error.value for error in page.error] == []
        assert setting(run.selector) == name
        assert page.metric[0].value == f"{run.evaluation.score:.3f}"


@pytest.mark.parametrize("example", ["wine", "iris", "breast_cancer", "diabetes", "customers"])
def test_every_example_opens_with_a_score_above_chance(example):
    run = opened(example).session_state["workspace"].results["search"].shown
    assert run.evaluation.interval[0] > run.evaluation.chance_score


def test_a_backward_search_can_start_from_a_filters_pick():
    page = opened("customers")
    run = run_with(
        page, {"Search": "backward", "Start from": "filter", "Columns that it passes": 5}
    )
    data = EXAMPLES["customers"].load()
    scores = rank(data.X, data.y, "relieved")
    assert set(run.selector.trace_.subset[0]) == set(scores.index[:5])
    assert run.evaluation is not None


def test_each_number_reaches_its_setting():
    fields = {
        "At most this many columns": ("max_features", 3),
        "Smallest gain worth a step": ("min_gain", 0.02),
        "Steps without a gain": ("patience", 2),
        "Budget of subsets": ("budget", 9),
        "Tolerance": ("tolerance", 0.01),
        "Penalty per column": ("penalty", 0.003),
        "Penalty per tree node": ("tree_penalty", 0.004),
    }
    typed = {label: value for label, (_, value) in fields.items()}
    selector = run_with(opened("iris"), {"Learner": "tree", "Folds": 3} | typed).selector
    assert dict(fields.values()).items() <= selector.get_params().items()
    assert selector.cv.folds == 3


def test_an_impossible_search_is_refused_and_the_last_result_stays():
    page = opened("breast_cancer")
    assert run_with(page, {"Search": "exhaustive"}).selector.search == "forward"
    assert "Allow fewer columns" in page.error[0].value


def test_the_first_result_does_not_wait_for_numba():
    script = (
        "import sys; from streamlit.testing.v1 import AppTest\n"
        f"page = AppTest.from_file({str(PAGE)!r}, default_timeout=90).run()\n"
        "page.session_state['workspace'].jobs['search'].wait()\n"
        "assert page.run().metric and 'numba' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("search", ["forward", "best_first"])
def test_stepping_visits_every_candidate_and_every_step_both_ways(search):
    history = History(SearchSelector("lda", search).fit(*load_iris(return_X_y=True)))
    expected = [
        (step, seen)
        for step in history.trace.index
        for seen in [*range(1, history.compared(step) + 1), None]
    ]
    cursor = Cursor(history, 0, seen=1)
    for by, places in ((1, expected), (-1, expected[::-1])):
        for place in places:
            assert (cursor.step, cursor.seen) == place
            cursor.nudge(by)
