"""The figures of an answer. All scores and predictions in them are held out."""

from collections import Counter
from collections.abc import Hashable

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fselect_core.evaluation import Answer
from fselect_core.evaluation.word_steps import last_words
from fselect_core.plots import style
from fselect_core.plots.columns import MOST_POINTS, against_target

MOST_CLASSES, MOST_COLUMNS = 20, 25


def captions(answer: Answer) -> dict[str, str]:
    """How to read each figure, for the page and the report alike."""
    mistakes = "Each row's class against what was predicted while that row was held out."
    if answer.task == "regression":
        mistakes = (
            "How far off each prediction was while its row was held out. A good model leaves a "
            "level band around zero; a curve or a funnel is something that it missed."
        )
        if len(answer.held_out) > MOST_POINTS:
            mistakes += f" A sample of {MOST_POINTS:,} rows is drawn."
    elif answer.study.problem.target.n_classes > MOST_CLASSES:
        mistakes += f" Only the {MOST_CLASSES} commonest classes are drawn."
    return {
        "columns": "“Lost without it” is how far the held-out score falls when the column is "
        "dropped, in the folds that chose it. Roles describe these rows; they are not causes.",
        "curve": "Each fold ordered the columns on its training rows, and scored the first few on "
        "its held-out rows. The band is one standard deviation over folds. A size picked by eye "
        "from this curve is exploratory: its score is then a little too good.",
        "folds": "A filled cell is a column that one fold chose, from its training rows alone"
        + (
            f" (the {MOST_COLUMNS} chosen most often)."
            if len(_chosen(answer)) > MOST_COLUMNS
            else "."
        )
        + " Stability is 1 when all folds agree, and near 0 when they choose as if at random.",
        "mistakes": mistakes,
    }


def loss_text(loss: float) -> str:
    if np.isnan(loss):
        return ""
    return f"{loss:z.3f}" if abs(loss) < 10 else style.number(loss)


def column_plot(answer: Answer, name: Hashable) -> go.Figure:
    """A small plot of one column against the target."""
    problem, final = answer.study.problem, answer.study.final
    part = final.built(problem).select(final.schema.positions([name], "The plot"))
    column = pd.Series(np.asarray(part.raw)[:, 0]) if part.frame is None else part.frame.iloc[:, 0]
    if part.table.from_sparse[0] and last_words(final.transformers) is not None:
        column = pd.Series(
            pd.Categorical.from_codes((column != 0) * 1, pd.Index(["absent", "present"]))
        )
    y = pd.Series(problem.target.decoded(), name=answer.target)
    y = y.astype("category") if problem.target.n_classes else y
    figure = against_target(column.reset_index(drop=True).rename(str(name)), y)
    figure.update_traces(marker_size=4, selector=lambda trace: trace.type != "bar")
    for axis in (figure.layout.xaxis, figure.layout.yaxis):
        axis.title.font.size = 13
    return figure.update_layout(height=240, margin_t=10, font_size=12, legend_title=None)


def curve_plot(answer: Answer, picked: int | None = None) -> go.Figure:
    """The nested score by number of columns. `picked` marks a size chosen by eye."""
    curve, result = answer.curve, answer.evaluation
    sizes, scores, spread = curve.index.to_numpy(), curve["score"], curve["spread"]
    top = np.minimum(scores + spread, 1 if result.metric.share else np.inf)
    figure = style.new_figure(380, yaxis_title=result.metric.label)
    figure.add_trace(style.band(sizes, scores - spread, top, showlegend=False))
    figure.add_scatter(
        x=sizes,
        y=scores,
        name="The best few columns",
        mode="lines+markers",
        line_color=style.ACCENT,
        hovertemplate="%{x} columns: %{y:.3f}<extra></extra>",
    )
    count = len(answer.selected)
    for name, level, dash in (
        ("All columns", result.all_features_score, "dash"),
        ("Chance", result.chance_score, "dot"),
    ):
        line = {"color": style.MUTED, "dash": dash, "width": 1.5}
        ends = [sizes[0], max(sizes[-1], count)]
        figure.add_scatter(x=ends, y=[level] * 2, name=name, mode="lines", line=line)
    if count:
        low, high = result.interval
        figure.add_scatter(
            x=[count],
            y=[result.score],
            error_y={"array": [high - result.score], "arrayminus": [result.score - low]},
            name="The answer, with its 95% interval",
            mode="markers",
            marker={"color": style.PALETTE[2], "symbol": "diamond", "size": 13},
        )
    if picked is not None:
        figure.add_scatter(
            x=[picked],
            y=[scores[picked]],
            name="Picked by eye (exploratory)",
            mode="markers",
            marker=style.RING,
        )
    scale = "log" if sizes[-1] > 15 else "linear"
    return figure.update_xaxes(title="Number of columns", type=scale, tickvals=sizes)


def _chosen(answer: Answer) -> list[Hashable]:
    counts = Counter(name for subset in answer.evaluation.subsets for name in subset)
    return [name for name, _ in counts.most_common()]


def stability_plot(answer: Answer) -> go.Figure:
    """Which fold chose which column. The answer's own are in bold."""
    names, subsets = _chosen(answer)[:MOST_COLUMNS], answer.evaluation.subsets
    figure = style.new_figure(90 + 26 * max(len(names), 2), margin={"t": 5})
    folds = np.arange(1, len(subsets) + 1)
    figure.add_heatmap(
        z=[[int(name in subset) for subset in subsets] for name in names],
        x=folds,
        zmin=0,
        zmax=1,
        colorscale=[[0, style.faded(style.ACCENT, 0.07)], [1, style.faded(style.ACCENT, 0.8)]],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    labels = [
        f"<b>{style.label(name)}</b>" if name in answer.selected else style.label(name)
        for name in names
    ]
    figure.update_xaxes(title="Fold", dtick=1 if len(folds) <= 30 else None, showgrid=False)
    return figure.update_yaxes(style.ticks_by_place(labels), autorange="reversed")


def mistakes_plot(answer: Answer) -> go.Figure:
    """A confusion matrix for classes, residuals for numbers."""
    return _residuals(answer) if answer.task == "regression" else _confusion(answer)


def _confusion(answer: Answer) -> go.Figure:
    rows = answer.held_out
    sizes = rows["actual"].value_counts().head(MOST_CLASSES).sort_index()
    table = pd.crosstab(rows["actual"].to_numpy(), rows["predicted"].to_numpy())
    counts = table.reindex(index=sizes.index, columns=sizes.index, fill_value=0).to_numpy()
    shares, few = counts / sizes.to_numpy()[:, None], len(sizes) <= 6
    figure = style.new_figure(min(220 + 50 * len(sizes), 640), margin={"t": 5})
    figure.add_heatmap(
        z=shares,
        text=[[f"{count:,}" for count in row] for row in counts],
        texttemplate="<b>%{text}</b><br>%{z:.0%}" if few else "%{text}",
        textfont={"size": 15 if few else 11},
        hovertemplate="%{text} rows, %{z:.0%} of the actual class<extra></extra>",
        **style.SHARE_CELLS,
    )
    ticks = style.ticks_by_place([style.label(name, 18) for name in sizes.index])
    figure.update_xaxes(ticks, title="Predicted")
    return figure.update_yaxes(ticks, title="Actual", autorange="reversed")


def _residuals(answer: Answer) -> go.Figure:
    rows = answer.held_out
    rows = rows.sample(min(len(rows), MOST_POINTS), random_state=0)
    figure = style.new_figure(
        xaxis_title=f"Predicted {style.label(answer.target)}", yaxis_title="Actual minus predicted"
    )
    figure.add_scatter(
        x=rows["predicted"],
        y=rows["actual"] - rows["predicted"],
        mode="markers",
        marker={"color": style.ACCENT, "opacity": 0.6},
        hovertemplate="Predicted %{x:.4g}, off by %{y:.3g}<extra></extra>",
    )
    return figure.update_yaxes(zeroline=True, zerolinecolor=style.MUTED, zerolinewidth=2)
