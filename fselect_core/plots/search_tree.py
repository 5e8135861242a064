"""The subsets that a search scored, by size, with its path lit."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any

import plotly.graph_objects as go

from fselect_core.plots import style
from fselect_core.plots.history import History, Names
from fselect_core.plots.trace import described

MOST_STEPS_SHOWN = 20

Edge = tuple[Names, Names]
Places = dict[Names, tuple[int, float]]


def steps_shown(history: History, step: int) -> range:
    """A long search is drawn a stretch at a time."""
    if history.lattice():
        return range(len(history.trace))
    first = step - step % MOST_STEPS_SHOWN
    return range(first, min(first + MOST_STEPS_SHOWN, len(history.trace)))


def search_tree(history: History, step: int, seen: int | None = None) -> go.Figure:
    """The search up to `step`, or with `seen`, up to that step's first so many candidates.

    With few columns the whole lattice of subsets lies behind it.
    """
    steps, lattice = steps_shown(history, step), history.lattice()
    path = [history.before(steps.start), *history.trace["subset"].iloc[steps.start : steps.stop]]
    # Placed once for all the steps, so that nothing moves during a replay.
    nodes = {subset for each in steps for subset in history.candidates(each)["subset"]}
    places = _places(history, nodes.union(path, *lattice))
    found = [
        row
        for each in range(steps.start, step + 1)
        for row in history.candidates(each).iloc[: seen if each == step else None].itertuples()
    ]
    scores: dict[Any, Any] = {row.subset: row.score for row in found}
    tried: list[Any] = [(row.parent, row.subset) for row in found if row.parent in places]
    path = path[: step - steps.start + (2 if seen is None else 1)]

    figure = style.new_figure(400, yaxis={"visible": False, "range": [-0.55, 0.55]})
    _add_edges(figure, places, lattice, style.faded(style.MUTED, 0.16), 1)
    if history.moves_stepwise:
        _add_edges(figure, places, tried, style.faded(style.ACCENT, 0.5), 1)
    _add_edges(figure, places, pairwise(path), style.HIGHLIGHT, 3.5)

    def add_nodes(name: str, subsets: list[Names], marker: dict[str, Any]) -> None:
        figure.add_scatter(
            x=[places[subset][0] for subset in subsets],
            y=[places[subset][1] for subset in subsets],
            name=name,
            mode="markers",
            marker=marker,
            hovertext=[described(subset, scores.get(subset)) for subset in subsets],
            hoverinfo="text",
        )

    if lattice:
        unscored = [subset for subset in places if subset not in scores]
        add_nodes("not scored", unscored, {"size": 6, "color": style.faded(style.MUTED, 0.55)})
    add_nodes("scored", list(scores), {"size": 8, "color": style.ACCENT})
    add_nodes("path", path, {"size": 12, "color": style.HIGHLIGHT, "symbol": "diamond"})
    latest: Any = path[-1] if seen is None else found[-1].subset
    add_nodes("now", [latest], style.RING)
    falling = history.trace["size"].iloc[-1] < len(history.start)
    return figure.update_xaxes(style.size_axis(map(len, places), falling), showgrid=False)


def _places(history: History, subsets: Iterable[Names]) -> Places:
    ordered = sorted(history.in_table_order(subsets), key=len)
    levels = [list(level) for _, level in groupby(ordered, key=len)]
    tallest = max(map(len, levels))
    return {
        subset: (len(subset), (0.5 - (index + 0.5) / len(level)) * (len(level) / tallest) ** 0.5)
        for level in levels
        for index, subset in enumerate(level)
    }


def _add_edges(
    figure: go.Figure, places: Places, edges: Iterable[Edge], colour: str, width: float
) -> None:
    points = [point for one, other in edges for point in (places[one], places[other], (None, None))]
    figure.add_scatter(
        x=[x for x, _ in points],
        y=[y for _, y in points],
        mode="lines",
        line={"color": colour, "width": width},
        hoverinfo="skip",
        showlegend=False,
    )
