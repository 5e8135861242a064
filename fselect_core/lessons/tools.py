"""What the lessons share: their tables, held-out scores and a few plain figures."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.metrics import balanced_accuracy_score

from fselect_core.learners.assembly import learner_for
from fselect_core.loading import EXAMPLES, Dataset
from fselect_core.metrics import find_metric
from fselect_core.objectives import Scores
from fselect_core.objectives.resampled import Resampled
from fselect_core.plots import style
from fselect_core.preparation import Preparation
from fselect_core.problem import Problem
from fselect_core.splits import make_splits

HEIGHT = 490
_PROJECTOR_HEIGHT, _PROJECTOR_TYPE = 510, 1.22
NEW_ROWS = 2000
GREY = style.faded(style.MUTED, 0.6)


@cache
def example(name: str) -> Dataset:
    return EXAMPLES[name].load()


def apart(frame: pd.DataFrame) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """The columns, and the target, which comes last."""
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def two_classes(columns: Mapping[str, Any], second: Any) -> pd.DataFrame:
    return pd.DataFrame({**columns, "class": np.where(second, "B", "A")}).round(4)


def scores_of(
    X: pd.DataFrame,
    y: Any,
    subsets: Sequence[Sequence[str]],
    learner: str,
    cv: Any = 5,
    groups: Any = None,
    preparation: Preparation | None = None,
) -> Scores:
    """Each of some subsets that share no column, cross-validated on the same folds."""
    problem = Problem.of(X[[name for subset in subsets for name in subset]], y, groups)
    ends = np.cumsum([len(subset) for subset in subsets])
    units = np.split(np.arange(ends[-1]), ends[:-1])
    model = learner_for(learner, problem, None, preparation, 0)
    metric, splits = find_metric(None, problem.task), make_splits(problem, cv)
    return Resampled(problem, units, model, metric, splits)(frozenset(), np.arange(len(units)))


def held_out(X: pd.DataFrame, y: Any, learner: str, **options: Any) -> float:
    return float(scores_of(X, y, [list(X.columns)], learner, **options).scores[0])


def score_on(model: Any, frame: pd.DataFrame) -> float:
    X, y = apart(frame)
    return float(balanced_accuracy_score(y, model.predict(X)))


def listed(names: Iterable[object]) -> str:
    """Our own names, in italics, as part of a sentence."""
    *first, last = [f"*{name}*" for name in names]
    return f"{', '.join(first)} and {last}" if first else last


def bars(
    values: "Mapping[Any, float] | pd.Series[float]",
    title: str,
    kinds: Mapping[str, tuple[str, Iterable[Any]]] | None = None,
    written: str = ".2f",
    most: float | None = None,
) -> go.Figure:
    """Named bars from the top down. `kinds` gives each legend entry its colour and its names."""
    series = pd.Series(values, dtype=float)
    names = {"tickvals": np.arange(len(series)), "ticktext": list(map(style.label, series.index))}
    reach = most or max(float(series.abs().max()), 0.1)
    figure = style.new_figure(
        HEIGHT,
        xaxis={"title": title, "range": [-1.25 * reach * (series.min() < -1e-9), 1.17 * reach]},
        yaxis=names | {"range": [len(series) - 0.5, -0.5], "showgrid": False},
        barmode="overlay",
        showlegend=kinds is not None,
    )
    for kind, (colour, members) in (kinds or {"": (style.ACCENT, series.index)}).items():
        if len(rows := np.flatnonzero(series.index.isin(list(members)))):
            figure.add_bar(
                x=series.iloc[rows],
                y=rows,
                name=kind,
                orientation="h",
                width=min(0.75, 0.14 * len(series)),
                marker_color=colour,
                text=[format(value, f"z{written}") for value in series.iloc[rows]],
                textposition="outside",
                constraintext="none",
                hoverinfo="skip",
            )
    if written.endswith("%"):
        figure.update_xaxes(tickformat=".0%", tickvals=np.linspace(0, 1, 5))
    return figure.update_yaxes(tickfont_size=15 if len(series) < 13 else 13)


def kept_or_not(kept: Iterable[Any], names: Iterable[Any]) -> dict[str, tuple[str, Iterable[Any]]]:
    chosen = set(kept)
    return {"kept": (style.ACCENT, chosen), "left out": (GREY, set(names) - chosen)}


def counts_axis(title: str, counts: Iterable[int]) -> dict[str, Any]:
    return {"title": title, "type": "log", "tickvals": list(counts), "tickformat": ","}


def share_axis(title: str, least: float = 0.0) -> dict[str, Any]:
    return {"title": title, "tickformat": ".0%", "range": [least - 0.02, 1.03]}


def to_scale(figure: go.Figure) -> go.Figure:
    """One unit is as long across as up, so that distances and angles look as they are."""
    return figure.update_yaxes(scaleanchor="x")


def for_a_projector(figure: go.Figure) -> go.Figure:
    """A copy with larger type."""

    def enlarged(node: Any, in_font: bool = False) -> Any:
        if isinstance(node, list):
            return [enlarged(each) for each in node]
        if not isinstance(node, dict):
            return node
        if in_font and "size" in node:
            return node | {"size": round(node["size"] * _PROJECTOR_TYPE)}
        return {name: enlarged(each, name.endswith("font")) for name, each in node.items()}

    layout = enlarged(figure.layout.to_plotly_json())
    sized = {"title": {"font": {"size": round(15 * _PROJECTOR_TYPE)}}}
    larger = go.Figure(figure.data, layout).update_xaxes(sized).update_yaxes(sized)
    return larger.update_layout(height=_PROJECTOR_HEIGHT, legend_font_size=17)


def headed(figure: go.Figure, title: str) -> go.Figure:
    """For one of two figures side by side."""
    heading = {"text": title, "x": 0.5, "xanchor": "center", "font": {"size": 16}}
    return figure.update_layout(title=heading, showlegend=False, margin_t=40)
