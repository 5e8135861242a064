import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris, load_wine

import fselect_core as fs
from fselect_core.plots.history import MOST_CANDIDATES, History
from fselect_core.plots.scatter import scatter
from fselect_core.plots.score import score_plot
from fselect_core.plots.search_tree import search_tree
from fselect_core.plots.trace import candidates_plot, trace_plot
from fselect_core.searches import SEARCHES

WINE = load_wine(return_X_y=True, as_frame=True)
IRIS = load_iris(return_X_y=True, as_frame=True)


def named(figure, name):
    (trace,) = (trace for trace in figure.data if trace.name == name)
    return trace


@pytest.mark.parametrize("search", SEARCHES)
def test_every_step_of_every_search_is_drawn_as_it_was_scored(search):
    selector = fs.SearchSelector("lda", search, max_features=4).fit(*WINE)
    history, trace = History(selector), selector.trace_
    figure = trace_plot(trace, "Score", selector.best_step_)
    assert list(named(figure, "the search's own score (optimistic)").y) == list(trace.score)
    assert named(figure, "chosen").y == (trace.score[selector.best_step_],)
    ticks = [tick.rsplit(" ", 1)[1] for tick in figure.layout.xaxis.ticktext]
    assert ticks == [f"({size})" for size in trace["size"]]
    for step in trace.index:
        every, kept = selector.candidates(step), history.candidates(step)
        assert history.compared(step) == len(every)
        assert sorted(kept.merit)[::-1] == list(every.merit[:MOST_CANDIDATES])
        assert kept.chosen.sum() == every.chosen.sum()
        order = every.sort_values("order").subset
        assert list(kept.subset) == list(order[order.isin(kept.subset)])
        assert named(search_tree(history, step), "path").x[-1] == trace["size"][step]
        if every.chosen.any():
            assert named(candidates_plot(history, step, "Score"), "taken").x == (trace.score[step],)


def test_few_columns_give_the_whole_lattice_and_candidates_appear_one_by_one():
    history = History(fs.SearchSelector("lda", "forward").fit(*IRIS))
    assert len(history.lattice()) == 4 * 2**3  # the edges of a four-dimensional cube
    figure = search_tree(history, step=1, seen=2)
    assert len(named(figure, "scored").x) == 4 + 2
    assert len(named(figure, "not scored").x) == 2**4 - 6
    assert named(figure, "path").x == (0, 1)
    latest = named(candidates_plot(history, 1, "Score", seen=2), "just scored")
    assert latest.x == (history.candidates(1).score.iloc[1],)


def test_the_lattice_holds_only_subsets_that_the_constraints_allow():
    a, b, c, d = IRIS[0].columns
    history = History(fs.SearchSelector("lda", keep=[a], bundles=[[b, c]]).fit(*IRIS))
    subsets = {subset for edge in history.lattice() for subset in edge}
    assert subsets == {(a,), (a, b, c), (a, d), (a, b, c, d)}


def test_the_score_plot_puts_each_number_beside_its_name():
    result = fs.evaluate(fs.SearchSelector("lda", n_features=1), *IRIS)
    figure = score_plot(result, optimistic=0.99)
    interval, dots = figure.data
    assert interval.x == result.interval
    assert dict(zip(figure.layout.yaxis.ticktext, dots.x, strict=True)) == {
        "<b>Chosen columns</b>": result.score,
        "All columns": result.all_features_score,
        "Chance": pytest.approx(1 / 3),
        "Search's own<br>(optimistic)": 0.99,
    }


@pytest.mark.parametrize(
    ("columns", "kinds"),
    [(1, ["scatter", "scatter"]), (2, ["scatter"]), (3, ["scatter3d"])],
)
def test_a_numeric_target_gets_a_line_a_surface_or_colours(columns, kinds):
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    figure = scatter(X.iloc[:, :columns], y, fs.make_learner("linear", "regression"))
    assert [trace.type for trace in figure.data] == kinds
    assert len(figure.layout.images) == (columns == 2)
    np.testing.assert_array_equal(figure.data[-1].marker.color, y)


def test_a_large_table_is_sampled_and_says_so():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 2)), columns=["a", "b"])
    y = np.where(X.index < 4, "rare", "common")
    figure = scatter(X, y)
    assert [len(trace.x) for trace in figure.data] == [2996, 4]
    assert figure.layout.meta["notes"] == ["Drawn from a sample of 3,000 of the 20,000 rows."]


def test_dates_and_gaps_are_drawn_with_their_regions():
    X = pd.DataFrame(
        {"day": pd.date_range("2020-01-01", periods=60), "kind": ["a", "b", None] * 20}
    )
    X.loc[0, "day"] = pd.NaT
    figure = scatter(X, X.index > 30, fs.make_learner("lda"))
    assert figure.layout.xaxis.ticktext[:2] == ("missing", "2020-01-02")
    assert figure.layout.yaxis.ticktext == ("a", "b", "missing")
    assert [image.name for image in figure.layout.images] == ["prediction"]
