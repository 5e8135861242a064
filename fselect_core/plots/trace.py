"""The course of a search: its score at each step, and what each step compared."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.plots import style
from fselect_core.plots.history import History

MOST_NAMED_STEPS = 20
MOST_CANDIDATES_SHOWN = 14


def trace_plot(
    trace: pd.DataFrame, measure: str, best: int | None = None, current: int | None = None
) -> go.Figure:
    """Score against subset size for a `trace_`, marking the `best` step and the `current` one.

    A short search that goes back and forth is laid out by step, so that each can be named.
    """
    sizes, scores, spreads = (trace[name].to_numpy() for name in ("size", "score", "spread"))
    one_way = abs(np.sign(np.diff(sizes)).sum()) == len(sizes) - 1
    moves = list(zip(trace["added"], trace["dropped"], strict=True))
    named = len(sizes) <= MOST_NAMED_STEPS
    places = np.arange(len(sizes)) if named and not one_way else sizes
    figure = style.new_figure(400, yaxis_title=measure)
    if spreads.any():
        figure.add_trace(_spread(places, scores, spreads, (one_way or named) and len(sizes) > 1))
    figure.add_scatter(
        x=places,
        y=scores,
        name="the search's own score (optimistic)",
        mode="lines+markers",
        line={"color": style.ACCENT, "width": 2.5},
        marker={"size": 8 if len(sizes) < 60 else 4},
        hovertext=[
            f"Step {step + 1}: {change(*move)}<br>{size} columns, {style.number(score)}"
            for step, (move, size, score) in enumerate(zip(moves, sizes, scores, strict=True))
        ],
        hoverinfo="text",
        showlegend=True,
    )
    marks = [
        (best, "chosen", {"symbol": "star", "size": 18, "color": style.HIGHLIGHT}),
        (None if current == best else current, "this step", style.RING),
    ]
    for step, name, marker in marks:
        if step is not None:
            at = {"x": [places[step]], "y": [scores[step]]}
            figure.add_scatter(**at, name=name, mode="markers", marker=marker, hoverinfo="skip")
    figure.update_xaxes(style.size_axis(places, falling=places[0] > places[-1]))
    if named:
        ticks = [f"{_tick(*move)} ({size})" for move, size in zip(moves, sizes, strict=True)]
        figure.update_xaxes(tickvals=places, ticktext=ticks, tickangle=-40)
        figure.update_xaxes(title="Change at each step (columns in the subset)")
    return figure


def change(added: Sequence[Hashable], dropped: Sequence[Hashable], longest: int = 28) -> str:
    signed = [f"+ {name}" for name in added] + [f"− {name}" for name in dropped]
    return style.labels(signed, most=3, longest=longest) or "start"


def _tick(added: Sequence[Hashable], dropped: Sequence[Hashable]) -> str:
    if len(added) + len(dropped) > 1:
        counts = {"in": len(added), "out": len(dropped)}
        return ", ".join(f"{count} {way}" for way, count in counts.items() if count)
    return change(added, dropped, longest=22)


def _spread(sizes: Any, scores: Any, spreads: Any, as_band: bool) -> Any:
    common = {"name": "± 1 SD over folds", "hoverinfo": "skip"}
    if not as_band:
        bars = {"array": spreads, "color": style.faded(style.ACCENT, 0.35), "width": 0}
        marker = {"color": style.faded(style.ACCENT, 0.35), "size": 4}
        return go.Scatter(x=sizes, y=scores, error_y=bars, mode="markers", marker=marker, **common)
    return style.band(sizes, scores - spreads, scores + spreads, **common)


def candidates_plot(
    history: History, step: int, measure: str, seen: int | None = None
) -> go.Figure:
    """The best subsets that a step compared, or with `seen`, the best of its first so many."""
    every = history.candidates(step)
    shown = every.iloc[:seen]
    lit = shown["chosen"] if seen is None else shown["order"] == shown["order"].max()
    shown = shown.assign(lit=lit).sort_values(["lit", "rank"], ascending=[False, True])
    shown = shown.head(MOST_CANDIDATES_SHOWN).sort_values("rank").reset_index(drop=True)
    figure = style.new_figure(400, xaxis_title=measure)
    kinds = [
        (shown[shown["lit"]], "taken" if seen is None else "just scored", style.HIGHLIGHT, 13),
        (shown[~shown["lit"]], "not taken" if seen is None else "scored before", style.ACCENT, 9),
    ]
    for rows, name, colour, size in kinds:
        figure.add_scatter(
            x=rows["score"].tolist(),
            y=rows.index.tolist(),
            error_x={"array": rows["spread"], "color": style.faded(colour, 0.45), "width": 0},
            name=name,
            mode="markers",
            marker={"color": colour, "size": size},
            hovertext=list(map(described, rows["subset"], rows["score"])),
            hoverinfo="text",
            showlegend=True,
        )
    # Fixed axes, so that only the points move from one candidate to the next.
    low, high = (every["score"] - every["spread"]).min(), (every["score"] + every["spread"]).max()
    if seen is not None and high > low:
        figure.update_xaxes(range=[low - 0.04 * (high - low), high + 0.04 * (high - low)])
    return figure.update_yaxes(
        tickvals=shown.index.tolist(),
        ticktext=[_candidate_name(history, step, subset) for subset in shown["subset"]],
        range=[min(len(every), MOST_CANDIDATES_SHOWN) - 0.5, -0.5],
    )


def described(subset: Sequence[Hashable], score: float | None) -> str:
    heading = "not scored" if score is None else style.number(score)
    return f"<b>{heading}</b><br>{style.labels(subset, '<br>') or 'no columns'}"


def _candidate_name(history: History, step: int, subset: Sequence[Hashable]) -> str:
    if not history.moves_stepwise:
        return style.labels(subset, most=4, longest=max(7, 30 // len(subset)))
    before, after = set(history.before(step)), set(subset)
    added = [name for name in subset if name not in before]
    dropped = [name for name in history.before(step) if name not in after]
    return change(added, dropped, longest=24 if len(added) + len(dropped) < 2 else 11)
